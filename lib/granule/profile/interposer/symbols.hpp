#pragma once

// The interposer links to no MPI. It finds the program's own, even where that was loaded privately,
// as Python does. Each function returns null if there is no such symbol.

namespace granule::profile {

/// What the program means by `name`.
void* find_symbol(const char* name);

/// What it would mean by `name` without the interposer.
void* find_original(const char* name);

}  // namespace granule::profile
