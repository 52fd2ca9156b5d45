// Usage: sweep [JOURNAL]
//
// Finds which starting number takes longest to reach 1 under the Collatz rule. Some cases fail, and
// with a journal a job that is killed goes on where it was.

#include <granule/model.hpp>

int steps_to_one(std::int64_t number) {
  int steps = 0;
  for (; number != 1; ++steps) {
    if (number > 50'000'000'000) throw std::overflow_error("it climbs too high");
    number = number % 2 == 0 ? number / 2 : 3 * number + 1;
  }
  return steps;
}

int main(int argc, char** argv) {
  granule::Environment mpi(argc, argv);
  auto starts = std::views::iota(std::int64_t{1}, std::int64_t{1'000'000});

  auto [steps, report] = granule::map(MPI_COMM_WORLD, starts, steps_to_one,
                                      {.keep_going = true, .journal = argc > 1 ? argv[1] : ""});

  if (mpi.rank() != 0) return 0;
  for (const auto& result : steps) {
    if (!result) fmt::print("{}\n", result.error().what());
  }
  auto longest =
      std::ranges::max_element(steps, {}, [](auto& result) { return result.value_or(0); });
  fmt::print("{} takes {} steps.\n", longest - steps.begin() + 1, longest->value());
  fmt::print(stderr, "{}\n", report);
}
