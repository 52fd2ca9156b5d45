#pragma once

#include <chrono>
#include <memory>
#include <stdexcept>
#include <stop_token>

#include "grid/download.hpp"
#include "grid/json.hpp"

namespace app::grid {

/// How to reach a manager, and with which rights.
struct Access {
  std::string host;
  int port = 0;
  std::string token;
  /// The SHA-256 of the manager's public key, in base 64. Empty for plain HTTP, which only
  /// a manager on loopback speaks.
  std::string pin;

  /// Such as "https://10.0.0.1:7700".
  std::string origin() const;
};

/// One word that is safe to paste into a shell.
std::string to_string(const Access& access);
/// Throws `std::invalid_argument`.
Access parse_access(std::string_view text);

/// The manager answered with an error.
struct Refused : std::runtime_error {
  Refused(int http_status, const std::string& message, Json answer)
      : std::runtime_error(message), status(http_status), body(std::move(answer)) {}
  int status;
  Json body;
};

/// It did not answer.
struct Unreachable : std::runtime_error {
  Unreachable(const std::string& message, bool closed)
      : std::runtime_error(message), port_is_closed(closed) {}
  /// Its machine did, so the manager is down and the network is not.
  bool port_is_closed;
};

struct Call {
  std::string method = "GET";
  /// With its query. See `escape`.
  std::string path;
  std::string_view body = {};
  /// The call fails once nothing has moved for this long.
  std::chrono::seconds patience{8};
  /// Ends the call at once, as `Unreachable`.
  std::stop_token stop = {};
};

/// Percent-encodes one part of a path or a query.
std::string escape(std::string_view text);
std::string unescape(std::string_view text);

class Transfer;

/// Calls a manager over one connection that it keeps. For one thread at a time.
class Client {
 public:
  explicit Client(Access access);
  ~Client();

  /// Passes the answer's body to `sink`. Throws `Refused` or `Unreachable`.
  void stream(const Call& call, const Sink& sink);
  /// The answer's JSON, or null if it has no body.
  Json ask(const Call& call);

  Json get(const std::string& path) { return ask({.path = path}); }
  Json post(const std::string& path, const Json& body) {
    return ask({"POST", path, to_text(body)});
  }

  /// This machine's address in the last call.
  std::string local_address() const;
  /// The manager's.
  std::string remote_address() const;

 private:
  Access access_;
  std::unique_ptr<Transfer> transfer_;
};

}  // namespace app::grid
