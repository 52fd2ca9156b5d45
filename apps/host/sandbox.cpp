#include "host/sandbox.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "common/program.hpp"

namespace app::host {
namespace {

using Words = std::vector<std::string>;

constexpr std::array system_paths{"/bin",
                                  "/lib",
                                  "/lib64",
                                  "/usr/bin",
                                  "/usr/lib",
                                  "/usr/lib64",
                                  "/usr/libexec",
                                  "/usr/share",
                                  "/usr/local/bin",
                                  "/usr/local/lib",
                                  "/usr/local/lib64",
                                  "/etc/alternatives",
                                  "/etc/ld.so.cache"};

constexpr const char* nobody = "65534";

void append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

/// The command line that confines some contents, and the descriptors that it reads.
class Recipe {
 public:
  Recipe(Contents contents, const Allowance& allowance, std::string scratch) {
    for (const std::string& folder : allowance.folders) contents.files[folder] = folder;
    // When the machine runs out of memory, the run goes first.
    append(words, {"choom", "-n", "1000", "--"});
    if (::geteuid() == 0) give_up_root(contents, scratch);
    append(words, {"bwrap", "--unshare-all", "--share-net", "--unshare-user", "--disable-userns",
                   "--uid", nobody, "--gid", nobody, "--hostname", contents.hostname,
                   "--new-session", "--as-pid-1"});
    if (scratch.empty()) {
      append(words,
             {"--size", std::to_string(allowance.scratch_in_memory), "--tmpfs", inside::scratch});
    } else {
      append(words, {"--bind", scratch, inside::scratch});
    }
    add_files(contents);
    add_environment(contents, allowance);
    append(words, {"--", inside::agent, "init", std::to_string(allowance.memory),
                   std::to_string(allowance.processes)});
    append(words, contents.command);
  }

  Words words;
  std::vector<File> copied;

 private:
  /// The user nobody may not get to the files, so root first mounts them where it can.
  void give_up_root(Contents& contents, std::string& scratch) {
    append(words, {"bwrap", "--dev-bind", "/", "/", "--tmpfs", "/run"});
    if (!scratch.empty()) append(words, {"--bind", std::exchange(scratch, "/run/tmp"), "/run/tmp"});
    for (int number = 0; auto& [inner, outer] : contents.files) {
      const std::string between = fmt::format("/run/{}", number++);
      append(words, {"--ro-bind", std::exchange(outer, between), between});
    }
    append(words, {"--chdir", "/", "--", "setpriv", "--reuid", nobody, "--regid", nobody,
                   "--clear-groups", "--"});
  }

  void add_files(const Contents& contents) {
    append(words, {"--proc", "/proc", "--dev", "/dev", "--chdir", inside::scratch});
    for (const char* path : system_paths) append(words, {"--ro-bind-try", path, path});
    for (const auto& [inner, outer] : contents.files) append(words, {"--ro-bind", outer, inner});
    for (const auto& [path, text] : contents.texts) write(path, text);
    write("/etc/passwd", fmt::format("nobody:x:{0}:{0}::{1}:/bin/sh\n", nobody, inside::scratch));
    write("/etc/nsswitch.conf", "passwd: files\nhosts: files\n");
    for (const std::filesystem::path program : {inside::agent, inside::rank_program})
      copy(program, File::open(beside_this_program(program.filename().string()), O_RDONLY));
    // A writable /proc would let a stage write to orted's memory.
    for (const char* path : {"/proc", "/dev", "/"}) append(words, {"--remount-ro", path});
  }

  void add_environment(const Contents& contents, const Allowance& allowance) {
    std::string programs;
    for (const std::string& folder : allowance.folders) programs += folder + "/bin:";
    append(words, {"--setenv", "PATH", programs + "/usr/local/bin:/usr/bin:/bin", "--setenv",
                   "HOME", inside::scratch});
    for (const auto& [name, value] : contents.environment) append(words, {"--setenv", name, value});
  }

  void write(const std::string& path, std::string_view text) {
    File file(checked(::memfd_create("text", MFD_CLOEXEC), "create", path), path);
    file.write_at(0, text);
    copy(path, std::move(file));
  }

  void copy(const std::string& path, File file) {
    append(words, {"--perms", "0555", "--file", std::to_string(file.descriptor()), path});
    copied.push_back(std::move(file));
  }
};

/// In a session of its own, with default signals, and none of the owner's environment but PATH.
pid_t spawn(Recipe recipe, const File& input, const File& output) {
  std::vector<char*> argv = argv_of(recipe.words);
  const char* owners_path = std::getenv("PATH");
  std::string path = fmt::format("PATH={}", owners_path != nullptr ? owners_path : "/usr/bin:/bin");
  std::array<char*, 2> environment{path.data(), nullptr};

  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, input.descriptor(), STDIN_FILENO);
  ::posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDOUT_FILENO);
  ::posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDERR_FILENO);
  for (const File& file : recipe.copied)
    ::posix_spawn_file_actions_adddup2(&actions, file.descriptor(), file.descriptor());

  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  sigset_t all;
  ::sigfillset(&all);
  ::posix_spawnattr_setsigdefault(&attributes, &all);
  ::posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);

  pid_t child = 0;
  const int error =
      ::posix_spawnp(&child, argv[0], &actions, &attributes, argv.data(), environment.data());
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&actions);
  errno = error;
  if (error != 0) granule::files::throw_system_error("run", argv[0]);
  return child;
}

}  // namespace

Sandbox::Sandbox(const Contents& contents, const Allowance& allowance) : scratch_(allowance) {
  std::array<int, 2> ends{};
  checked(::pipe2(ends.data(), O_CLOEXEC), "create", "a pipe");
  log_ = File(ends[0], "the sandbox's log");
  log_inlet_ = File(ends[1], log_.label());
  {
    File theirs;
    std::tie(lifeline_, theirs) = socket_pair("the sandbox's lifeline");
    process_ = spawn(Recipe(contents, allowance, scratch_.folder()), theirs, log_inlet_);
  }
  handles_ = receive_descriptors(lifeline_);
  if (handles_.size() == inside::handle_count) return;
  end();
  throw std::runtime_error("cannot confine a run with bubblewrap: " +
                           gist_of(read_available(log_)));
}

void Sandbox::keep_alive() const {
  ::send(lifeline_.descriptor(), ".", 1, MSG_DONTWAIT | MSG_NOSIGNAL);
}

int Sandbox::end() {
  if (process_ != 0) {
    ::shutdown(lifeline_.descriptor(), SHUT_WR);
    TEMP_FAILURE_RETRY(::waitpid(process_, &wait_status_, 0));
    process_ = 0;
  }
  return WIFEXITED(wait_status_) ? WEXITSTATUS(wait_status_) : 128 + WTERMSIG(wait_status_);
}

bool is_visible_to_runs(const std::filesystem::path& path, const Allowance& allowance) {
  const auto holds_it = [&](const std::filesystem::path& folder) {
    const auto relative = path.lexically_relative(std::filesystem::weakly_canonical(folder));
    return *relative.begin() != "..";
  };
  return std::ranges::any_of(system_paths, holds_it) ||
         std::ranges::any_of(allowance.folders, holds_it);
}

}  // namespace app::host
