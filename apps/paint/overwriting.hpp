#pragma once

#include <string>

namespace app {

/// Throws `UsageError` if writing `output` would replace `input`, or one of its images. Painting
/// cannot be undone, so the original must survive it.
void refuse_to_overwrite(const std::string& input, const std::string& output);

}  // namespace app
