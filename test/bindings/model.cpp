#include <granule/measure/report.hpp>

#include "bindings/status.hpp"
#include "files/folder.hpp"

namespace {

using Kernel = std::function<int(granule_agent*, std::span<const int>, int*)>;

int run(std::vector<int>& items, Kernel kernel, const granule_run_options* options = nullptr,
        granule_report* report = nullptr) {
  auto call = [](granule_agent* agent, const void* block, size_t count, void* results, void* body) {
    return (*static_cast<Kernel*>(body))(agent, {static_cast<const int*>(block), count},
                                         static_cast<int*>(results));
  };
  return granule_run(MPI_COMM_WORLD, items.data(), items.size(), sizeof(int), items.data(),
                     sizeof(int), call, &kernel, options, report);
}

struct Halving {
  int map(const granule_map_options* options) {
    calls = 0;
    return granule_map(MPI_COMM_WORLD, items.data(), items.size(), sizeof(int), halves.data(),
                       sizeof(double), halve, this, options, nullptr);
  }

  static int halve(const void* item, void* result, void* context) {
    auto& self = *static_cast<Halving*>(context);
    ++self.calls;
    int number = *static_cast<const int*>(item);
    *static_cast<double*>(result) = number / 2.0;
    return number == self.bad_item ? granule_fail("unlucky") : 0;
  }

  std::vector<int> items = test::numbers(0);
  std::vector<double> halves = std::vector(items.size(), -1.0);
  int bad_item = -1;
  int calls = 0;
  std::string failures;
  size_t done = 0;
};

}  // namespace

