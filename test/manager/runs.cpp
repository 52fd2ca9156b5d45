#include <future>

#include "manager/fixture.hpp"

namespace test {

using app::grid::Fault;
using app::grid::Step;

TEST_CASE_METHOD(Grid, "a run starts only when every host has its code and its connections") {
  join({"a", "b"});
  auto id = submit(route({"count@a", "save@b"}));
  std::set<std::int64_t> versions;
  auto has_new_orders = [&] {
    return versions.insert(manager->runs.version_for(manager->hosts.at("b"))).second;
  };
  CHECK(has_new_orders());
  reach(Phase::ready, {"a"});
  CHECK(order("a")->step == Step::prepare);
  CHECK_FALSE(has_new_orders());
  reach(Phase::ready, {"b"});
  CHECK(order("a")->step == Step::launch);
  CHECK(has_new_orders());

  statuses["a"].run->ticket = "admit one";
  beat("a");
  CHECK(order("b")->ticket == "admit one");
  CHECK(has_new_orders());
  reach(Phase::running, {"b"});
  CHECK(state_of(id) == "connecting");
  reach(Phase::running, {"a"});
  CHECK(state_of(id) == "running");

  reach(Phase::ended, {"a"});
  CHECK(state_of(id) == "running");
  reach(Phase::ended, {"b"});
  CHECK(state_of(id) == "done");
  CHECK(summary(id)["has_report"] == true);
  CHECK(has_new_orders());
  CHECK_FALSE(order("a"));
}

TEST_CASE_METHOD(Grid, "runs on disjoint hosts go side by side, and others wait their turn") {
  join({"a", "b", "c"});
  auto first = start(route({"count@a", "save@a"}), {"a"});
  auto waiting = submit(route({"count@a", "save@b"}));
  auto beside = start(route({"count", "save"}), {"c"});
  auto last = submit(route({"count", "save"}));
  CHECK(state_of(first) == "running");
  CHECK(state_of(beside) == "running");
  CHECK(message_of(waiting) == "waiting for the host 'a'");
  CHECK(message_of(last) == "waiting for an idle host");

  reach(Phase::ended, {"a"});
  CHECK(state_of(waiting) == "preparing");
  manager->runs.stop(last, false, now);
  CHECK(state_of(last) == "stopped");
}

TEST_CASE_METHOD(Grid, "a run stops gracefully, or by force") {
  join({"a"});
  auto id = start(route({"count", "save"}), {"a"});
  manager->runs.stop(id, false, now);
  pass(30s, {"a"});
  CHECK(order("a")->step == Step::stop);
  CHECK(state_of(id) == "stopping");
  bool by_force = GENERATE(false, true);
  if (by_force) {
    manager->runs.stop(id, true, now);
    CHECK_FALSE(order("a"));
    CHECK(state_of(id) == "stopping");
    pass(250ms, {"a"});
  } else {
    reach(Phase::ended, {"a"});
  }
  CHECK(state_of(id) == "stopped");
  CHECK(summary(id)["has_report"] == !by_force);
}

TEST_CASE_METHOD(Grid, "the host at fault is named, though another complains first") {
  join({"a", "b", "c"});
  Json pipeline = route({"count@a", "twice@b", "save@c"});
  auto id = start(pipeline, {"a", "b", "c"});
  auto fail = [&](const std::string& name, Fault fault, const char* message) {
    statuses[name].run = {id, 1, Phase::failed, fault, message};
    beat(name);
  };
  fail("a", Fault::unknown, "the job fell apart");
  std::string expected;
  SECTION("it has died") {
    pass(12s, {"a", "c"});
    expected = "the host 'b' has died or is cut off";
  }
  SECTION("it has restarted") {
    statuses["b"].instance = "second";
    expected = "the host 'b' was restarted";
  }
  SECTION("it is leaving") {
    statuses["b"].leaving = true;
    expected = "the host 'b' has shut down";
  }
  SECTION("its stage has crashed") {
    pass(1s, {"a", "b", "c"});
    fail("b", Fault::pipeline, "twice crashed");
    expected = "on the host 'b': twice crashed";
  }
  SECTION("or nobody knows") {
    pass(3s, {"a", "b", "c"});
    expected = "on the host 'a': the job fell apart";
  }
  pass(1s, {"a", "b", "c"});
  CHECK(state_of(id) == "failed");
  CHECK_THAT(message_of(id), contains(expected));
}

TEST_CASE_METHOD(Grid, "hosts that cannot connect fail the run") {
  join({"a", "b"});
  auto id = submit(route({"count", "save"}));
  reach(Phase::ready, {"a", "b"});
  pass(62s, {"a", "b"});
  CHECK(state_of(id) == "failed");
  CHECK_THAT(message_of(id), contains("'b' (10.0.0.2)"));
}

TEST_CASE_METHOD(Grid,
                 "with retries a run starts again on the remaining hosts, so often and no more") {
  join({"a", "b", "c"});
  Json pipeline = route({"count@a", "twice@b", "save@c"});
  pipeline["retries"] = 1;
  auto id = start(pipeline, {"a", "b", "c"});
  pass(12s, {"b", "c"});
  CHECK(summary(id)["attempt"] == 2);
  CHECK(summary(id)["placement"] == Json{"b", "b", "c"});
  CHECK(manager->hosts.at("a").view()["state"] == "offline");
  pass(12s, {"c"});
  CHECK(state_of(id) == "failed");
  CHECK(manager->hosts.at("c").view()["state"] == "idle");
}

TEST_CASE_METHOD(Grid, "the queue outlasts a break in the network, but does not wait for ever") {
  join({"a", "b"});
  Json pipeline = route({"count@a", "save@b"});
  pipeline["retries"] = 1;
  auto retried = start(pipeline, {"a", "b"});
  auto next = submit(route({"count@a", "save@b"}));
  pass(100s, {});
  CHECK(state_of(retried) == "queued");
  CHECK_THAT(message_of(next), contains("come back") && contains("'a' is offline"));
  SECTION("the hosts come back") {
    statuses["a"].run.reset();
    pass(1s, {"a", "b"});
    CHECK(state_of(retried) == "preparing");
    pass(200s, {"a", "b"});
    CHECK(message_of(next) == "waiting for the host 'b'");
  }
  SECTION("they stay away") {
    pass(40s, {});
    CHECK(state_of(retried) == "failed");
    CHECK_THAT(message_of(retried), contains("'a' has died") && contains("no host can run it"));
    CHECK(state_of(next) == "failed");
  }
}

TEST_CASE_METHOD(Grid, "a run that has not left its output file is not done") {
  join({"a"});
  Json pipeline = route({"count", "save"});
  pipeline["stages"][1]["parameters"]["file"] = "frame%d.png";
  auto id = start(pipeline, {"a"});
  reach(Phase::ended, {"a"});
  CHECK(state_of(id) == "failed");
  CHECK_THAT(message_of(id), contains("no stage has written 'frame%d.png'"));
}

TEST_CASE_METHOD(Grid, "numbered files are taken, up to a limit") {
  join({"a"});
  Json pipeline = route({"count", "save"});
  pipeline["stages"][1]["parameters"]["file"] = "%d";
  auto id = start(pipeline, {"a"});
  for (std::size_t number = 1; number <= app::grid::most_output_files; ++number)
    manager->runs.admit_file(id, std::to_string(number));
  CHECK_NOTHROW(manager->runs.admit_file(id, "1"));
  CHECK_THROWS_WITH(manager->runs.admit_file(id, "0"), contains("more than 100000"));
  CHECK_THROWS_WITH(manager->runs.admit_file(id, "x"), contains("no output 'x'"));
}

TEST_CASE_METHOD(Grid, "a host that has done its part may restart while another sends its files") {
  join({"a", "b"});
  auto id = start(route({"count@a", "save@b"}), {"a", "b"});
  reach(Phase::ended, {"a"});
  statuses["a"].instance = "second";
  statuses["a"].run = {id, 1, Phase::failed, Fault::host, "its daemon was restarted"};
  pass(1s, {"a", "b"});
  CHECK(state_of(id) == "running");
  reach(Phase::ended, {"b"});
  CHECK(state_of(id) == "done");
}

TEST_CASE_METHOD(Grid, "a run, its log and the queue go on after the manager restarts") {
  join({"a", "b"});
  auto id = start(route({"count@a", "save@b"}), {"a", "b"});
  auto next = submit(route({"count@a", "save@b"}));
  statuses["b"].run->log = {"one", "two"};
  beat("b");
  restart();
  pass(2s, {});
  CHECK(state_of(id) == "running");
  CHECK(state_of(next) == "queued");

  statuses["b"].run->log = {"two", "three"};
  statuses["b"].run->lines_before = 1;
  pass(1s, {"a", "b"});
  Json lines = Json::array();
  for (const Json& line : manager->archive.read_log(id, 0)) {
    if (line["host"] == "b") lines.push_back(line["text"]);
  }
  CHECK(lines == Json{"one", "two", "three"});
  reach(Phase::ended, {"a", "b"});
  CHECK(state_of(id) == "done");
  CHECK(state_of(next) == "preparing");
}

TEST_CASE_METHOD(Grid, "a file arrives in pieces, which may be repeated") {
  Archive& archive = manager->archive;
  archive.add_piece(1, "out", 0, 6, "abc");
  archive.add_piece(1, "out", 0, 6, "abc");
  CHECK_THROWS(archive.add_piece(1, "out", 4, 6, "ef"));
  CHECK_THROWS(archive.add_piece(1, "out", 3, 6, "defg"));
  CHECK_THROWS_WITH(archive.add_piece(1, "huge", 0, INT64_MAX, "a"), contains("no room"));
  CHECK_FALSE(exists(archive.output(1, "out")));
  archive.add_piece(1, "out", 3, 6, "def");
  archive.add_piece(1, "out", 3, 6, "def");
  CHECK(contents(archive.output(1, "out")) == "abcdef");
}

TEST_CASE_METHOD(Grid, "the last piece may be repeated while it is still being written") {
  const std::string piece(1 << 20, 'x');
  for (int id = 1; id <= 20; ++id) {
    auto send = [&] { manager->archive.add_piece(id, "out", 0, piece.size(), piece); };
    auto first = std::async(std::launch::async, send);
    CHECK_NOTHROW(send());
    CHECK_NOTHROW(first.get());
    CHECK(file_size(manager->archive.output(id, "out")) == piece.size());
  }
}

TEST_CASE_METHOD(Grid, "live figures follow the last seconds, and name the bottleneck") {
  REQUIRE(problems_of(route({"count", "twice", "save"})).empty());
  Live live;
  // For ten seconds the map does 10 items a second on rank 1; then 30, on ranks 1 and 2.
  for (int second = 1; second <= 20; ++second) {
    auto time = static_cast<double>(second);
    std::uint64_t late = std::max(second - 10, 0);
    std::uint64_t all = 10 * second + 20 * late;
    live.add(0, {time, {{all, all, 1000 * all, time / 4, 3 * time / 4, 1}, {}, {.items = all}}});
    live.add(1, {time, {{}, {.items = 10U * second, .busy = time}, {}}});
    live.add(2, {time,
                 {{}, {.items = 20 * late, .busy = std::max(time - 10, 0.0)}, {}},
                 {{10, 1, -1, 2, "heavy"}}});
  }
  Json recent = live.view(last_read, {"a", "b", "c"}, false);
  CHECK(recent["stages"][1]["rate"] == 30);
  CHECK(recent["stages"][1]["items"] == 400);
  CHECK(recent["stages"][1]["hosts"].size() == 2);
  CHECK(recent["stages"][0]["blocked"] == 0.75);
  CHECK(recent["links"][0] == Json{{"rate", 30}, {"bytes_per_second", 30'000}, {"fill", 1}});
  CHECK(recent["bottleneck"] == 1);
  CHECK(recent["moves"] ==
        Json::parse(R"([{"time": 10, "stage": 1, "from": "", "to": "c", "reason": "heavy"}])"));
  CHECK(live.view(last_read, {"a", "b", "c"}, true)["stages"][1]["rate"] == 20);
}

}  // namespace test
