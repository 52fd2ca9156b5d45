#pragma once

/// Sorts, merges and checks lines of text exactly as GNU sort does in the C locale, in bounded
/// memory, in one process or across ranks.

#include <granule/files.hpp>
#include <granule/lines/across.hpp>
#include <granule/lines/local.hpp>
