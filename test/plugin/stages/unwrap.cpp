#include <csignal>

#include "first_author.hpp"

struct Options {
  int throw_at = 0;
  int crash_at = 0;
  int exit_at = 0;
  bool throw_at_once = false;

  void declare(granule::plugin::Parameters& parameters) {
    parameters.add("throw_at", throw_at).between(0, 1000);
    parameters.add("crash_at", crash_at);
    parameters.add("throw_at_once", throw_at_once);
    parameters.add("exit_at", exit_at);
  }
};

auto unwrap(const Options& options) {
  if (options.throw_at_once) throw std::runtime_error("it never began");
  return granule::stream::map([&options](const Item& item) {
    if (item.number == options.throw_at) throw std::runtime_error("an unlucky number");
    if (item.number == options.crash_at) std::raise(SIGSEGV);
    if (item.number == options.exit_at) std::exit(0);
    return item.number;
  });
}

GRANULE_EXPORT_STAGE(unwrap);
