#pragma once

#include <granule/model.hpp>

#include "support/compare.hpp"

namespace bench {

void add_transfer_cases();
void add_overhead_cases();

}  // namespace bench
