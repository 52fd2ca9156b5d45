#pragma once

/// Files that are never left half written: private temporary files, and replacing a file whole.
/// Nothing here is collective or needs MPI.

#include <granule/files/file.hpp>
#include <granule/files/replacement.hpp>
