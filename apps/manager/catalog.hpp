#pragma once

#include <stop_token>

#include "grid/address.hpp"
#include "manager/clock.hpp"
#include "manager/code_server.hpp"
#include "manager/manifest.hpp"

namespace app::manager {

/// Finds the manifests of stages, and never their code. Any thread may call it.
class Catalog {
 public:
  Catalog(CodeServer& code_server, grid::DownloadRules rules)
      : code_server_(code_server), rules_(std::move(rules)) {}

  CodeServer& code_server() { return code_server_; }

  /// The manifest of the stage at `url`. It is not downloaded again if the last one from there had
  /// this `sha256`. Throws `std::invalid_argument` with the cause.
  Manifest find(const std::string& url, const std::string& sha256, const std::stop_token& stop);

  /// The stages on the code server, by name.
  std::map<std::string, Manifest> served();

 private:
  std::string fetch(const std::string& url, const std::stop_token& stop);

  CodeServer& code_server_;
  grid::DownloadRules rules_;
  std::mutex mutex_;
  std::map<std::string, Manifest> known_;
};

}  // namespace app::manager
