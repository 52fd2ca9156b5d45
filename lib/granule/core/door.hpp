#pragma once

#include <memory>

namespace granule {

class Office;

/// How a communicator leads to an office.
struct Door {
  std::shared_ptr<Office> office;
  /// The office's number for rank 0 of the communicator.
  int first = 0;
  /// Whether the office made the communicator, for a call that is still open.
  bool lent = false;
};

}  // namespace granule
