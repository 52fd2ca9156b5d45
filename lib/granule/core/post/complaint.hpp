#pragma once

// What is said when ranks do not answer an error. It is the library's only print.

#include <chrono>
#include <span>
#include <string_view>

namespace granule::post {

/// How long a rank waits before it speaks.
inline constexpr std::chrono::duration<double> patience{5};

inline constexpr const char* is_waiting = "is waiting";
inline constexpr const char* gives_up = "has given up waiting";

void print_complaint(int thrower, std::string_view message, int waiter, const char* outcome,
                     std::span<const int> missing);

}  // namespace granule::post
