#include <random>

#include "model/cases.hpp"

std::vector<bench::Record> bench::make_records(int count, unsigned mean_values) {
  std::mt19937 random(1);
  std::vector<Record> records(count);
  for (Record& record : records) {
    record.id = static_cast<std::int64_t>(random());
    record.name.assign(8 + random() % 33, 'n');
    record.values.assign(random() % (2 * mean_values + 1), 0.5);
  }
  return records;
}

void bench::add_cases() {
  add_transfer_cases();
  add_collective_cases();
  add_overhead_cases();
}
