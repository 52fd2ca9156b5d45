#pragma once

// A stream of items from one rank to another. See docs/streams.md.

#include <granule/channel/receiver.hpp>
#include <granule/channel/sender.hpp>
#include <granule/core/environment.hpp>
#include <granule/core/error.hpp>
