#include <granule/plugin.hpp>
#include <list>

GRANULE_EXPORT_STAGE(granule::stream::map([](std::string_view text) {
  return std::list<std::vector<std::size_t>>{{text.size()}};
}));
