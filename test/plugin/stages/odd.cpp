#include <granule/plugin.hpp>

GRANULE_EXPORT_STAGE(granule::stream::filter([](std::int64_t number) { return number % 2 != 0; }),
                     "Keeps odd numbers", granule::plugin::may_end);
