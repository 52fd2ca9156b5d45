#pragma once

#include <functional>
#include <memory>

#include "manager/http.hpp"

namespace app::manager {

/// What becomes of a request, decided from its head alone.
struct Admission {
  /// Called once the body has been read. It may block, and throw.
  std::function<Response(const Request&)> respond;
  /// Without a valid token a request has no body, and its connection gets less room and time.
  bool has_token = false;
};

/// Throws to refuse. Many threads call it at once.
using Doorkeeper = std::function<Admission(const Request&)>;

/// Whether a server on this numeric address can be reached from this machine only.
bool is_loopback(const std::string& address);

/// HTTP, with a thread for each connection.
class Server {
 public:
  /// Listens at once, on a free port if `port` is 0. `tls_file` holds a private key and its
  /// certificate; with "" the server speaks plain HTTP. Throws `std::system_error`.
  Server(const std::string& address, int port, const std::string& tls_file);
  /// Ends all connections, and waits for their threads.
  ~Server();

  int port() const;
  void start(Doorkeeper doorkeeper);
  /// Call it often: it ends the connections whose peers take too long.
  void drop_laggards();

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace app::manager
