#pragma once

#include <granule/bindings/status.hpp>
#include <granule/measure/report.hpp>

namespace granule::bindings {

/// Leaves `into`, which may be null, fit for `granule_report_free`.
void clear(granule_report* into);
void fill(granule_report* into, const Report& report);

/// Runs an action that returns a `Report`.
template <class Action>
int reported(granule_report* into, Action action) noexcept {
  clear(into);
  forget_callback_message();
  return guarded([&] { fill(into, action()); });
}

}  // namespace granule::bindings
