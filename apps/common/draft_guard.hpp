#pragma once

#include <sys/types.h>

#include <granule/files/file.hpp>
#include <string>

namespace app {

/// Removes a folder of scratch, or a draft that has a name (`Replacement::draft_name`), when this
/// object or this process ends, even by `kill -9`: a small child process waits for that. Does
/// nothing for "".
class DraftGuard {
 public:
  explicit DraftGuard(const std::string& name);
  DraftGuard(const DraftGuard&) = delete;
  DraftGuard& operator=(const DraftGuard&) = delete;
  ~DraftGuard();

 private:
  granule::files::File lifeline_;
  pid_t child_ = 0;
};

}  // namespace app
