#include "host/supervisor.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>

#include "host/mpi_job.hpp"
#include "host/usage.hpp"

namespace app::host {
namespace {

constexpr std::chrono::milliseconds watch_period{100};
/// Ending mpirun sooner would cut off the ranks that are still finishing.
constexpr std::chrono::seconds time_to_wind_up{10};
/// For the host at fault to say so first.
constexpr std::chrono::milliseconds time_to_confess{500};

}  // namespace

Supervisor::Supervisor(Sandbox& sandbox, const grid::RunOrder& order, const Allowance& allowance,
                       Journal& journal, Previews& previews)
    : sandbox_(sandbox),
      hosts_(order.hosts),
      allowance_(allowance),
      journal_(journal),
      previews_(previews),
      gate_(sandbox, order.hosts, order.rank),
      lines_([this](const std::string& line) { on_line(line); }),
      events_([this](rank::Event event, std::string_view body) { on_event(event, body); }),
      awaits_ticket_(order.rank == 0) {}

Supervisor::~Supervisor() {
  sandbox_.end();
  for (std::string bytes; !(bytes = read_available(sandbox_.log())).empty();) lines_.add(bytes);
  lines_.finish();
}

bool Supervisor::serve() {
  sandbox_.keep_alive();
  check_limits();
  const auto until = Clock::now() + watch_period;
  while (!is_empty_ && Clock::now() < until) serve_what_is_ready(until - Clock::now());
  if (!is_empty_ && Clock::now() < deadline_) return true;
  conclude();
  return false;
}

void Supervisor::ask_to_stop() {
  if (is_running_ && !std::exchange(was_asked_to_stop_, true)) tell(rank::Command::stop);
}

void Supervisor::serve_what_is_ready(Clock::duration patience) {
  const auto watch = [](const File& file) { return pollfd{file.descriptor(), POLLIN}; };
  std::array watched{watch(sandbox_.handle(inside::gate_handle)), watch(sandbox_.log()),
                     was_admitted_ ? watch(link_) : watch(sandbox_.handle(inside::door_handle)),
                     watch(parent_), watch(sandbox_.lifeline())};
  const auto milliseconds = std::chrono::ceil<std::chrono::milliseconds>(patience).count();
  ::poll(watched.data(), watched.size(), std::max(static_cast<int>(milliseconds), 0));
  const auto& [gate, log, rank, parent, lifeline] = watched;

  if ((gate.revents & POLLIN) != 0) gate_.answer();
  if (log.revents != 0) lines_.add(read_available(sandbox_.log()));
  if (rank.revents != 0) {
    if (!was_admitted_) return admit_rank();
    // How the rank ended counts only after all that it said.
    if (hear_rank()) return;
  }
  if (parent.revents != 0) hear_ending();
  is_empty_ = lifeline.revents != 0;
}

void Supervisor::admit_rank() {
  const int door = sandbox_.handle(inside::door_handle).descriptor();
  parent_ = File(checked(::accept4(door, nullptr, nullptr, SOCK_CLOEXEC), "admit", "the rank"),
                 "the rank's parent");
  File theirs;
  std::tie(link_, theirs) = socket_pair("the link to the rank");
  send_descriptors(parent_, {theirs.descriptor(), sandbox_.log_inlet().descriptor()});
  was_admitted_ = true;
}

bool Supervisor::hear_rank() {
  const std::string bytes = read_available(link_);
  if (bytes.empty()) link_ = File();
  try {
    events_.add(bytes);
  } catch (const Failure&) {
    throw;
  } catch (const std::exception& error) {
    throw Failure(grid::Fault::pipeline,
                  fmt::format("its rank sent a bad event: {}", error.what()));
  }
  return !bytes.empty();
}

void Supervisor::hear_ending() {
  const std::string bytes = read_available(std::exchange(parent_, {}));
  if (symptom_) return;
  deadline_ = Clock::now() + time_to_wind_up;
  if (has_finished_) return;
  // When the job falls apart elsewhere, MPI ends the rank with this signal, and its parent too.
  int status = W_EXITCODE(0, SIGTERM);
  if (bytes.size() == sizeof status) std::memcpy(&status, bytes.data(), sizeof status);
  if (WIFEXITED(status)) {
    return suspect_others(
        fmt::format("its rank exited early, with status {}", WEXITSTATUS(status)));
  }
  const int signal = WTERMSIG(status);
  if (signal == SIGTERM) return suspect_others("the MPI job fell apart");
  // The rank has blamed no stage, and MPI itself may crash when it loses another host.
  fail_here(grid::Fault::unknown,
            fmt::format("its rank crashed: {} (signal {})", ::strsignal(signal), signal));
}

void Supervisor::on_line(const std::string& line) {
  grid::Json ticket = awaits_ticket_ ? ticket_in(line) : nullptr;
  if (ticket.is_null()) return journal_.log(line);
  awaits_ticket_ = false;
  journal_.set_ticket(std::move(ticket));
}

void Supervisor::on_event(rank::Event event, std::string_view body) {
  switch (event) {
    case rank::Event::wired:
      if (!gate_.is_open()) return;
      gate_.close();
      return tell(rank::Command::load);
    case rank::Event::running:
      if (!std::exchange(is_running_, true)) journal_.enter(grid::Phase::running);
      return;
    case rank::Event::progress:
      return journal_.set_progress(grid::parse_json(body));
    case rank::Event::preview:
      return previews_.show(body);
    case rank::Event::report:
      return journal_.set_report(grid::parse_json(body));
    case rank::Event::finished:
      has_finished_ = true;
      return;
    case rank::Event::failed:
      fail_here(grid::Fault::pipeline, std::string(body));
    case rank::Event::failed_elsewhere:
      return suspect_others(std::string(body));
    case rank::Event::cut_off:
      return suspect_others("it is cut off from " + name_of_host_at(body));
  }
  throw std::invalid_argument("it is of no known kind");
}

void Supervisor::tell(rank::Command command) const {
  ::send(link_.descriptor(), &command, sizeof command, MSG_DONTWAIT | MSG_NOSIGNAL);
}

void Supervisor::check_limits() const {
  if (memory_in_use(path_of(sandbox_.handle(inside::proc_handle))) > allowance_.memory) {
    throw Failure(grid::Fault::pipeline,
                  fmt::format("the run passed the host's limit of {} MiB of memory",
                              allowance_.memory / mebibyte));
  }
  sandbox_.scratch().check(sandbox_.handle(inside::outputs_handle));
}

void Supervisor::conclude() {
  const int status = sandbox_.end();
  if (symptom_) throw Failure(grid::Fault::unknown, *symptom_);
  if (!has_finished_)
    throw Failure(grid::Fault::unknown, fmt::format("MPI quit with status {}", status));
}

std::string Supervisor::name_of_host_at(std::string_view address) const {
  const auto found = std::ranges::find(hosts_, address, &grid::Peer::address);
  if (found == hosts_.end()) return std::string(address);
  return "the host " + granule::files::in_quotes(found->name);
}

void Supervisor::suspect_others(std::string symptom) {
  if (symptom_) return;
  symptom_ = std::move(symptom);
  deadline_ = Clock::now() + time_to_confess;
}

void Supervisor::fail_here(grid::Fault fault, const std::string& message) const {
  journal_.log(fmt::format(
      "this host allows a run {} MiB of memory, {} MiB of files and {} processes or threads",
      allowance_.memory / mebibyte, sandbox_.scratch().room() / mebibyte, allowance_.processes));
  throw Failure(fault, message);
}

}  // namespace app::host
