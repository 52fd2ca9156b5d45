#pragma once

#include <granule/plugin/export.hpp>
#include <granule/plugin/preview.hpp>
#include <granule/stream.hpp>
