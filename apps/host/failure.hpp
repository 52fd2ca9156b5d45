#pragma once

#include <stdexcept>

#include "grid/protocol.hpp"

namespace app::host {

/// Ends this host's part in a run.
struct Failure : std::runtime_error {
  Failure(grid::Fault whose, const std::string& message)
      : std::runtime_error(message), fault(whose) {}
  grid::Fault fault;
};

}  // namespace app::host
