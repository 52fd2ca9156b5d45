#pragma once

#include <granule/core/mpi.hpp>
#include <granule/files/file.hpp>
#include <granule/lines/job.hpp>
#include <granule/measure/report.hpp>

namespace granule::lines {

/// Whether lines go straight to the rank that sorts them, or pass between neighbours in rounds.
enum class Algorithm { sample, odd_even };

/// How a sort is spread over ranks.
struct Spread {
  Algorithm algorithm = Algorithm::sample;
  /// Whether rank 0 only distributes and gathers.
  bool dedicated_host = false;
  /// Whether ranks on other machines look for the host's files under the same paths.
  bool shared_files = false;

  bool operator==(const Spread&) const = default;
};

/// Where the host puts the result.
struct Output {
  /// Only the host needs one.
  const files::File* file = nullptr;
  /// Whether it is an empty regular file that any rank may write, such as a `Replacement`'s draft.
  /// If not, the host alone writes it, from start to end.
  bool is_draft = false;
  /// Where other machines can find a draft, if they can.
  std::string path;
};

/// Collective, under the error rule. Does what `sort_files` does, on all the ranks of `comm`. Only
/// rank 0's `job.inputs` and `output` count; `job.ordering` and `spread` must be the same on all,
/// or it throws `Error`.
Report sort_across(MPI_Comm comm, const Job& job, const Output& output, const Spread& spread = {});

}  // namespace granule::lines
