#include <granule/plugin.hpp>
#include <thread>

namespace {

struct Options {
  int count = 1;

  void declare(granule::plugin::Parameters& parameters) { parameters.add("count", count); }
};

auto tick(Options options) {
  return granule::stream::source([left = options.count]() mutable {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    return left > 0 ? std::optional(left--) : std::nullopt;
  });
}

}  // namespace

GRANULE_EXPORT_STAGE(tick, "Counts down, a hundred times a second");
