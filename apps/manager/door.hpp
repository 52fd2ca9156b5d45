#pragma once

#include "manager/manager.hpp"
#include "manager/server.hpp"

namespace app::manager {

/// Checks a request's origin, token and rate, and finds its route. Throws `HttpError`.
Admission admit(Manager& manager, const Request& request);

}  // namespace app::manager
