#include "paint/overwriting.hpp"

#include <glob.h>

#include <filesystem>
#include <granule/files/file.hpp>
#include <span>
#include <vector>

#include "common/command.hpp"

namespace app {
namespace {

using granule::files::in_quotes;

constexpr const char* digits = "0123456789";

/// One spelling for all the ways to name a path, whether or not it exists.
std::string resolved(const std::string& path) {
  std::error_code failed;
  auto whole = std::filesystem::weakly_canonical(std::filesystem::absolute(path, failed), failed);
  return failed ? path : whole.string();
}

std::vector<std::string> files_matching(const std::string& wildcard) {
  glob_t found{};
  ::glob(wildcard.c_str(), GLOB_BRACE, nullptr, &found);
  std::span names(found.gl_pathv, found.gl_pathc);
  std::vector<std::string> paths(names.begin(), names.end());
  ::globfree(&found);
  return paths;
}

/// Whether `path` is `pattern`, with a number in place of its `%04d` if it has one.
bool is_named_by(std::string_view pattern, std::string_view path) {
  std::size_t start = pattern.rfind('%');
  std::size_t end = pattern.find_first_not_of(digits, start + 1);
  if (start == pattern.npos || end == pattern.npos || pattern[end] != 'd') return path == pattern;
  if (!path.starts_with(pattern.substr(0, start))) return false;
  std::string_view rest = path.substr(start);
  std::string_view suffix = pattern.substr(end + 1);
  if (rest.size() <= suffix.size() || !rest.ends_with(suffix)) return false;
  return rest.find_first_not_of(digits) >= rest.size() - suffix.size();
}

}  // namespace

void refuse_to_overwrite(const std::string& input, const std::string& output) {
  if (input == "-") return;
  std::string target = resolved(output);
  std::error_code ignored;
  if (resolved(input) == target || std::filesystem::equivalent(input, output, ignored)) {
    throw UsageError(in_quotes(output) + " is the video itself");
  }
  for (const std::string& image : files_matching(input)) {
    if (!is_named_by(target, resolved(image))) continue;
    throw UsageError(in_quotes(image) + " is part of the video, and the output could replace it");
  }
}

}  // namespace app
