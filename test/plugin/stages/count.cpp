#include "first_author.hpp"

struct Options {
  std::uint32_t to = 0;

  void declare(granule::plugin::Parameters& parameters) {
    parameters.add("to", to, "The last number").required();
  }
};

auto count(Options options) {
  return granule::stream::source([options, next = author()]() mutable {
    return next <= options.to ? std::optional(Item{next++}) : std::nullopt;
  });
}

GRANULE_EXPORT_STAGE(count, "Counts from 1");
