#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace app {

/// Another program, found on the PATH and run with no shell.
struct Program {
  std::vector<std::string> arguments;
  /// Its standard input.
  std::string input = {};
  /// Where it runs, if not here.
  std::string folder = {};
  /// If set, sees its standard output as it comes.
  std::function<void(std::string_view)> watch = {};
};

struct ProgramOutput {
  std::string output;
  std::string errors;
};

/// Waits for the program to end. Throws, with what it said, unless it succeeds.
ProgramOutput run_program(const Program& program);

/// Pointers into `words`, and then a null, as exec takes them.
std::vector<char*> argv_of(std::vector<std::string>& words);

/// The path of `name` in the folder that holds this program.
std::string beside_this_program(std::string_view name);

/// The start of what a program said, as one line.
std::string gist_of(std::string_view text);

}  // namespace app
