#include <granule/plugin.hpp>
#include <thread>

struct Options {
  double seconds = 0;

  void declare(granule::plugin::Parameters& parameters) {
    parameters.add("seconds", seconds, "How long each item takes").between(0, 0.5);
  }
};

auto total(Options options) {
  return granule::stream::scan(std::int64_t{0}, [options](std::int64_t& sum, std::int64_t number) {
    std::this_thread::sleep_for(std::chrono::duration<double>(options.seconds));
    return sum += number;
  });
}

GRANULE_EXPORT_STAGE(total, "Replaces each number with the sum so far");
