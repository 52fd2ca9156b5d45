#include "grid/download.hpp"

#include <fmt/format.h>
#include <netdb.h>

#include <algorithm>
#include <granule/files/file.hpp>

#include "grid/transfer.hpp"

namespace app::grid {
namespace {

using granule::files::in_quotes;

constexpr std::chrono::seconds longest_stall{30};

struct Numeric {
  std::string address;
  int port = 0;
};

/// With no address, if it is neither IPv4 nor IPv6.
Numeric numeric(const sockaddr* address, socklen_t size) {
  std::array<char, NI_MAXHOST> host{};
  std::array<char, NI_MAXSERV> port{};
  if (::getnameinfo(address, size, host.data(), host.size(), port.data(), port.size(),
                    NI_NUMERICHOST | NI_NUMERICSERV) != 0) {
    return {};
  }
  std::string with_zone = host.data();
  return {with_zone.substr(0, with_zone.find('%')), std::stoi(port.data())};
}

/// The address from which this machine would reach `target`, or "".
std::string source_towards(const curl_sockaddr& target) {
  // Connecting a datagram socket chooses a route, and sends nothing.
  granule::files::File probe(::socket(target.family, SOCK_DGRAM | SOCK_CLOEXEC, 0), "a socket");
  sockaddr_storage storage{};
  auto* own = reinterpret_cast<sockaddr*>(&storage);
  socklen_t size = sizeof storage;
  bool has_route = ::connect(probe.descriptor(), &target.addr, target.addrlen) == 0 &&
                   ::getsockname(probe.descriptor(), own, &size) == 0;
  return has_route ? numeric(own, size).address : "";
}

/// Judges the address that is about to be connected to, so that no name or redirect can hide it.
struct Gate {
  const DownloadRules& rules;
  std::string refused = {};

  static curl_socket_t open(void* self, curlsocktype /*purpose*/, curl_sockaddr* target) {
    auto& gate = *static_cast<Gate*>(self);
    auto [address, port] = numeric(&target->addr, target->addrlen);
    if (address.empty()) return CURL_SOCKET_BAD;
    if (!gate.rules.permit(address, port, source_towards(*target))) {
      gate.refused = address;
      return CURL_SOCKET_BAD;
    }
    return ::socket(target->family, target->socktype | SOCK_CLOEXEC, target->protocol);
  }
};

}  // namespace

bool is_served(std::string_view url) { return is_file_name(url); }

bool is_file_name(std::string_view name) {
  auto is_odd = [](unsigned char byte) {
    return byte < ' ' || byte == 0x7f || byte == '/' || byte == '\\';
  };
  return !name.empty() && name.size() <= 200 && name[0] != '.' &&
         std::ranges::none_of(name, is_odd);
}

void check_url(const std::string& url) {
  std::string scheme = url.find(':') == std::string::npos ? "" : Url(url).part(CURLUPART_SCHEME);
  if (scheme != "http" && scheme != "https" && scheme != "ftp")
    throw std::invalid_argument(in_quotes(url) + " is not an HTTP, HTTPS or FTP URL");
}

void download(const std::string& url, const DownloadRules& rules, const Sink& sink,
              const std::stop_token& stop) {
  check_url(url);
  Gate gate{rules};
  Transfer transfer;
  transfer.set(CURLOPT_URL, url.c_str());
  transfer.set(CURLOPT_PROTOCOLS_STR, "http,https,ftp");
  transfer.set(CURLOPT_FOLLOWLOCATION, 1L);
  transfer.set(CURLOPT_MAXREDIRS, 10L);
  transfer.set(CURLOPT_FAILONERROR, 1L);
  transfer.set(CURLOPT_USERAGENT, "granule");
  transfer.set(CURLOPT_OPENSOCKETFUNCTION, &Gate::open);
  transfer.set(CURLOPT_OPENSOCKETDATA, &gate);
  CURLcode code = transfer.perform(sink, longest_stall, stop);
  // libcurl takes a redirect that leads nowhere for a success, and its page for the file.
  long status = transfer.info<long>(CURLINFO_RESPONSE_CODE);
  bool is_dead_end = code == CURLE_OK && status / 100 == 3;
  if (code == CURLE_OK && !is_dead_end) return;
  std::string cause = is_dead_end ? fmt::format("the server answers with status {}", status)
                                  : transfer.explain(code);
  if (!gate.refused.empty() && transfer.info<long>(CURLINFO_OS_ERRNO) == 0 &&
      (code == CURLE_COULDNT_CONNECT || code == CURLE_FTP_CANT_GET_HOST)) {
    cause = fmt::format("{} is {}, which the machine's owner has not allowed with --allow-download",
                        gate.refused,
                        scope_of(gate.refused) == Scope::private_network
                            ? "on another private network than the grid's"
                            : "a loopback or link-local address");
  }
  throw std::runtime_error(fmt::format("cannot download {}: {}", in_quotes(url), cause));
}

}  // namespace app::grid
