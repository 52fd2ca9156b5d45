#include "model/cases.hpp"

void bench::add_cases() {
  add_transfer_cases();
  add_overhead_cases();
}
