#include "paint/overwriting.hpp"

#include <glob.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <granule/files/file.hpp>
#include <optional>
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

/// A wildcard that matches only `text`.
std::string literally(std::string_view text) {
  std::string wildcard;
  for (char letter : text) {
    if (std::string_view("\\*?[{").find(letter) != text.npos) wildcard += '\\';
    wildcard += letter;
  }
  return wildcard;
}

/// A path with a place for a number, such as "frame%04d.png".
struct Numbering {
  std::string before;
  std::size_t width;
  std::string after;

  static std::optional<Numbering> of(const std::string& path) {
    std::size_t start = path.rfind('%');
    std::size_t end = path.find_first_not_of(digits, start + 1);
    if (start == path.npos || end == path.npos || path[end] != 'd') return std::nullopt;
    return Numbering{path.substr(0, start), std::strtoul(&path[start + 1], nullptr, 10),
                     path.substr(end + 1)};
  }

  bool names(std::string_view path) const {
    if (path.size() <= before.size() + after.size()) return false;
    if (!path.starts_with(before) || !path.ends_with(after)) return false;
    std::string_view number =
        path.substr(before.size(), path.size() - before.size() - after.size());
    std::size_t padded = std::max<std::size_t>(width, 1);
    return number.find_first_not_of(digits) == number.npos &&
           (number.size() == padded || (number.size() > padded && number.front() != '0'));
  }
};

/// The files that `input` names by a wildcard or by their numbers, or else itself.
std::vector<std::string> images_of(const std::string& input) {
  std::optional<Numbering> numbering = Numbering::of(input);
  if (!numbering) return files_matching(input);
  std::vector<std::string> images =
      files_matching(literally(numbering->before) + '*' + literally(numbering->after));
  std::erase_if(images, [&](const std::string& path) { return !numbering->names(path); });
  return images;
}

}  // namespace

void refuse_to_overwrite(const std::string& input, const std::string& output) {
  if (input == "-") return;
  std::string target = resolved(output);
  std::error_code ignored;
  if (resolved(input) == target || std::filesystem::equivalent(input, output, ignored)) {
    throw UsageError(in_quotes(output) + " is the video itself");
  }
  std::optional<Numbering> numbering = Numbering::of(target);
  for (const std::string& image : images_of(input)) {
    if (numbering ? !numbering->names(resolved(image)) : target != resolved(image)) continue;
    throw UsageError(in_quotes(image) + " is part of the video, and the output could replace it");
  }
}

}  // namespace app
