#include <filesystem>
#include <granule/plugin.hpp>
#include <iostream>

namespace {

struct Options {
  granule::plugin::InputFile data;

  void declare(granule::plugin::Parameters& parameters) { parameters.add("data", data); }
};

auto weigh(const Options& options) {
  std::cout << "the data has " << std::filesystem::file_size(options.data.path) << " bytes\n";
  return granule::stream::sink([](int /*number*/) {});
}

}  // namespace

GRANULE_EXPORT_STAGE(weigh, "Logs the size of its input data");
