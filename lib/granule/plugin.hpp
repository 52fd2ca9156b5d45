#pragma once

// Stages in shared objects, for the grid. See docs/writing-stages.md.

#include <granule/plugin/export.hpp>
#include <granule/plugin/preview.hpp>
#include <granule/stream.hpp>
