// Runs the cases on every rank, and prints on rank 0.

#include <granule/core/environment.hpp>

#include "support/compare.hpp"

namespace {

class Silence : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& /*runs*/) override {}
};

}  // namespace

int main(int argc, char** argv) {
  granule::Environment mpi(argc, argv);
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  bench::add_cases();
  Silence silence;
  benchmark::RunSpecifiedBenchmarks(mpi.rank() == 0 ? nullptr : &silence);
  return 0;
}
