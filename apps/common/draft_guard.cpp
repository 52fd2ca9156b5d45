#include "common/draft_guard.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace app {

using granule::files::File;
using granule::files::throw_system_error;

DraftGuard::DraftGuard(const std::string& name) {
  if (name.empty()) return;
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw_system_error("create", "a pipe");
  File childs_end(ends[0], "a pipe");
  lifeline_ = File(ends[1], "a pipe");

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, childs_end.descriptor(), STDIN_FILENO);
  // In a session of its own, the child outlives Ctrl-C and a launcher's signals to our group.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);

  std::array<const char*, 6> words{"sh", "-c", R"(read -r _; rm -rf -- "$1")", "sh", name.c_str()};
  int error = ::posix_spawn(&child_, "/bin/sh", &actions, &attributes,
                            const_cast<char**>(words.data()), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  errno = error;
  if (error != 0) throw_system_error("run", "/bin/sh");
}

DraftGuard::~DraftGuard() {
  lifeline_ = File();
  if (child_ > 0) ::waitpid(child_, nullptr, 0);
}

}  // namespace app
