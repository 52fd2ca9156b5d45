#pragma once

// Ranks that trade values and share errors: what every other module stands on.

#include <granule/core/environment.hpp>
#include <granule/core/session.hpp>
