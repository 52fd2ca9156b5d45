#pragma once

// The first paper's seven claims, each put as criteria that data can meet or miss.

#include "reproduce/runs.hpp"

namespace app::reproduce {

struct Criterion {
  std::string statement;
  std::string measured;
  /// Empty if the runs are too few to tell.
  std::optional<bool> met;
};

struct Claim {
  enum class Verdict { holds, partly, fails, untested };

  std::string statement;
  std::vector<Criterion> criteria;

  Verdict verdict() const;
  /// Such as "holds in part".
  const char* verdict_text() const;
};

/// `first` and `second` are the runs of the two experiments.
std::vector<Claim> judge_claims(const Runs& first, const Runs& second);

}  // namespace app::reproduce
