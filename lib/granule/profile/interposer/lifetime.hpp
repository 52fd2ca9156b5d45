#pragma once

// The start and the end of measuring. Each of these may be called again, and then does nothing.
// The end is also seen if the program exits or dies.

namespace granule::profile {

/// Call it once MPI has started. Aborts a job on several machines whose ranks do not all call it.
void begin_measuring();

/// Call these before MPI does as they say. They return once any report that is due is out.
void before_finalize();
void before_abort(int code);

}  // namespace granule::profile
