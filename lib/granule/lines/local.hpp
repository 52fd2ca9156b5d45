#pragma once

#include <granule/files/file.hpp>
#include <granule/lines/job.hpp>
#include <granule/measure/report.hpp>

/// Jobs for one process. Nothing here needs MPI. A file that cannot be read or written throws
/// `std::system_error`, and modifiers that exclude each other throw `std::invalid_argument`.
namespace granule::lines {

/// Writes the lines of the inputs to `output`, sorted. It reads them all before it writes any.
/// In the report, copying pipes and small files counts as distributing.
Report sort_files(const Job& job, const files::File& output);

/// Writes the lines of inputs that are each sorted to `output`, merged.
void merge_files(const Job& job, const files::File& output);

/// A line that is out of order.
struct Disorder {
  std::uint64_t number;  ///< From 1.
  std::string line;
};

/// The first line of the input `path` that is out of order, or a repeat where lines must be unique.
std::optional<Disorder> find_disorder(const std::string& path, const Ordering& ordering);

}  // namespace granule::lines
