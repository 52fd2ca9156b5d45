#pragma once

#include <stop_token>

#include "grid/protocol.hpp"
#include "host/cache.hpp"
#include "host/journal.hpp"
#include "host/manager.hpp"
#include "host/sandbox.hpp"

namespace app::host {

/// Downloads the code and the data that this host's rank needs.
class Preparation {
 public:
  Preparation(const Settings& settings, const Manager& manager, Journal& journal,
              std::stop_token stop);

  /// The files for the sandbox, with the job that names them. Throws `Failure`.
  Contents gather(const grid::RunOrder& order);

 private:
  /// Returns the file's path inside the sandbox.
  std::string add_file(const std::string& url, const std::string& digest, bool is_code);
  void download(const std::string& url, const grid::Sink& sink);

  const grid::DownloadRules& rules_;
  const Manager& manager_;
  Journal& journal_;
  std::stop_token stop_;
  grid::Client client_;
  Cache cache_;
  Contents contents_;
};

}  // namespace app::host
