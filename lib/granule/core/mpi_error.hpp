#pragma once

#include <granule/core/error.hpp>

namespace granule {

/// An MPI call failed, as one may when another rank's machine is lost.
class MpiError : public Error {
 public:
  using Error::Error;
};

}  // namespace granule
