#include "manager/http.hpp"

#include <boost/algorithm/string/split.hpp>
#include <charconv>
#include <granule/files/file.hpp>

#include "grid/client.hpp"

namespace app::manager {
namespace {

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  return boost::split(parts, text, [&](char each) { return each == separator; });
}

std::pair<std::string_view, std::string_view> cut_at(std::string_view text, char separator) {
  std::size_t at = text.find(separator);
  return {text.substr(0, at), at == std::string_view::npos ? "" : text.substr(at + 1)};
}

Response error(int status, const std::string& message) {
  Response response{status, "application/json", grid::to_text({{"error", message}})};
  if (status == 401) response.headers["WWW-Authenticate"] = "Bearer";
  if (status == 429) response.headers["Retry-After"] = "1";
  return response;
}

}  // namespace

void Request::aim_at(std::string_view target) {
  if (!target.starts_with('/')) throw HttpError(400, "the target must start with a slash");
  auto [route, pairs] = cut_at(target.substr(1), '?');
  for (const std::string& part : split(route, '/')) path.push_back(grid::unescape(part));
  for (const std::string& pair : split(pairs, '&')) {
    auto [name, value] = cut_at(pair, '=');
    query[grid::unescape(name)] = grid::unescape(value);
  }
}

std::int64_t Request::number(const std::string& name, std::int64_t if_absent) const {
  auto found = query.find(name);
  return found == query.end() ? if_absent : to_number(found->second);
}

Response response_to_exception() {
  try {
    throw;
  } catch (const HttpError& failure) {
    return error(failure.status, failure.what());
  } catch (const std::invalid_argument& failure) {
    return error(400, failure.what());
  } catch (const grid::Json::exception& failure) {
    return error(400, grid::cause_of(failure));
  } catch (const std::exception& failure) {
    return error(500, failure.what());
  }
}

std::int64_t to_number(std::string_view text) {
  std::int64_t number = -1;
  if (std::from_chars(text.begin(), text.end(), number).ptr != text.end() || number < 0)
    throw std::invalid_argument(granule::files::in_quotes(text) + " is not a whole number");
  return number;
}

}  // namespace app::manager
