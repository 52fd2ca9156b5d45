#pragma once

#include <exception>
#include <string>
#include <string_view>

namespace granule {

/// An exception's text, short enough to travel in one envelope.
inline std::string message_of(const std::exception_ptr& error) {
  constexpr std::size_t longest_message = 16 << 10;
  try {
    std::rethrow_exception(error);
  } catch (const std::exception& exception) {
    return std::string(std::string_view(exception.what()).substr(0, longest_message));
  } catch (...) {
    return "an exception that is not a std::exception";
  }
}

}  // namespace granule
