#pragma once

#include <exception>
#include <stdexcept>
#include <string>

namespace granule {

/// Granule was misused, or MPI failed.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Another rank threw. `what()` is the message of its exception.
class RemoteError : public Error {
 public:
  RemoteError(int rank, const std::string& message) : Error(message), rank_(rank) {}

  /// The rank that threw, in the communicator of the outermost Granule call.
  int rank() const { return rank_; }

 private:
  int rank_;
};

/// Whether `error`, which must not be null, is a `RemoteError`.
inline bool is_remote(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const RemoteError&) {
    return true;
  } catch (...) {
    return false;
  }
}

}  // namespace granule
