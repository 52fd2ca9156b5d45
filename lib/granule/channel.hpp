#pragma once

#include <granule/channel/receiver.hpp>
#include <granule/channel/sender.hpp>
#include <granule/core/environment.hpp>
#include <granule/core/error.hpp>