TEST_CASE("A C kernel gets its block, and the host the results in order") {
  granule_run_options options{.dedicated_host = GENERATE(0, 1) != 0 && test::ranks() > 1,
                              .unit = 2};
  int count = GENERATE(0, 4, 40'000);
  std::vector<int> items = test::numbers(0, test::rank() == 0 ? count : 0);
  std::vector<int> expected = items;
  for (int& item : expected) item = -(item ^ 1);
  granule_report report;

  auto swap_pairs = [](granule_agent* agent, std::span<const int> block, int* results) {
    CHECK((block.empty() || block[0] == static_cast<int>(granule_agent_offset(agent))));
    for (std::size_t i = 0; i < block.size(); ++i) results[i] = -block[i ^ 1];
    return 0;
  };
  CHECK(run(items, swap_pairs, &options, &report) == 0);

  CHECK(items == expected);
  CHECK(report.ranks == test::ranks());
  CHECK(report.agents == test::ranks() - options.dedicated_host);
  CHECK(report.efficiency == Approx(report.macro * report.micro));
  CHECK(granule::report_from_json(report.json).all_time == report.all_time);
  CHECK_THAT(report.text, test::contains("efficiency"));
  granule_report_free(&report);
}

TEST_CASE("C agents talk to each other") {
  std::vector<int> items = test::numbers(0, 100);
  auto talk = [](granule_agent* agent, std::span<const int> /*block*/, int* /*results*/) {
    int index = granule_agent_index(agent);
    int count = granule_agent_count(agent);
    int heard = -1;
    granule_shift(agent, granule_agent_next(agent), &index, sizeof index,
                  granule_agent_previous(agent), &heard, sizeof heard);
    CHECK(heard == index - 1);

    std::vector<int> large = test::numbers(index);
    granule_send(agent, (index + 1) % count, large.data(), large.size() * sizeof(int));
    granule_receive(agent, (index + count - 1) % count, large.data(), large.size() * sizeof(int));
    CHECK((large == test::numbers((index + count - 1) % count)));

    heard = index;
    granule_broadcast(agent, &heard, sizeof heard, count - 1);
    CHECK(heard == count - 1);
    std::array sums{1.0, 1.0 * index};
    granule_all_reduce(agent, sums.data(), 2, MPI_DOUBLE, MPI_SUM);
    CHECK(sums == std::array{1.0 * count, count * (count - 1) / 2.0});

    std::vector<int> all(count);
    granule_all_gather(agent, &index, sizeof index, all.data());
    CHECK(all == test::numbers(0, count));
    granule_all_to_all(agent, all.data(), sizeof(int), all.data());
    CHECK(all == std::vector(count, index));

    heard = -index;
    granule_sort(granule_agent_comm(agent), &heard, 1, MPI_INT, GRANULE_ASCENDING);
    CHECK(heard == index + 1 - count);
    return granule_barrier(agent);
  };
  CHECK(run(items, talk) == 0);
}

TEST_CASE("A C kernel's failure reaches every rank") {
  std::vector<int> items(10);
  int last = test::ranks() - 1;
  auto failing = [&](const std::function<int(granule_agent*)>& fault) {
    return run(items, [&](granule_agent* agent, std::span<const int> /*block*/, int* /*results*/) {
      return test::rank() == last ? fault(agent) : granule_barrier(agent);
    });
  };
  test::check_refused(failing([](granule_agent*) { return granule_fail("no convergence"); }), last,
                      "no convergence", GRANULE_ERROR_CALLBACK);
  auto misfit = [](granule_agent* agent) {
    double value = 1;
    granule_all_reduce(agent, &value, 1, MPI_DOUBLE, MPI_BAND);
    return granule_fail("a message that must not outlive this run");
  };
  test::check_refused(failing(misfit), last, "`operation` is not defined for values of this type");
  test::check_refused(failing([](granule_agent*) { return 7; }), last, "the callback returned 7",
                      GRANULE_ERROR_CALLBACK);
  // Ignoring a code does not save the run.
  test::check_refused(failing([](granule_agent* agent) { return granule_stop(agent, "x"), 0; }),
                      last, "region 'x' was not started");
  auto idle = [](granule_agent*, const void*, size_t, void*, void*) { return 0; };
  test::check_refused(
      granule_run(MPI_COMM_WORLD, nullptr, 1, 4, items.data(), 4, idle, nullptr, nullptr, nullptr),
      0, "`items` is null");
}

TEST_CASE("C agents must agree on what they reduce") {
  if (test::ranks() == 1) return;
  std::vector<int> items(10);
  auto reduce = [&](size_t count, MPI_Datatype type, MPI_Op operation) {
    return run(items, [&](granule_agent* agent, std::span<const int> /*block*/, int* /*results*/) {
      std::array values{1, 1};
      return test::rank() == 0 ? granule_all_reduce(agent, values.data(), count, type, operation)
                               : granule_all_reduce(agent, values.data(), 2, MPI_INT, MPI_SUM);
    });
  };
  CHECK(reduce(2, MPI_INT32_T, MPI_SUM) == 0);
  CHECK(reduce(2, MPI_FLOAT, MPI_SUM) != 0);
  CHECK_THAT(granule_error_message(), test::contains("2 reals of 4 bytes, and another 2 integers"));
  CHECK(reduce(1, MPI_INT64_T, MPI_SUM) != 0);
  CHECK(reduce(2, MPI_INT, MPI_MAX) != 0);
  CHECK_THAT(granule_error_message(), test::contains("different operations"));
}

TEST_CASE("C agents reduce logicals, and leave the gaps of a type alone") {
  std::vector<int> items(10);
  auto reduce = [](granule_agent* agent, std::span<const int> /*block*/, int* /*results*/) {
    std::array truths{true, test::rank() > 0};
    granule_all_reduce(agent, truths.data(), 2, MPI_C_BOOL, MPI_LAND);
    CHECK(truths == std::array{true, false});

    struct {
      double value = test::rank();
      int place = test::rank();
      int in_the_gap = test::rank();
    } least;
    const int status = granule_all_reduce(agent, &least, 1, MPI_DOUBLE_INT, MPI_MINLOC);
    CHECK((least.value == 0 && least.place == 0 && least.in_the_gap == test::rank()));
    return status;
  };
  CHECK(run(items, reduce) == 0);
}

TEST_CASE("A C meter times regions and interaction") {
  granule_meter* meter = nullptr;
  REQUIRE(granule_meter_create(MPI_COMM_WORLD, &meter) == 0);
  granule_agent* agent = granule_meter_agent(meter);
  for (int step = 0; step < 2; ++step) {
    granule_start(agent, "step");
    granule_start_interaction(agent);
    granule::platform::sleep_for(0.002);
    granule_stop_interaction(agent);
    CHECK(granule_stop(agent, "step") == 0);
  }
  granule_start(agent, "left open");
  granule_report report;
  CHECK(granule_meter_report(meter, &report) == 0);
  CHECK(report.interaction_time > 0.0039);
  if (test::rank() == 0)
    CHECK(granule::report_from_json(report.json).rows[0].regions[0].calls == 2);
  granule_report_free(&report);

  int last = test::ranks() - 1;
  MPI_Barrier(MPI_COMM_WORLD);
  test::check_refused(
      test::rank() == last ? granule_stop_interaction(agent) : granule_meter_report(meter, &report),
      last, "interaction was not started");
  granule_meter_free(meter);
}

TEST_CASE("A C map names the item that failed, and resumes from its journal") {
  test::Folder folder;
  std::string journal = folder / "journal";
  granule_map_options options{.journal = journal.c_str()};
  Halving job{.bad_item = 13};
  CHECK(job.map(&options) == GRANULE_ERROR_CALLBACK);
  CHECK(granule_error_item() == 13);
  CHECK(granule_error_message() == std::string("item 13: unlucky"));

  job.bad_item = -1;
  CHECK(job.map(&options) == 0);
  std::ranges::fill(job.halves, -1);
  CHECK(job.map(&options) == 0);
  CHECK(job.calls == 0);
  auto twice = [](double half) { return 2 * half; };
  CHECK(std::ranges::equal(job.halves, job.items, {}, twice) == (test::rank() == 0));

  options.journal = folder.path().c_str();
  test::check_refused(job.map(&options), 0, "Is a directory", GRANULE_ERROR_SYSTEM);
}

TEST_CASE("A C map keeps going, and tells of failures and progress") {
  Halving job{.bad_item = 13};
  granule_map_options options{.keep_going = 1};
  options.on_failure = [](size_t index, const char* message, void* context) {
    static_cast<Halving*>(context)->failures += fmt::format("{} {}", index, message);
  };
  options.progress = [](size_t done, size_t /*total*/, void* context) {
    static_cast<Halving*>(context)->done = done;
  };
  CHECK(job.map(&options) == 0);
  if (test::rank() != 0) return;
  CHECK(job.failures == "13 unlucky");
  CHECK(job.done == job.items.size());
  CHECK(job.halves[13] == 0);
  CHECK(job.halves[14] == 7);
}
