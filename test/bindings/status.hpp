#pragma once

#include <granule/granule.h>

#include "support/world.hpp"

namespace test {

/// Checks a call that only `culprit` got wrong.
inline void check_refused(int status, int culprit, const std::string& message,
                          int own_status = GRANULE_ERROR_USAGE) {
  CHECK(status == (rank() == culprit ? own_status : GRANULE_ERROR_REMOTE));
  CHECK(granule_error_rank() == (rank() == culprit ? -1 : culprit));
  CHECK_THAT(granule_error_message(), contains(message));
}

}  // namespace test
