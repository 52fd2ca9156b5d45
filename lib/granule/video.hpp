#pragma once

// Frames of video, and stages that read, paint and write them. See docs/video.md.

#include <granule/video/oil_paint.hpp>
#include <granule/video/stages.hpp>
#include <granule/video/thumbnail.hpp>
