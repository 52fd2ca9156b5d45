#include "host/journal.hpp"

#include "support/catch.hpp"

using app::grid::Phase;
using app::host::Journal;

TEST_CASE("a line stays in the statuses until one is answered") {
  Journal journal({}, [] {});
  journal.log("first");
  const auto sent = journal.status();
  journal.log("second");
  CHECK(journal.status().log == std::vector<std::string>{"first", "second"});
  journal.delivered(sent);
  CHECK(journal.status().log == std::vector<std::string>{"second"});
  CHECK(journal.status().lines_before == 1);
}

TEST_CASE("a flood of lines is bounded, and the end comes after the last") {
  const std::size_t length = GENERATE(0, 100, 10'000);
  constexpr std::size_t count = 30'000;
  Journal journal({}, [] {});
  journal.enter(Phase::running);
  const std::string line(length, '\1');
  for (std::size_t index = 0; index < count; ++index) journal.log(line);
  journal.enter(Phase::ended);

  app::grid::RunStatus status;
  do {
    status = journal.status();
    REQUIRE(status.phase >= Phase::running);
    REQUIRE(status.log.size() <= app::grid::most_log_lines_in_a_status);
    REQUIRE(app::grid::to_text(status).size() < app::grid::largest_body / 2);
    journal.delivered(status);
  } while (status.phase != Phase::ended);
  const std::size_t kept = status.lines_before + status.log.size() - 1;
  CHECK_THAT(status.log.back(), test::contains(std::to_string(count - kept) + " lines"));
}
