#pragma once

#include <granule/model.hpp>

#include "support/compare.hpp"

namespace bench {

/// What a program sends when it is not sending numbers.
struct Record {
  std::int64_t id = 0;
  std::string name;
  std::vector<double> values;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & id & name & values;
  }
  bool operator==(const Record&) const = default;
};

std::vector<Record> make_records(int count, unsigned mean_values);

inline void expect(bool right) {
  if (!right) throw std::logic_error("a contender's result is wrong");
}

/// Calls `step(index)` `count` times.
template <class Step>
std::function<void()> repeated(int count, Step step) {
  return [=] {
    for (int index = 0; index < count; ++index) step(index);
  };
}

void add_collective_cases();
void add_transfer_cases();
void add_overhead_cases();

}  // namespace bench
