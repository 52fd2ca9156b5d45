#include "grid/address.hpp"

#include <arpa/inet.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <granule/files/file.hpp>
#include <optional>
#include <stdexcept>

namespace app::grid {
namespace {

using granule::files::in_quotes;

/// IPv6, with IPv4 mapped into it.
using Bytes = std::array<unsigned char, 16>;

std::optional<Bytes> try_parse(std::string_view address) {
  if (address.find('\0') != std::string_view::npos) return std::nullopt;
  std::string text(address);
  // With no dot, a name such as "ada" would pass for the last group of an IPv6 address.
  if (text.find(':') == std::string::npos && text.find('.') != std::string::npos)
    text.insert(0, "::ffff:");
  Bytes bytes{};
  if (::inet_pton(AF_INET6, text.c_str(), bytes.data()) != 1) return std::nullopt;
  return bytes;
}

Bytes parse(std::string_view address) {
  if (auto bytes = try_parse(address)) return *bytes;
  throw std::invalid_argument(in_quotes(address) + " is not a numeric address");
}

bool is_within(const Bytes& address, std::string_view network, int bits) {
  if (network.find(':') == std::string_view::npos) bits += 96;
  Bytes prefix = parse(network);
  for (int bit = 0; bit < bits; ++bit) {
    if (((address[bit / 8] ^ prefix[bit / 8]) & (0x80 >> (bit % 8))) != 0) return false;
  }
  return true;
}

struct Block {
  std::string_view network;
  int bits;
  Scope scope;
};

/// The first that matches counts.
constexpr auto blocks = std::to_array<Block>({
    {"127.0.0.0", 8, Scope::loopback},
    {"0.0.0.0", 8, Scope::loopback},
    {"::", 127, Scope::loopback},
    {"169.254.0.0", 16, Scope::link_local},
    {"224.0.0.0", 3, Scope::link_local},
    {"fe80::", 10, Scope::link_local},
    {"ff00::", 8, Scope::link_local},
    // Two clouds keep their metadata services inside private blocks.
    {"100.100.100.200", 32, Scope::link_local},
    {"fd00:ec2::", 32, Scope::link_local},
    {"10.0.0.0", 8, Scope::private_network},
    {"172.16.0.0", 12, Scope::private_network},
    {"192.168.0.0", 16, Scope::private_network},
    {"100.64.0.0", 10, Scope::private_network},
    {"fc00::", 7, Scope::private_network},
});

Scope scope_of(Bytes address) {
  bool carries_ipv4 = is_within(address, "64:ff9b::", 96) ||
                      (is_within(address, "::", 96) && !is_within(address, "::", 127));
  if (carries_ipv4) std::ranges::copy_n(parse("0.0.0.0").begin(), 12, address.begin());
  for (const Block& block : blocks) {
    if (is_within(address, block.network, block.bits)) return block.scope;
  }
  return Scope::internet;
}

struct Endpoint {
  Bytes address;
  /// 0 for any.
  std::uint16_t port = 0;
};

Endpoint parse_endpoint(std::string_view text) {
  if (auto address = try_parse(text)) return {*address};
  std::size_t colon = text.rfind(':');
  std::string_view host = text.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  std::string_view digits = text.substr(colon + 1);
  std::uint16_t port = 0;
  const char* end = std::from_chars(digits.begin(), digits.end(), port).ptr;
  auto address = try_parse(host);
  if (!address || port == 0 || end != digits.end()) {
    throw std::invalid_argument(
        in_quotes(text) + " is not a numeric address with an optional port, like 127.0.0.1:8000");
  }
  return {*address, port};
}

}  // namespace

Scope scope_of(std::string_view address) { return scope_of(parse(address)); }

void DownloadRules::allow(std::string_view endpoint) {
  parse_endpoint(endpoint);
  allowed.emplace_back(endpoint);
}

bool DownloadRules::permit(std::string_view address, int port, std::string_view source) const {
  Bytes bytes = parse(address);
  Scope scope = scope_of(bytes);
  if (scope == Scope::internet) return true;
  auto is_source = [&](const std::string& own) { return try_parse(source) == parse(own); };
  if (scope == Scope::private_network &&
      (!shared_sources || std::ranges::any_of(*shared_sources, is_source))) {
    return true;
  }
  return std::ranges::any_of(allowed, [&](const std::string& text) {
    Endpoint endpoint = parse_endpoint(text);
    return endpoint.address == bytes && (endpoint.port == 0 || endpoint.port == port);
  });
}

}  // namespace app::grid
