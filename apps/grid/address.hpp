#pragma once

// The rules on addresses, as plain functions that touch no network.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace app::grid {

enum class Scope {
  /// This machine: loopback, or the unspecified address, which reaches it too.
  loopback,
  /// One link, where clouds keep their metadata services; also multicast and broadcast.
  link_local,
  /// A LAN, a VPN or a carrier's NAT.
  private_network,
  internet
};

/// Of a numeric IPv4 or IPv6 address. IPv4 inside IPv6 counts as IPv4. Throws
/// `std::invalid_argument` for any other text.
Scope scope_of(std::string_view address);

/// What a machine's owner lets downloads reach.
struct DownloadRules {
  /// Each is an address, with a port or without: "127.0.0.1", "127.0.0.1:8000", "[::1]:8000".
  std::vector<std::string> allowed;
  /// If set, private networks are open only where this machine reaches them from one of these
  /// addresses of its own.
  std::optional<std::vector<std::string>> shared_sources = {};

  /// Adds to `allowed`. Throws `std::invalid_argument` if `endpoint` has none of those forms.
  void allow(std::string_view endpoint);
  /// Whether a connection may lead to `address`, which this machine reaches from `source`. Loopback
  /// and link-local addresses must be allowed.
  bool permit(std::string_view address, int port, std::string_view source = {}) const;
};

}  // namespace app::grid
