// Tests how the engine finds and divides its means.
#include <granule/lines/budget.hpp>
#include <granule/lines/threads.hpp>
#include <map>
#include <mutex>
#include <numeric>

#include "common/command.hpp"
#include "lines/trials.hpp"
#include "sort/arguments.hpp"
#include "support/catch.hpp"

namespace {

using granule::lines::Budget;
using granule::lines::Machine;

constexpr std::size_t mebibyte = 1 << 20;

Machine machine_with(const std::vector<std::pair<std::filesystem::path, std::string>>& files) {
  test::Folder root;
  for (const auto& [path, text] : files) {
    std::filesystem::create_directories(root / path.parent_path());
    root.write(path, text);
  }
  root.write("proc/meminfo", "MemTotal: 900000 kB\nMemAvailable:   819200 kB\n");
  return Machine(root.path());
}

}  // namespace

TEST_CASE("Without a control group, the machine's free memory counts") {
  CHECK(machine_with({{"proc/self/cgroup", "0::/\n"}}).free_memory == 800 * mebibyte);
}

TEST_CASE("The tightest control group around us limits memory and cores") {
  Machine second_version = machine_with({
      {"proc/self/cgroup", "0::/job/step\n"},
      {"sys/fs/cgroup/job/step/memory.max", "max\n"},
      {"sys/fs/cgroup/job/step/cpu.max", "max 100000\n"},
      {"sys/fs/cgroup/job/memory.max", "104857600\n"},
      {"sys/fs/cgroup/job/memory.current", "52428800\n"},
      {"sys/fs/cgroup/job/memory.stat", "anon 5\ninactive_file 10485760\nactive_file 0\n"},
      {"sys/fs/cgroup/job/cpu.max", "50000 100000\n"},
  });
  CHECK(second_version.free_memory == 60 * mebibyte);
  CHECK(second_version.cores == 1);

  Machine first_version = machine_with({
      {"proc/self/cgroup", "4:memory:/box\n2:cpu,cpuacct:/box\n"},
      {"sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n"},
      {"sys/fs/cgroup/memory/box/memory.limit_in_bytes", "209715200\n"},
      {"sys/fs/cgroup/cpu/box/cpu.cfs_quota_us", "100000\n"},
      {"sys/fs/cgroup/cpu/box/cpu.cfs_period_us", "100000\n"},
  });
  CHECK(first_version.free_memory == 200 * mebibyte);
  CHECK(first_version.cores == 1);
}

TEST_CASE("The ranks of a machine share its memory and cores") {
  Machine machine = machine_with({{"proc/self/cgroup", ""}});
  machine.cores = machine.own_cores = 8;
  Budget alone({}, machine, 1);
  Budget one_of_four({}, machine, 4);
  CHECK(alone.threads == 8);
  CHECK(one_of_four.threads == 2);
  CHECK(alone.storage == Budget({.memory = 400 * mebibyte}, machine, 1).storage);
  CHECK(one_of_four.storage == Budget({.memory = 100 * mebibyte}, machine, 4).storage);
  CHECK(Budget({.threads = 3}, machine, 4).threads == 3);
}

TEST_CASE("Sizes are read as GNU sort reads them") {
  CHECK(app::parse_size("3") == 3 << 10);
  CHECK(app::parse_size("3b") == 3);
  CHECK(app::parse_size("64m") == 64 * mebibyte);
  CHECK(app::parse_size("2T") == std::size_t{2} << 40);
  CHECK(app::parse_size("50%") == granule::lines::physical_memory() / 100 * 50);
  for (const char* text : {"", "-1", "1.5M", "1KB", "1p", "1Z", "17E", "99999999999999999999b"}) {
    CAPTURE(text);
    CHECK_THROWS_AS(app::parse_size(text), app::UsageError);
  }
}

TEST_CASE("Tasks are delivered in order, and a failure ends them all") {
  std::vector<std::size_t> delivered;
  auto run_until = [&](std::size_t failing) {
    delivered.clear();
    granule::lines::for_each_task_in_order(
        2000, 7, 9, [](std::size_t, std::size_t) {},
        [&](std::size_t task) {
          if (task == failing) throw std::runtime_error("disk full");
          delivered.push_back(task);
        });
  };
  std::vector<std::size_t> all(2000);
  std::iota(all.begin(), all.end(), 0);
  run_until(all.size());
  CHECK(delivered == all);
  CHECK_THROWS_WITH(run_until(700), "disk full");
  CHECK(delivered.size() == 700);
}

TEST_CASE("Many threads give the same result, and progress reaches the total") {
  test::Folder folder;
  std::string text;
  for (int line = 0; line < 400000; ++line) {
    text += std::to_string(line * 7919LL % 1000) + " " + std::to_string(line) + "\n";
  }
  test::Words arguments{"-sn", "--parallel=9", "-S48M", folder.write("input", text)};
  granule::lines::Job job = test::job_for(arguments);
  std::mutex mutex;
  std::map<std::string_view, std::uint64_t> finished;
  job.progress = [&](std::string_view stage, std::uint64_t done, std::uint64_t total) {
    std::scoped_lock lock(mutex);
    if (done == total) finished[stage] = total;
  };
  CHECK(test::difference(test::output_of(job), test::gnu_sort(arguments).output) == "none");
  CHECK(finished["partitioning"] == text.size());
  CHECK(finished["sorting"] == text.size());
}

TEST_CASE("An input that shrinks while it is sorted is an error") {
  test::Folder folder;
  std::string path = folder.write("input", std::string(2 * mebibyte, '\n'));
  granule::lines::Job job = test::job_for({"--parallel=1", path});
  job.progress = [&](std::string_view /*stage*/, std::uint64_t done, std::uint64_t /*total*/) {
    if (done > 0) std::filesystem::resize_file(path, 10);
  };
  CHECK_THROWS_WITH(test::output_of(job), test::contains("input' changed while"));
}
