#pragma once

#include <granule/video/oil_paint.hpp>
#include <granule/video/stages.hpp>
#include <granule/video/thumbnail.hpp>
