#pragma once

#include <granule/model/map/journal_file.hpp>
#include <granule/model/map/stock.hpp>

namespace granule::mapping {

/// Makes `journal` ready to be appended to. If it has results, this reads `input` past the last of
/// them, puts the unfinished items among those in `stock`, and calls `replay` for each batch.
/// Failures count as finished only with `keep_going`.
///
/// If the journal is for other input, it throws before it replays or writes anything.
void resume(JournalFile& journal, const Job::Shape& shape, bool keep_going, Input& input,
            Stock& stock, const std::function<void(const Batch&)>& replay);

}  // namespace granule::mapping
