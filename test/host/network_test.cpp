#include "host/network.hpp"

#include "host/mpi_job.hpp"
#include "support/catch.hpp"

using namespace app::host;

TEST_CASE("MPI uses a public address only if the owner allows it") {
  for (const char* address : {"127.0.0.1", "10.1.2.3", "192.168.0.9", "100.64.0.1"})
    CHECK(objection_to_address(address, false).empty());
  CHECK_THAT(objection_to_address("8.8.8.8", false), test::contains("--allow-public"));
  CHECK(objection_to_address("8.8.8.8", true).empty());
}

TEST_CASE("MPI needs one IPv4 address") {
  using namespace std::string_literals;
  for (const std::string& text :
       {""s, "0.0.0.0"s, "fd00::1"s, "ada"s, "10.0.0.1\nada"s, "10.0.0.1\0ada"s}) {
    CHECK_THAT(objection_to_address(text, true), test::contains("one IPv4 address"));
  }
}

TEST_CASE("a run's other hosts are held to the same rules") {
  CHECK(objection_to_peers("10.0.0.1", {{"ada", "192.168.0.2"}}, false).empty());
  CHECK(objection_to_peers("127.0.0.1", {{"ada", "127.0.0.1"}}, false).empty());
  CHECK(objection_to_peers("10.0.0.1", {{"ada", "8.8.8.8"}}, true).empty());
  CHECK_THAT(objection_to_peers("10.0.0.1", {{"ada", "8.8.8.8"}}, false), test::contains("ada"));
}

TEST_CASE("a run cannot point MPI at the lender's local services") {
  for (const char* local : {"127.0.0.1", "169.254.0.7"}) {
    CHECK_THAT(objection_to_peers("10.0.0.1", {{"ada", local}}, true), test::contains("ada"));
    CHECK_THAT(objection_to_peers(local, {{"ada", "10.0.0.1"}}, true), test::contains("ada"));
  }
}

TEST_CASE("downloads reach only the private networks that the grid is on") {
  const auto reach = [](const char* local, const char* manager, const char* chosen) {
    return kept_to_the_grid({}, local, manager, chosen).permit("192.168.1.1", 80, "192.168.1.5");
  };
  CHECK(reach("192.168.1.5", "192.168.7.2", ""));
  CHECK(reach("127.0.0.1", "127.0.0.1", ""));
  CHECK(reach("10.44.0.1", "10.44.0.1", ""));
  CHECK_FALSE(reach("10.44.0.2", "10.44.0.1", ""));
  CHECK_FALSE(reach("192.168.1.5", "203.0.113.7", ""));
  CHECK(reach("192.168.1.5", "203.0.113.7", "192.168.1.5"));

  auto rules = kept_to_the_grid({{"192.168.1.1:80"}}, "10.44.0.2", "10.44.0.1", "");
  CHECK(rules.permit("192.168.1.1", 80, "192.168.1.5"));
  CHECK(rules.permit("203.0.113.7", 80, "192.168.1.5"));
  CHECK_FALSE(rules.permit("192.168.1.2", 80, ""));
}

TEST_CASE("orted gets two numbers from a ticket, and nothing else") {
  app::grid::RunOrder order{.rank = 1, .hosts = {{"a;b", "10.0.0.1"}, {"$c", "10.0.0.2"}}};
  Contents contents;
  CHECK(ticket_in("[rank0:00002] a warning").is_null());
  order.ticket = ticket_in("4294901760.0;tcp://10.0.0.1,10.0.0.9:4567");
  add_mpi_job(contents, order);
  CHECK(std::ranges::count(contents.command, "4294901760.0;tcp://10.0.0.1:4567") == 1);
  CHECK(std::ranges::count(contents.command, "rank0,rank1@0,1") == 1);

  for (const char* ticket : {R"("orted")", R"({"job": 1})", R"({"job": "1 -x", "port": 1})",
                             R"({"job": 1, "port": 65536})", R"({"job": -1, "port": 1})"}) {
    order.ticket = app::grid::parse_json(ticket);
    CHECK_THROWS_WITH(add_mpi_job(contents, order), test::contains("ticket"));
  }
}
