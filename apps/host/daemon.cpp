#include "host/daemon.hpp"

#include <fmt/format.h>

#include <cstdio>

#include "grid/secrets.hpp"
#include "host/cache.hpp"
#include "host/machine.hpp"
#include "host/mpi_job.hpp"
#include "host/network.hpp"
#include "host/run.hpp"
#include "host/scratch.hpp"
#include "host/state_folder.hpp"

namespace app::host {
namespace {

using namespace std::chrono_literals;

constexpr int unauthorized = 401;

void say(std::string_view news) {
  std::fputs(fmt::format("granule host: {}\n", news).c_str(), stderr);
}

grid::Access with_token(grid::Access access, std::string token) {
  access.token = std::move(token);
  return access;
}

/// One thread sends statuses, and another waits for orders.
class Daemon {
 public:
  Daemon(const Settings& settings, std::string key)
      : settings_(settings),
        manager_(with_token(settings.joining, std::move(key))),
        client_(manager_.access()) {}

  void serve(const std::stop_token& stop) {
    {
      const std::jthread listener([this](const std::stop_token& done) { follow_orders(done); });
      while (!stop.stop_requested()) {
        keep_in_touch(stop);
        await_news(stop);
      }
    }
    leave();
  }

 private:
  void keep_in_touch(const std::stop_token& stop) {
    try {
      if (!has_joined_) join(stop);
      examine_machine(stop);
      send_status(false, grid::lease / 2, stop);
      set_trouble("");
    } catch (const grid::Unreachable& error) {
      if (error.port_is_closed) manager_.was_closed();
      if (!stop.stop_requested()) set_trouble(error.what());
    } catch (const grid::Refused& refusal) {
      const bool is_final = refusal.status < 500 && refusal.status != 429;
      if (name_.empty() && is_final)
        throw std::runtime_error(fmt::format("the manager refuses this host: {}", refusal.what()));
      if (refusal.status == unauthorized) has_joined_ = false;
      set_trouble(refusal.what());
    } catch (const std::exception& error) {
      set_trouble(error.what());
    }
  }

  void join(const std::stop_token& stop) {
    const std::string request =
        grid::to_text(grid::Joining{settings_.name, manager_.access().token});
    const grid::Joining answer =
        grid::Client(settings_.joining)
            .ask({.method = "POST", .path = "/api/host/join", .body = request, .stop = stop});
    has_joined_ = true;
    name_ = answer.name;
    next_probe_ = {};
    say(fmt::format("joined {} as {}", settings_.joining.origin(),
                    granule::files::in_quotes(name_)));
  }

  void examine_machine(const std::stop_token& stop) {
    if (journal() && Clock::now() < next_look_) return;
    next_look_ = Clock::now() + 2s;
    grid::Machine machine = machine_;
    gauge_.read_into(machine);
    if (Clock::now() > next_probe_ && !journal()) {
      measure_link(client_, machine, stop);
      next_probe_ = Clock::now() + 15min;
    }
    if (Clock::now() > next_trial_) {
      obstacle_ = obstacle_to_running(settings_.allowance);
      next_trial_ = obstacle_.empty() ? Clock::time_point::max() : Clock::now() + 30s;
    }
    if (const std::string address = own_address(); !address.empty()) machine.address = address;
    machine.problem = problem_at(machine.address);
    if (machine.problem != machine_.problem)
      say(machine.problem.empty() ? "takes runs again" : "refuses runs: " + machine.problem);
    const std::scoped_lock lock(mutex_);
    machine_ = std::move(machine);
  }

  std::string own_address() const {
    if (!settings_.address.empty()) return settings_.address;
    const std::string address = client_.local_address();
    return address == "::1" ? "127.0.0.1" : address;
  }

  std::string problem_at(const std::string& address) const {
    if (!obstacle_.empty()) return obstacle_;
    std::string objection = objection_to_address(address, settings_.allow_public);
    if (objection.empty() && interface_with(address).empty())
      return fmt::format("no network interface has the address {}", address);
    return objection;
  }

  void send_status(bool leaving, std::chrono::seconds patience, const std::stop_token& stop) {
    const std::shared_ptr<Journal> news = journal();
    grid::Status status{instance_, leaving, machine_};
    if (news) status.run = news->status();
    const std::string body = grid::to_text(status);
    client_.ask({"POST", "/api/host/status", body, patience, stop});
    manager_.was_heard();
    note_route();
    if (news) news->delivered(*status.run);
  }

