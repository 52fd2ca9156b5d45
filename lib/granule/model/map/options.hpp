#pragma once

#include <granule/core/codec/shapes.hpp>
#include <granule/model/options.hpp>
#include <string>

namespace granule {
namespace mapping {

/// `keep_going` changes the type of the results, so whether it was named must be a type too.
struct Unnamed {
  explicit operator bool() const { return false; }
};

struct Named {
  Named(bool given) : value(given) {}
  explicit operator bool() const { return value; }

  bool value;
};

}  // namespace mapping

/// How far a map has come.
struct MapProgress {
  /// The items whose results the host has, among them those that failed or were resumed.
  std::uint64_t done = 0;
  /// Unknown until a range that has no size ends.
  std::optional<std::uint64_t> total;
  /// The results that are errors.
  std::uint64_t failed = 0;
  /// The results that came from the journal.
  std::uint64_t resumed = 0;
  /// Since the call began.
  double seconds = 0;
};

/// The last argument of `map`. Only the host's are used, apart from `error_timeout`.
template <class Flag = mapping::Unnamed>
struct MapOptions {
  /// An item that throws gets an error for its result, and the others still run.
  Flag keep_going;
  /// A file that keeps each result, from which a later call with the same items resumes.
  std::string journal;
  /// Called on the host about ten times a second while results come, and at the end.
  std::function<void(const MapProgress&)> progress = nullptr;
  /// The host only hands out items and takes results. It needs two ranks.
  bool dedicated_host = false;
  /// Roughly the most bytes of items and results that are under way.
  std::size_t memory_limit = std::size_t{64} << 20;
  /// As in `RunOptions`.
  std::optional<double> serial_time = std::nullopt;
  Seconds error_timeout = default_error_timeout;
};

namespace mapping {

using Options = MapOptions<bool>;

template <class Flag>
Options at_run_time(const MapOptions<Flag>& options) {
  return {static_cast<bool>(options.keep_going),
          options.journal,
          options.progress,
          options.dedicated_host,
          options.memory_limit,
          options.serial_time,
          options.error_timeout};
}

template <class T>
concept NotOptions = !codec::detail::is_a<std::remove_cvref_t<T>, MapOptions>;

}  // namespace mapping
}  // namespace granule
