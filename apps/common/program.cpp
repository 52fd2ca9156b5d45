#include "common/program.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <granule/files/file.hpp>

namespace app {
namespace {

using granule::files::File;

pid_t spawn(const Program& program, const std::array<const File*, 3>& streams) {
  std::vector<std::string> words = program.arguments;
  std::vector<char*> argv = argv_of(words);

  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  for (int number = 0; const File* stream : streams) {
    ::posix_spawn_file_actions_adddup2(&actions, stream->descriptor(), number++);
  }
  if (!program.folder.empty())
    ::posix_spawn_file_actions_addchdir_np(&actions, program.folder.c_str());
  pid_t child = 0;
  int error = ::posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  ::posix_spawn_file_actions_destroy(&actions);
  if (error == ENOENT)
    throw std::runtime_error(fmt::format("this needs {}, which is not installed", argv[0]));
  errno = error;
  if (error != 0) granule::files::throw_system_error("run", argv[0]);
  return child;
}

}  // namespace

ProgramOutput run_program(const Program& program) {
  const std::string& name = program.arguments.front();
  File input = File::temporary(granule::files::temporary_folder());
  File errors = File::temporary(granule::files::temporary_folder());
  input.write_at(0, program.input);
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) granule::files::throw_system_error("run", name);
  File output(ends[0], name);
  pid_t child = [&] {
    File childs_end(ends[1], name);
    return spawn(program, {&input, &childs_end, &errors});
  }();

  ProgramOutput result;
  std::array<char, 4096> buffer{};
  for (ssize_t count = 0;
       (count = ::read(output.descriptor(), buffer.data(), buffer.size())) > 0;) {
    result.output.append(buffer.data(), count);
    if (program.watch) program.watch(std::string_view(buffer.data(), count));
  }
  int status = 0;
  ::waitpid(child, &status, 0);
  result.errors.resize(errors.status().st_size);
  errors.read_at(0, result.errors);
  if (WIFSIGNALED(status)) throw std::runtime_error(name + " was interrupted");
  if (status != 0)
    throw std::runtime_error(fmt::format("{} failed: {}", name, gist_of(result.errors)));
  return result;
}

std::vector<char*> argv_of(std::vector<std::string>& words) {
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  return argv;
}

std::string beside_this_program(std::string_view name) {
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename(name);
}

std::string gist_of(std::string_view text) {
  constexpr std::size_t most = 400;
  std::string words(text.substr(0, std::min(text.find("Backtrace"), most)));
  std::ranges::replace_if(words, [](unsigned char byte) { return byte < ' '; }, ' ');
  return words.erase(words.find_last_not_of(' ') + 1);
}

}  // namespace app
