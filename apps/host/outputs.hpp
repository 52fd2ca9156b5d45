#pragma once

#include <filesystem>
#include <stop_token>

#include "host/descriptors.hpp"
#include "host/journal.hpp"
#include "host/manager.hpp"

namespace app::host {

struct Output {
  std::filesystem::path path;
  std::uint64_t size;
};

/// The plain files in a finished run's `folder`; it logs the names of what else is there. Throws
/// `Failure` if they are more than `most_files`, or claim more than `most_bytes`.
std::vector<Output> list_outputs(const File& folder, std::uint64_t most_bytes, Journal& journal,
                                 std::size_t most_files = grid::most_output_files);

/// The manager keeps only the files that the pipeline declares. Others are noted in the log.
void upload(const std::vector<Output>& outputs, std::int64_t run, const Manager& manager,
            Journal& journal, const std::stop_token& stop);

}  // namespace app::host
