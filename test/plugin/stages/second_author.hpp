#pragma once

// The same names as in first_author.hpp.

#include <granule/plugin.hpp>

struct Item {
  std::string text;

  void serialize(auto& archive, unsigned /*version*/) { archive & text; }
};

inline std::int64_t author() {
  static std::int64_t number = 2;
  return number;
}
