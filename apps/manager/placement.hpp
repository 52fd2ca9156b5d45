#pragma once

#include <set>

#include "manager/hosts.hpp"
#include "manager/pipeline.hpp"

namespace app::manager {

/// Where a pipeline can run now. It has problems, or something to wait for, or hosts.
struct Placement {
  std::vector<Problem> problems;
  /// Such as "waiting for 'ada'".
  std::string wait;
  /// By rank.
  std::vector<std::string> hosts;
  /// For each stage.
  std::vector<int> ranks;
};

/// Gives the stages that name no host the idle hosts with most to spare, one each if there are
/// enough. `promised` hosts count as busy. On a retry, a stage whose host is gone names none.
Placement place(const Pipeline& pipeline, const std::map<std::string, Host>& hosts,
                const std::set<std::string>& promised = {}, bool is_retry = false);

}  // namespace app::manager
