#include <fmt/format.h>

#include <granule/bindings/status.hpp>
#include <granule/core/message_of.hpp>
#include <granule/model/map/expected.hpp>

namespace granule::bindings {
namespace {

class CallbackFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct LastError {
  std::string message;
  int rank = -1;
  std::ptrdiff_t item = -1;
};

thread_local LastError last_error;
thread_local std::optional<std::string> callbacks_message;

}  // namespace

int status_of(const std::exception_ptr& error) noexcept {
  last_error = {};
  try {
    last_error.message = message_of(error);
    std::rethrow_exception(error);
  } catch (const ItemError& failure) {
    last_error.rank = failure.rank();
    last_error.item = static_cast<std::ptrdiff_t>(failure.index());
    return GRANULE_ERROR_CALLBACK;
  } catch (const RemoteError& failure) {
    last_error.rank = failure.rank();
    return GRANULE_ERROR_REMOTE;
  } catch (const CallbackFailure&) {
    return GRANULE_ERROR_CALLBACK;
  } catch (const Error&) {
    return GRANULE_ERROR_USAGE;
  } catch (...) {
    return GRANULE_ERROR_SYSTEM;
  }
}

void throw_callback_failure(int code) {
  std::optional<std::string> message = std::exchange(callbacks_message, std::nullopt);
  throw CallbackFailure(message ? *message : fmt::format("the callback returned {}", code));
}

void forget_callback_message() { callbacks_message.reset(); }

void expect_array(const void* data, std::size_t count, std::size_t size, const char* name) {
  std::ptrdiff_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes)) {
    // Most often it was a negative number before C converted it.
    throw Error(fmt::format("`{}` cannot have {} items of size {}", name,
                            static_cast<std::ptrdiff_t>(count), static_cast<std::ptrdiff_t>(size)));
  }
  if (data == nullptr && bytes > 0) throw Error(fmt::format("`{}` is null", name));
}

void expect(bool condition, const char* complaint) {
  if (!condition) throw Error(complaint);
}

}  // namespace granule::bindings

const char* granule_error_message() { return granule::bindings::last_error.message.c_str(); }

int granule_error_rank() { return granule::bindings::last_error.rank; }

ptrdiff_t granule_error_item() { return granule::bindings::last_error.item; }

int granule_fail(const char* message) {
  granule::bindings::guarded([&] {
    if (message != nullptr) granule::bindings::callbacks_message = message;
  });
  return GRANULE_ERROR_CALLBACK;
}
