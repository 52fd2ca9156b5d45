#pragma once

// Pipelines of stages, which run across ranks. See docs/streams.md.

#include <granule/channel.hpp>
#include <granule/stream/pipeline.hpp>
