#pragma once

#include <chrono>
#include <string>

#include "common/report_flag.hpp"
#include "profile/job_folder.hpp"

namespace app::profile {

/// What the user asked for.
struct Request {
  std::string program;
  bool is_static = false;
  bool dedicated_host = false;
  std::chrono::seconds start_timeout{30};
  ReportFlag report;
};

/// Says why a static program is not measured.
void explain_static(const Request& request);

/// Call it when the rank with this ledger has nothing more to record. The report of a machine's
/// ranks is made once: for the last of them to finalize, or for the first that ends otherwise,
/// since the launcher then kills the rest.
void report_if_due(const Request& request, const JobFolder& folder,
                   const std::filesystem::path& ledger_path);

}  // namespace app::profile
