#pragma once

// The stages of two authors use the same names, with other meanings. See second_author.hpp.

#include <granule/plugin.hpp>

struct Item {
  std::int64_t number;
};

inline std::int64_t author() {
  static std::int64_t number = 1;
  return number;
}
