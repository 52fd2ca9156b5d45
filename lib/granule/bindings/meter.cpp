#include <granule/bindings/agent.hpp>
#include <granule/bindings/report.hpp>
#include <granule/model/meter.hpp>

namespace bindings = granule::bindings;

struct granule_meter {  // NOLINT(readability-identifier-naming)
  granule::Meter meter;
  granule_agent agent{meter.agent()};
};

int granule_meter_create(MPI_Comm comm, granule_meter** meter) {
  return bindings::guarded([&] {
    bindings::before_collective(comm,
                                [&] { bindings::expect(meter != nullptr, "`meter` is null"); });
    *meter = nullptr;
    *meter = new granule_meter{granule::Meter(comm)};
  });
}

granule_agent* granule_meter_agent(granule_meter* meter) {
  return meter != nullptr ? &meter->agent : nullptr;
}

int granule_meter_report(granule_meter* meter, granule_report* report) {
  return bindings::reported(report, [&] {
    bindings::expect(meter != nullptr, "`meter` is null");
    return meter->meter.report();
  });
}

void granule_meter_free(granule_meter* meter) { delete meter; }
