#pragma once

// Requests and responses, apart from the server that carries them.

#include <cstdint>
#include <map>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <vector>

namespace app::manager {

struct Request {
  std::string method;
  /// Its parts between slashes, decoded.
  std::vector<std::string> path;
  std::map<std::string, std::string> query;
  /// The bearer token, and the Host and Origin headers; "" where there is none.
  std::string token;
  std::string host;
  std::string origin;
  /// The caller's address.
  std::string peer;
  std::string body;
  /// Requested when the server shuts down.
  std::stop_token stop;

  /// Sets `path` and `query` from a request line's target.
  void aim_at(std::string_view target);
  /// A whole number in the query.
  std::int64_t number(const std::string& name, std::int64_t if_absent) const;
};

struct Response {
  int status = 200;
  std::string content_type = {};
  std::string body = {};
  /// If set, this file is the body.
  std::string file = {};
  std::map<std::string, std::string> headers = {};
};

/// Becomes the response. So does a `std::invalid_argument`, with status 400.
struct HttpError : std::runtime_error {
  HttpError(int http_status, const std::string& message)
      : std::runtime_error(message), status(http_status) {}
  int status;
};

/// The response for the exception that is being handled.
Response response_to_exception();

/// Throws `std::invalid_argument` unless `text` is a whole number that is not negative.
std::int64_t to_number(std::string_view text);

}  // namespace app::manager
