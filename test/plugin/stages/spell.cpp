#include <fstream>

#include "second_author.hpp"

namespace stream = granule::stream;

struct Options {
  granule::plugin::InputFile unit;
  std::string space = " ";

  void declare(granule::plugin::Parameters& parameters) {
    parameters.add("unit", unit, "A file with the word to append");
    parameters.add("space", space);
  }
};

auto spell(const Options& options) {
  std::string unit;
  if (!(std::ifstream(options.unit.path) >> unit)) throw std::runtime_error("there is no unit");
  return stream::stage(
      [suffix = options.space + unit](stream::Input<std::int64_t>& in, stream::Output<Item>& out) {
        while (auto number = in.read()) out.write({std::to_string(*number) + suffix});
      });
}

GRANULE_EXPORT_STAGE(spell);
