#pragma once

// Turns exceptions into codes, and the codes of callbacks into exceptions.

#include <granule/granule.h>

#include <granule/core/session.hpp>

namespace granule::bindings {

/// Makes `error` the thread's last, and returns its code.
int status_of(const std::exception_ptr& error) noexcept;

template <class Action>
int guarded(Action action) noexcept {
  try {
    action();
    return GRANULE_SUCCESS;
  } catch (...) {
    return status_of(std::current_exception());
  }
}

/// Returns what `prepare` returns. If that throws, so does the collective call on `comm` that the
/// other ranks are making.
template <class Prepare>
auto before_collective(MPI_Comm comm, Prepare prepare) {
  std::exception_ptr error;
  try {
    return prepare();
  } catch (...) {
    error = std::current_exception();
  }
  collectively(comm, [&](Group& /*group*/) { std::rethrow_exception(error); });
  std::rethrow_exception(error);
}

/// Throws for a callback that returned `code`, with the message of `granule_fail` if it gave one.
[[noreturn]] void throw_callback_failure(int code);
/// Drops a message of `granule_fail` that no failure has used, so that a later one does not get it.
void forget_callback_message();

/// Throws `Error` unless `data` can be the address of `count` items of `size` bytes.
void expect_array(const void* data, std::size_t count, std::size_t size, const char* name);
void expect(bool condition, const char* complaint);

}  // namespace granule::bindings
