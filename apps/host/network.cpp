#include "host/network.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <ifaddrs.h>

#include <memory>
#include <optional>

#include "host/descriptors.hpp"

namespace app::host {
namespace {

std::optional<in_addr_t> as_ipv4(const std::string& text) {
  in_addr address{};
  if (text.find('\0') != std::string::npos || ::inet_pton(AF_INET, text.c_str(), &address) != 1)
    return std::nullopt;
  return address.s_addr;
}

}  // namespace

std::string objection_to_address(const std::string& address, bool allow_public) {
  if (as_ipv4(address).value_or(INADDR_ANY) == INADDR_ANY) {
    return fmt::format("MPI needs one IPv4 address, not {} (see --address)",
                       granule::files::in_quotes(address));
  }
  if (grid::scope_of(address) == grid::Scope::internet && !allow_public) {
    return fmt::format(
        "{} is a public address, and MPI's traffic is not encrypted (use a VPN, or --allow-public)",
        address);
  }
  return "";
}

std::string objection_to_peers(const std::string& own_address, const std::vector<grid::Peer>& peers,
                               bool allow_public) {
  const auto is_local = [](grid::Scope scope) {
    return scope == grid::Scope::loopback || scope == grid::Scope::link_local;
  };
  for (const auto& [name, address] : peers) {
    const std::string objection = objection_to_address(address, allow_public);
    if (!objection.empty()) return fmt::format("will not run with {}: {}", name, objection);
    const grid::Scope ours = grid::scope_of(own_address);
    const grid::Scope theirs = grid::scope_of(address);
    if (ours != theirs && (is_local(ours) || is_local(theirs))) {
      return fmt::format("{} cannot reach {} at {} (give both an --address on one network)",
                         own_address, name, address);
    }
  }
  return "";
}

grid::DownloadRules kept_to_the_grid(grid::DownloadRules rules, const std::string& local,
                                     const std::string& remote, const std::string& chosen) {
  // A manager on this machine is on all of its networks.
  if (local == remote || grid::scope_of(remote) == grid::Scope::loopback) return rules;
  std::vector<std::string>& sources = rules.shared_sources.emplace();
  // The way to a public manager may lead through a home network.
  if (grid::scope_of(remote) != grid::Scope::internet) sources.push_back(local);
  if (!chosen.empty()) sources.push_back(chosen);
  return rules;
}

std::string interface_with(const std::string& address) {
  if (grid::scope_of(address) == grid::Scope::loopback) return "lo";
  ifaddrs* first = nullptr;
  checked(::getifaddrs(&first), "list", "the network interfaces");
  const std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> owner(first, ::freeifaddrs);
  for (const ifaddrs* each = first; each != nullptr; each = each->ifa_next) {
    const auto* its = reinterpret_cast<const sockaddr_in*>(each->ifa_addr);
    if (its != nullptr && its->sin_family == AF_INET && its->sin_addr.s_addr == as_ipv4(address))
      return each->ifa_name;
  }
  return "";
}

}  // namespace app::host
