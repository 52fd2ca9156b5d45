#pragma once

#include <string>

namespace app::profile {

/// The path of a program, found as mpirun would: on the PATH, or else in the current folder. It has
/// a slash in it. Throws if there is none that can be run.
std::string find_executable(const std::string& name);

/// Whether it runs without the dynamic loader, so that nothing can be preloaded into it.
bool is_statically_linked(const std::string& path);

}  // namespace app::profile
