// Compares both sorts across ranks with the installed GNU sort.
#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "lines/trials.hpp"
#include "support/world.hpp"

namespace {

namespace lines = granule::lines;
using granule::files::File;
using test::Trial;

bool is_host() { return test::rank() == 0; }

/// Both algorithms, with each kind of host, in turn.
lines::Spread spread_number(unsigned number) {
  return {.algorithm = number % 2 == 0 ? lines::Algorithm::sample : lines::Algorithm::odd_even,
          .dedicated_host = number % 3 == 0 && test::ranks() > 1};
}

void compare_sorts(const Trial& trial, unsigned number, std::size_t memory) {
  INFO(fmt::format("sort {}, number {}, memory {}", fmt::join(trial.options, " "), number, memory));
  test::Folder folder;
  test::Words arguments = is_host() ? trial.write_in(folder) : trial.options;
  lines::Job job = test::job_for(arguments);
  job.memory = memory;
  File output = File::open(folder / "output", O_WRONLY | O_CREAT);
  lines::sort_across(MPI_COMM_WORLD, job, {&output, number % 5 < 3}, spread_number(number));
  std::string expected = is_host() ? test::gnu_sort(arguments).output : "";
  CHECK(test::difference(test::contents(folder / "output"), expected) == "none");
}

}  // namespace

TEST_CASE("Random options sort random lines as GNU sort does") {
  const unsigned first = 100 * test::ranks();
  for (unsigned seed = first; seed < first + 70; ++seed) {
    bool large = seed % 11 == 0;
    std::size_t little = large ? 1 << 20 : 32 << 10;
    compare_sorts(test::random_trial(seed, large ? 30000 : 300), seed, seed % 7 < 5 ? little : 0);
  }
}

TEST_CASE("Shares of very different numbers of lines, or of none") {
  std::string falling;
  for (int line = 600; line > 0; --line) {
    falling += fmt::format("{:04}{}\n", line, std::string(line > 590 || line < 4 ? 90000 : 0, '.'));
  }
  std::string equal_keys;
  for (int line = 0; line < 40000; ++line) equal_keys += fmt::format("key {}\n", line * 31 % 977);
  const std::vector<Trial> trials{
      {{}, {""}},
      {{}, {"b\na"}},
      {{}, {falling}},
      {{"-ru"}, {falling, falling}},
      {{"-sk1,1"}, {equal_keys}},
      {{"-uk1,1"}, {equal_keys}},
      {{}, {std::string(1 << 20, 'y') + "\n" + std::string(1 << 20, 'x')}},
  };
  for (const Trial& trial : trials) {
    for (unsigned number = 0; number < 4; ++number) compare_sorts(trial, number, 256 << 10);
  }
}

TEST_CASE("A failure on one rank reaches all, and the next sort works") {
  test::Folder folder;
  File output = File::open(folder / "output", O_WRONLY | O_CREAT);
  for (unsigned number = 0; number < 4; ++number) {
    lines::Job job{.inputs = {folder / "missing"}, .memory = 64 << 10};
    auto sort = [&] { lines::sort_across(MPI_COMM_WORLD, job, {&output}, spread_number(number)); };
    CHECK_THROWS_WITH(sort(), test::contains("missing': No such file"));

    job.inputs = {folder.write("input", std::string(1 << 20, '\n'))};
    if (test::rank() == test::ranks() - 1) {
      job.temporary_folders = {folder / "nowhere"};
    }
    CHECK_THROWS_WITH(sort(), test::contains("nowhere': No such file"));
  }
  compare_sorts({{}, {"b\na\n"}}, 0, 0);
}
