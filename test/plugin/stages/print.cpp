#include <fstream>

#include "second_author.hpp"

struct Options {
  granule::plugin::OutputFile file{"lines.txt"};
  std::string refuse;

  void declare(granule::plugin::Parameters& parameters) {
    parameters.add("file", file);
    parameters.add("refuse", refuse, "The line at which it throws");
  }
};

/// It can be neither copied nor moved.
struct Printer {
  explicit Printer(const Options& options) : file(options.file.path), refused(options.refuse) {
    file << "by author " << author() << '\n';
  }
  Printer(Printer&&) = delete;

  void operator()(const Item& item) {
    if (item.text == refused) throw item;  // NOLINT(misc-throw-by-value-catch-by-reference)
    file << item.text << '\n';
  }

  std::ofstream file;
  std::string refused;
};

auto print(const Options& options) {
  return granule::stream::sink(granule::per_rank([options] { return Printer(options); }));
}

GRANULE_EXPORT_STAGE(print);
