#pragma once

#include <granule/channel.hpp>
#include <granule/stream/pipeline.hpp>
