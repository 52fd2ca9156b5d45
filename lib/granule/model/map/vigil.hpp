#pragma once

#include <granule/core/group.hpp>
#include <granule/core/session.hpp>
#include <set>

namespace granule::mapping {

/// After an error each rank finishes its item, and only then does the error rule take over. This
/// times that wait as the rule would: it names the ranks that are missing, and aborts at last.
class Vigil {
 public:
  Vigil(const Group& group, Seconds timeout) : group_(group), timeout_(timeout) {}

  /// Only the first call counts.
  void begin(int thrower, std::string message);
  /// Call it now and then. It does nothing before `begin`.
  void wait_for(const std::set<int>& ranks);

 private:
  Group group_;
  Seconds timeout_;
  std::optional<double> began_at_;
  int thrower_ = 0;
  std::string message_;
  bool has_complained_ = false;
};

}  // namespace granule::mapping
