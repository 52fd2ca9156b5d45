#pragma once

#include <stop_token>

#include "host/descriptors.hpp"
#include "host/journal.hpp"
#include "host/manager.hpp"

namespace app::host {

struct Output {
  std::string name;
  File file;
  std::uint64_t size;
};

/// Opens the plain files in a finished run's `folder`, and logs the names of what else is there.
/// Throws `Failure` if they are too many, or claim more than `most_bytes`.
std::vector<Output> open_outputs(const File& folder, std::uint64_t most_bytes, Journal& journal);

/// The manager keeps only the files that the pipeline declares. Others are noted in the log.
void upload(const Output& output, std::int64_t run, const Manager& manager, Journal& journal,
            const std::stop_token& stop);

}  // namespace app::host
