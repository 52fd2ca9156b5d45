#pragma once

#include <string>

namespace app::manager {

struct Certificate {
  /// What hosts check: see `grid::Access::pin`.
  std::string pin;
  /// What a browser shows: the SHA-256 of the whole certificate.
  std::string fingerprint;
};

/// Of the PEM file at `path`. If there is none, saves a new key and a self-signed certificate.
Certificate kept_certificate(const std::string& path);

}  // namespace app::manager
