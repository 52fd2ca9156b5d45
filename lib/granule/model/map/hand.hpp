#pragma once

#include <granule/model/map/line.hpp>
#include <granule/model/map/worker.hpp>

namespace granule::mapping {

/// The part of every rank but the host: runs what it is sent, until it is told to finish.
void work_for_host(const Group& group, Worker& worker, const Terms& terms, Seconds error_timeout);

}  // namespace granule::mapping