  void note_route() {
    const std::string local = client_.local_address();
    const std::string remote = client_.remote_address();
    if (local.empty() || remote.empty()) return;
    const std::scoped_lock lock(mutex_);
    downloads_ = kept_to_the_grid(settings_.downloads, local, remote, settings_.address);
  }

  /// "" means that the manager answers.
  void set_trouble(const std::string& trouble) {
    const std::scoped_lock lock(mutex_);
    if (trouble.empty() == is_in_touch_ && has_tried_) return;
    if (!trouble.empty()) {
      say(trouble + "; will keep trying");
    } else if (has_tried_) {
      say("the manager answers");
    }
    has_tried_ = true;
    is_in_touch_ = trouble.empty();
    // The wait for orders may be on a connection that is dead.
    poll_.request_stop();
    changed_.notify_all();
  }

  void await_news(const std::stop_token& stop) {
    pause(25ms, stop);  // keeps well within the manager's limit on requests
    std::unique_lock lock(mutex_);
    const auto period = journal_ ? 225ms : is_in_touch_ ? 2000ms : 1000ms;
    changed_.wait_for(lock, stop, period, [this] { return has_news_; });
    has_news_ = false;
  }

  void announce_news() {
    const std::scoped_lock lock(mutex_);
    has_news_ = true;
    changed_.notify_all();
  }

  void leave() {
    try {
      if (has_joined_) send_status(true, 1s, {});
    } catch (const std::exception&) {
      say("left without telling the manager");
    }
  }

  std::shared_ptr<Journal> journal() {
    const std::scoped_lock lock(mutex_);
    return journal_;
  }

  void follow_orders(const std::stop_token& stop) {
    grid::Client client(manager_.access());
    std::unique_ptr<Run> run;
    std::string query;
    while (std::optional<std::stop_source> poll = await_turn_to_poll(stop)) {
      const std::stop_callback cancel(stop, [&] { poll->request_stop(); });
      try {
        const grid::Orders orders = client.ask({.path = "/api/host/orders" + query,
                                                .patience = grid::longest_poll + grid::lease,
                                                .stop = poll->get_token()});
        query = fmt::format("?after={}", orders.version);
        obey(orders, run);
      } catch (const std::exception&) {
        // A manager that has restarted may use the same version for other orders.
        query.clear();
        pause(250ms, poll->get_token());
      }
    }
  }

  std::optional<std::stop_source> await_turn_to_poll(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, stop, [this] { return is_in_touch_; });
    if (stop.stop_requested()) return std::nullopt;
    return poll_ = {};
  }

  void obey(const grid::Orders& orders, std::unique_ptr<Run>& run) {
    if (orders.run ? run && run->follow(*orders.run) : !run) return;
    run.reset();
    const std::scoped_lock lock(mutex_);
    journal_.reset();
    // A status that said only that a run is being prepared would hold up the next by a round trip.
    has_news_ |= !orders.run;
    changed_.notify_all();
    if (!orders.run) return;
    journal_ = std::make_shared<Journal>(*orders.run, [this] { announce_news(); });
    Settings settings = settings_;
    settings.downloads = downloads_;
    run = std::make_unique<Run>(std::move(settings), manager_, machine_, *orders.run, journal_);
  }

  const Settings& settings_;
  const std::string instance_ = grid::random_token();
  Manager manager_;

  // The status thread's own.
  grid::Client client_;
  LoadGauge gauge_;
  std::string name_;
  std::string obstacle_;
  bool has_joined_ = false;
  bool has_tried_ = false;
  Clock::time_point next_look_;
  Clock::time_point next_probe_;
  Clock::time_point next_trial_;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  /// Only the status thread writes it.
  grid::Machine machine_ = describe_machine();
  grid::DownloadRules downloads_{settings_.downloads.allowed, std::vector<std::string>()};
  std::shared_ptr<Journal> journal_;
  std::stop_source poll_;
  bool is_in_touch_ = false;
  bool has_news_ = false;
};

}  // namespace

void run_daemon(Settings settings, const std::stop_token& stop) {
  const StateFolder state(settings.state);
  settings.state = state.path();
  if (is_visible_to_runs(state.path(), settings.allowance)) {
    throw std::runtime_error(
        fmt::format("runs could read the host's key in {}: choose another --state",
                    granule::files::in_quotes(settings.state)));
  }
  const Cache swept(settings.cache_folder(), settings.cache);
  // It is removed without asking, so its name must be none that the owner would choose.
  settings.allowance.scratch_folder = state.path() / "granule-scratch";
  remove_scratch(settings.allowance.scratch_folder);
  Daemon(settings, grid::kept_token(state.path() / "key")).serve(stop);
}

}  // namespace app::host
