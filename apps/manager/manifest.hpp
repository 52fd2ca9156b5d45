#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grid/json.hpp"

namespace app::manager {

using grid::Json;

struct Parameter {
  std::string name;
  std::string type;
  /// Null if the parameter is required.
  Json fallback;
  std::optional<double> min;
  std::optional<double> max;

  /// The value as hosts get it. Throws `std::invalid_argument` if it does not suit.
  Json checked(Json value) const;
};

/// What a stage's build says of it. docs/grid-api.md has the format.
struct Manifest {
  /// Throws `std::invalid_argument` if `json` is not a manifest.
  explicit Manifest(const Json& json);

  /// As its author wrote it.
  Json whole;
  std::string name;
  std::string kind;
  std::string input;
  std::string output;
  /// Of one item in memory, or 0 if the manifest does not say.
  std::size_t input_size = 0;
  std::size_t output_size = 0;
  bool may_end = false;
  std::vector<Parameter> parameters;
  std::string architecture;
  std::string version;
  std::string sha256;
};

/// The digest in lower case. Throws `std::invalid_argument` unless it is a SHA-256 or "".
std::string checked_digest(std::string text);

/// The URL without spaces around it. Throws `std::invalid_argument` unless hosts can download it.
std::string checked_url(std::string text);

}  // namespace app::manager
