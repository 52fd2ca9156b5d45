#pragma once

#include <netinet/in.h>
#include <sys/socket.h>

#include <array>
#include <granule/files/file.hpp>
#include <string>
#include <thread>

namespace test {

/// Answers every request on a loopback port with `response`, and then hangs up. It cannot seek.
class WebServer {
 public:
  explicit WebServer(std::string response) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    if (::bind(listener_.descriptor(), generic, size) != 0 ||
        ::listen(listener_.descriptor(), 4) != 0 ||
        ::getsockname(listener_.descriptor(), generic, &size) != 0) {
      granule::files::throw_system_error("listen on", "a loopback port");
    }
    port_ = ntohs(address.sin_port);
    url_ = "http://127.0.0.1:" + std::to_string(port_) + "/video";
    if (response.empty()) return;  // a server that never answers
    thread_ = std::jthread([this, text = std::move(response)] {
      for (int client = 0; (client = ::accept(listener_.descriptor(), nullptr, nullptr)) >= 0;) {
        granule::files::File closer(client, "a client");
        std::array<char, 4096> request;
        ::recv(client, request.data(), request.size(), 0);
        ::send(client, text.data(), text.size(), MSG_NOSIGNAL);
      }
    });
  }
  ~WebServer() { ::shutdown(listener_.descriptor(), SHUT_RDWR); }

  int port() const { return port_; }
  const std::string& url() const { return url_; }

  /// The response that carries `body`.
  static std::string found(const std::string& body) {
    return "HTTP/1.0 200 OK\r\nContent-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body;
  }

 private:
  granule::files::File listener_{::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "a socket"};
  int port_ = 0;
  std::string url_;
  std::jthread thread_;
};

}  // namespace test
