#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <string_view>

#include "grid/address.hpp"

namespace app::grid {

/// Takes a body piece by piece. It may throw, to end the transfer.
using Sink = std::function<void(std::string_view bytes)>;

/// Whether `url` is a bare file name, which means the manager's code server.
bool is_served(std::string_view url);

/// Whether `name` is safe as a file's name: 1 to 200 bytes, with no slash, backslash or control
/// character, and no dot first.
bool is_file_name(std::string_view name);

/// Throws `std::invalid_argument` unless `url` is a well-formed HTTP, HTTPS or FTP URL.
void check_url(const std::string& url);

/// Fetches an HTTP, HTTPS or FTP URL. Every connection, after a redirect too, must pass `rules`.
/// Throws `std::runtime_error` with the cause, also if the transfer stalls or `stop` is requested.
void download(const std::string& url, const DownloadRules& rules, const Sink& sink,
              const std::stop_token& stop = {});

}  // namespace app::grid
