#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <granule/files/file.hpp>

#include "common/command.hpp"
#include "common/options.hpp"
#include "common/program.hpp"
#include "grid/secrets.hpp"
#include "grid/state_folder.hpp"
#include "manager/certificate.hpp"
#include "manager/door.hpp"
#include "manager/local_hosts.hpp"

namespace app::manager {
namespace {

namespace fs = std::filesystem;
using granule::files::File;
using granule::files::in_quotes;

constexpr int usual_port = 7700;

struct Settings {
  int local_hosts = 0;
  std::optional<int> port;
  fs::path state;
  std::string listen = "127.0.0.1";
  std::string name;
  std::vector<fs::path> served;
  grid::DownloadRules rules;
};

std::string in_urls(const std::string& name) {
  return name.find(':') == std::string::npos ? name : "[" + name + "]";
}

/// It goes into the state folder, where the next start must be able to read it.
std::string checked_name(const std::string& name) try {
  grid::parse_access(to_string(grid::Access{in_urls(name), 1, "token", std::string(44, 'A')}));
  return name;
} catch (const std::invalid_argument&) {
  throw UsageError("--name takes a host name or an address, not " + in_quotes(name));
}

std::optional<Settings> parse_settings(int argc, char** argv) {
  Settings settings;
  auto serve = [&](const std::string& folder) {
    if (!fs::is_directory(folder)) throw UsageError(in_quotes(folder) + " is not a folder");
    settings.served.push_back(fs::canonical(folder));
  };
  CommandLine command{
      "Usage: granule manager [OPTION...]\n"
      "Runs pipelines on the machines that join it, and serves the console.",
      {{0, "local", "N", "start N hosts on this machine",
        [&](auto& text) {
          settings.local_hosts = parse_integer("--local", text, 0, limits::hosts);
        }},
       {0, "port", "P", "listen on port P; 0 takes a free one (default: as last time, or 7700)",
        [&](auto& text) { settings.port = parse_integer("--port", text, 0, 65535); }},
       {0, "state", "DIR", "keep tokens, runs and their files in DIR",
        [&](auto& text) { settings.state = text; }},
       {0, "listen", "ADDRESS", "listen on ADDRESS, with TLS unless it is loopback",
        [&](auto& text) { settings.listen = text; }},
       {0, "name", "NAME", "what others call this machine, if not by that address",
        [&](auto& text) { settings.name = checked_name(text); }},
       {0, "serve", "DIR", "add the stages and data in DIR to the code server", serve},
       {0, "allow-download", "ADDRESS[:PORT]", "let it and its local hosts download from there",
        [&](auto& text) { settings.rules.allow(text); }}},
      "The default state folder is ~/.local/state/granule/manager."};
  auto operands = parse(command, argc, argv);
  if (!operands) return std::nullopt;
  if (!operands->empty()) throw UsageError("unexpected argument " + in_quotes(operands->front()));
  if (settings.state.empty()) settings.state = grid::default_state_folder();
  settings.state = fs::absolute(settings.state);
  settings.served.emplace_back(beside_this_program("../share/granule/stages"));
  return settings;
}

/// The folder is this process's until the file is closed.
File claim_state_folder(const Settings& settings) {
  const fs::path& state = settings.state;
  if (fs::create_directories(state)) fs::permissions(state, fs::perms::owner_all);
  for (const fs::path& folder : settings.served) {
    if (fs::exists(folder) && fs::equivalent(folder, state))
      throw UsageError("the state folder holds the tokens, and cannot be served");
  }
  File folder = File::open(state, O_RDONLY | O_DIRECTORY);
  if (::flock(folder.descriptor(), LOCK_EX | LOCK_NB) != 0)
    throw std::runtime_error("another manager is using " + in_quotes(state.string()));
  return folder;
}

/// Join strings name the port, so it is kept from one start to the next.
std::unique_ptr<Server> listen(const Settings& settings, const std::string& tls_file) {
  auto on = [&](int port) { return std::make_unique<Server>(settings.listen, port, tls_file); };
  if (settings.port) return on(*settings.port);
  if (auto last = grid::find_manager(settings.state)) return on(last->port);
  try {
    return on(usual_port);
  } catch (const std::system_error&) {
    return on(0);
  }
}

std::string name_in_urls(const Settings& settings) {
  std::string name = settings.name.empty() ? settings.listen : settings.name;
  if (name == "0.0.0.0" || name == "::") {
    std::array<char, 256> own{};
    ::gethostname(own.data(), own.size() - 1);
    return own.data();
  }
  return in_urls(name);
}

sigset_t prepare_process() {
  ::umask(077);
  rlimit files{};
  ::getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur =
      std::max(files.rlim_cur, std::min<rlim_t>(files.rlim_max, 3 * limits::connections));
  ::setrlimit(RLIMIT_NOFILE, &files);
  std::signal(SIGPIPE, SIG_IGN);
  sigset_t endings{};
  ::sigemptyset(&endings);
  for (int signal : {SIGINT, SIGTERM}) ::sigaddset(&endings, signal);
  ::sigprocmask(SIG_BLOCK, &endings, nullptr);
  return endings;
}

void announce(Manager& manager, const grid::Access& access, const Certificate& certificate) {
  std::string text =
      fmt::format("Open the console:  {}/#token={}\nLend a machine:    granule host {}\n",
                  access.origin(), grid::escape(access.token), manager.join_string);
  if (manager.speaks_tls)
    text += "A browser will ask about the certificate, whose SHA-256 is " +
            certificate.fingerprint + "\n";
  File::standard_output().write(text);
}

void serve(const Settings& settings) {
  bool needs_tls = !is_loopback(settings.listen);
  if (!needs_tls && !settings.name.empty()) throw UsageError("--name needs --listen");
  sigset_t endings = prepare_process();
  File claim = claim_state_folder(settings);
  Manager manager(settings.state, settings.served, settings.rules);
  manager.speaks_tls = needs_tls;
  std::string tls_file = needs_tls ? settings.state / "tls.pem" : "";
  Certificate certificate = needs_tls ? kept_certificate(tls_file) : Certificate{};
  auto server = listen(settings, tls_file);

  grid::Access access{name_in_urls(settings), server->port(), "", certificate.pin};
  access.token = grid::kept_token(settings.state / "join-token");
  manager.join_token_digest = grid::sha256_of(access.token);
  manager.join_string = to_string(access);
  access.token = grid::publish_manager(settings.state, access);
  manager.user_token_digest = grid::sha256_of(access.token);

  LocalHosts local_hosts;
  for (int number = 1; number <= settings.local_hosts; ++number) {
    std::string name = fmt::format("local{}", number);
    local_hosts.start(name, settings.state / name, manager.join_string, settings.rules);
    manager.hosts.await(name);
  }
  server->start([&](const Request& request) { return admit(manager, request); });
  {
    std::unique_lock lock(manager.mutex);
    manager.wait(lock, {}, std::chrono::seconds(5), [&] {
      return settings.local_hosts == 0 || !manager.hosts.are_gathering(Clock::now());
    });
  }
  announce(manager, access, certificate);

  constexpr timespec tick{.tv_nsec = 200'000'000};
  std::string last_error;
  while (::sigtimedwait(&endings, nullptr, &tick) < 0) {
    server->drop_laggards();
    try {
      manager.tick();
    } catch (const std::exception& error) {
      // A full disk may pass, and the runs go on meanwhile.
      if (std::exchange(last_error, error.what()) != error.what())
        fmt::print(stderr, "granule manager: {}\n", error.what());
    }
  }
  // The local hosts leave one by one, and the last must not be given a run.
  std::scoped_lock lock(manager.mutex);
  manager.runs.hold_queue();
}

}  // namespace
}  // namespace app::manager

int main(int argc, char** argv) {
  return app::run_command("granule manager", [&] {
    if (auto settings = app::manager::parse_settings(argc, argv)) app::manager::serve(*settings);
    return 0;
  });
}
