#pragma once

// Host and agents: a host distributes data, agents compute and talk, and the host gathers.

#include <fmt/core.h>

#include <granule/core.hpp>
#include <granule/model/broadcast.hpp>
#include <granule/model/map.hpp>
#include <granule/model/meter.hpp>
#include <granule/model/run.hpp>
#include <numeric>
