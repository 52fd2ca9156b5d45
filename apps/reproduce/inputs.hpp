#pragma once

// The data of the trials. It is the same in every run.

#include <cstdint>
#include <string>
#include <vector>

namespace app::reproduce {

std::vector<int> random_integers(std::int64_t count);

/// About `bytes` of lines: those of `text`, repeated as need be, or if that is empty, made-up
/// sentences of about 40 bytes.
std::vector<std::string> sentences(std::int64_t bytes, std::string_view text);

}  // namespace app::reproduce
