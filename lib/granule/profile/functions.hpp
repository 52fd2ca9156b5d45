#pragma once

// The language of table.hpp, and that table as data.

#include <algorithm>
#include <array>
#include <cstdint>
#include <granule/profile/table.hpp>
#include <string_view>

namespace granule::profile {

/// How a function moves data. From `broadcast` on, these are the shapes of collectives.
enum class Kind : std::uint8_t {
  other,
  point_to_point,
  probe,
  start,
  completion,
  release,
  one_sided,
  file,
  broadcast,
  reduce,
  scatter,
  gather,
  all_reduce,
  all_gather,
  all_to_all,
  reduce_scatter,
  neighbour_gather,
  neighbour_to_all,
};

/// What a parameter is for. The table also has `_` for one that does not matter, and the words of
/// a `Buffer`.
enum class Role : std::uint8_t {
  to,
  from,
  root,
  comm,
  window,
  op,
  request,     ///< Made by the call.
  persistent,  ///< The same, but idle until it is started.
  message,     ///< Matched by the call.
  matched,     ///< Matched by an earlier one.
  length,      ///< Of `requests`. It is 1 if there is no such parameter.
  requests,
  flag,       ///< Whether a poll succeeded.
  completed,  ///< The length of `indices`. It is 1 if there is no such parameter.
  indices,
  status,
  statuses,
};

inline constexpr auto role_words = std::to_array<std::string_view>(
    {"to", "from", "root", "comm", "window", "op", "request", "persistent", "message", "matched",
     "length", "requests", "flag", "completed", "indices", "status", "statuses"});

/// The index of a parameter, or `absent`.
using Position = std::int8_t;
inline constexpr Position absent = -1;

/// The parameters that describe data. In the table `out`, `in` or `both` is its address, and the
/// next `count` or `counts`, and `type` or `types`, belong to it.
struct Buffer {
  Position address = absent;
  /// It is 1 if there is no such parameter.
  Position count = absent;
  Position type = absent;
  /// Whether that parameter is an array, with an element for each peer.
  bool has_counts = false;
  bool has_types = false;

  constexpr void claim(std::string_view word, Position position) {
    if (address == absent) return;
    if (word.starts_with("count") && count == absent) {
      count = position;
      has_counts = word == "counts";
    } else if (word.starts_with("type") && type == absent) {
      type = position;
      has_types = word == "types";
    }
  }
};

struct Function {
  consteval Function(std::string_view function_name, Kind function_kind, std::string_view roles)
      : name(function_name), kind(function_kind) {
    positions.fill(absent);
    for (; !roles.empty(); ++arity) {
      std::string_view word = roles.substr(0, roles.find(' '));
      roles.remove_prefix(std::min(word.size() + 1, roles.size()));
      if (word == "out" || word == "both") out.address = arity;
      if (word == "in" || word == "both") in.address = arity;
      out.claim(word, arity);
      in.claim(word, arity);
      const auto* role = std::ranges::find(role_words, word);
      if (role != role_words.end()) positions[role - role_words.begin()] = arity;
    }
  }

  constexpr Position position(Role role) const { return positions[static_cast<int>(role)]; }

  std::string_view name;
  Kind kind;
  Position arity = 0;
  Buffer out;
  Buffer in;
  std::array<Position, role_words.size()> positions{};
};

#define GRANULE_DESCRIBE(name, kind, roles) Function("MPI_" #name, Kind::kind, roles),
inline constexpr auto functions = std::to_array({GRANULE_MPI_FUNCTIONS(GRANULE_DESCRIBE)});
#undef GRANULE_DESCRIBE

/// A function's place in `functions`.
#define GRANULE_NUMBER(name, kind, roles) name,
enum class FunctionId : std::uint16_t { GRANULE_MPI_FUNCTIONS(GRANULE_NUMBER) };
#undef GRANULE_NUMBER

constexpr const Function& describe(FunctionId id) { return functions[static_cast<int>(id)]; }

}  // namespace granule::profile
