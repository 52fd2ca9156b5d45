#include <boost/crc.hpp>
#include <granule/model/map/checksum.hpp>
#include <random>

#include "files/folder.hpp"
#include "map/items.hpp"

using test::Callback;
using test::Function;

namespace {

// Only the host's folder is used.
class Sweep {
 public:
  std::string path() const { return folder_ / "journal"; }
  std::string bytes() const { return test::contents(path()); }
  void set_bytes(std::string_view bytes) const {
    if (test::rank() == 0) folder_.write("journal", bytes);
  }

  /// These return how many items were run.
  int collect(std::vector<int> items) {
    Function function = counted();
    auto [results, report] = granule::map(MPI_COMM_WORLD, items, function, {.journal = path()});
    CHECK(results == test::on_host(items));
    return test::sum_over_ranks(calls_);
  }

  int stream(int count, Function make = std::identity{}) {
    delivered.clear();
    Callback note = [&](std::uint64_t /*index*/, int result) { delivered.push_back(result); };
    auto items = test::lazy(count, std::move(make));
    granule::map(MPI_COMM_WORLD, items, counted(), note, {.journal = path()});
    std::ranges::sort(delivered);
    CHECK(delivered == test::on_host(test::indices(count)));
    return test::sum_over_ranks(calls_);
  }

  int keep_going(std::vector<int> items) {
    Function function = counted();
    auto [results, report] =
        granule::map(MPI_COMM_WORLD, items, function, {.keep_going = true, .journal = path()});
    delivered.clear();
    for (const auto& result : results) delivered.push_back(result.value_or(-1));
    return test::sum_over_ranks(calls_);
  }

  /// Of the last call, even one that threw.
  int successes() const { return test::sum_over_ranks(successes_); }

  int bad_item = -1;
  std::vector<int> delivered;

 private:
  Function counted() {
    calls_ = successes_ = 0;
    return [this](int item) {
      ++calls_;
      if (item == bad_item) throw std::runtime_error("bad");
      return ++successes_, item;
    };
  }

  test::Folder folder_;
  int calls_ = 0;
  int successes_ = 0;
};

struct Padded {
  char tag;
  double number;
};

// Equal values, whose unused bytes are all `litter`.
struct Littered {
  Littered() = default;
  explicit Littered(int litter) : many(2) {
    for (Padded* padded : {&one, many.data(), &many.back()}) {
      std::memset(padded, litter, sizeof *padded);
      padded->tag = 't';
      padded->number = 2;
    }
    std::memset(static_cast<void*>(&mixed), 0, sizeof mixed);
    mixed.first = static_cast<char>(litter);
    mixed.second = litter << 8;
    mixed.first.reset();
    mixed.second.emplace<char>('c');
  }

  void serialize(auto& archive, unsigned /*version*/) { archive & one & many & mixed; }

  Padded one{};
  std::vector<Padded> many;
  std::pair<std::optional<char>, std::variant<int, char>> mixed;
};

}  // namespace

TEST_CASE("A call that failed resumes, and runs no finished item again") {
  bool is_lazy = GENERATE(false, true);
  constexpr int count = 50'000;
  Sweep sweep;
  auto run = [&] { return is_lazy ? sweep.stream(count) : sweep.collect(test::indices(count)); };
  sweep.bad_item = 30'000;
  CHECK_THROWS_AS(run(), granule::ItemError);
  int finished = sweep.successes();
  sweep.bad_item = -1;
  CHECK(run() == count - finished);
  CHECK(run() == 0);
}

TEST_CASE("A journal that is cut or damaged anywhere still gives the right results") {
  Sweep sweep;
  std::vector<int> items = test::indices(40);
  sweep.collect(items);
  const std::string whole = sweep.bytes();
  std::mt19937 random(1);
  for (int trial = 0; trial < 30; ++trial) {
    std::string bytes = whole;
    std::size_t place = trial < 4 ? 21 * trial : 64 + random() % (whole.size() - 64);
    if (test::rank() == 0) trial < 15 ? bytes.resize(place) : void(++bytes[place]);
    sweep.set_bytes(bytes);
    CHECK(sweep.collect(items) > 0);
    CHECK(sweep.collect(items) == 0);
  }
  sweep.set_bytes(whole + std::string(100, '\0'));
  CHECK(sweep.collect(items) == 0);
  CHECK(sweep.bytes() == whole);
}

TEST_CASE("A journal for other input is refused, and left as it was") {
  Sweep sweep;
  std::vector<int> items = test::indices(1000);
  sweep.bad_item = 500;
  CHECK_THROWS(sweep.collect(items));
  sweep.bad_item = -1;
  const std::string before = sweep.bytes();

  CHECK_THROWS_WITH(sweep.collect(test::indices(1001)), test::contains("1000 items, not 1001"));
  std::swap(items[998], items[999]);
  CHECK_THROWS_WITH(sweep.collect(items), test::contains("other input: the items differ"));
  CHECK_THROWS_WITH(sweep.stream(1000, [](int item) { return item + 1; }),
                    test::contains("the items differ"));
  CHECK(sweep.delivered.empty());
  CHECK_THROWS_WITH(sweep.stream(1), test::contains("more than 1 items"));
  CHECK_THROWS_WITH(
      granule::map(MPI_COMM_WORLD, items, [](int) { return 0.5F; }, {.journal = sweep.path()}),
      test::contains("results have another type"));
  CHECK(sweep.bytes() == before);
}

TEST_CASE("A journal knows its items, whatever lies in the bytes that they do not use") {
  Sweep sweep;
  int calls = 0;
  auto add_up = [&](const Littered& item) {
    ++calls;
    return item.one.number + item.many[1].tag + std::get<char>(item.mixed.second) +
           item.mixed.first.value_or(0);
  };
  for (int litter : {1, 2}) {
    std::vector<Littered> items;
    items.emplace_back(litter);
    auto [results, report] = granule::map(MPI_COMM_WORLD, items, add_up, {.journal = sweep.path()});
    CHECK(results == test::on_host(std::vector<double>{2 + 't' + 'c'}));
  }
  CHECK(test::sum_over_ranks(calls) == 1);
}

TEST_CASE("A file that cannot be a journal is refused") {
  Sweep sweep;
  std::vector<int> items = test::indices(10);
  sweep.collect(items);
  std::string bytes = sweep.bytes();
  auto [place, message] = GENERATE(table<int, const char*>(
      {{0, "is not a journal"}, {16, "has format 3"}, {40, "damaged heading"}}));
  if (test::rank() == 0) bytes[place] ^= 2;
  sweep.set_bytes(bytes);
  CHECK_THROWS_WITH(sweep.collect(items), test::contains(message));
  CHECK(sweep.bytes() == bytes);

  Function identity = std::identity{};
  CHECK_THROWS_WITH(granule::map(MPI_COMM_WORLD, items, identity, {.journal = sweep.path() + "/x"}),
                    test::contains("Not a directory"));
}

TEST_CASE("Failures stay in a journal while the sweep keeps going, and else are tried again") {
  Sweep sweep;
  std::vector<int> items = test::indices(3);
  sweep.bad_item = 1;
  CHECK(sweep.keep_going(items) == 3);
  sweep.bad_item = -1;
  CHECK(sweep.keep_going(items) == 0);
  CHECK(sweep.delivered == test::on_host(std::vector{0, -1, 2}));
  CHECK(sweep.collect(items) == 1);
  CHECK(sweep.keep_going(items) == 0);
  CHECK(sweep.delivered == test::on_host(items));
}

TEST_CASE("A journal of format 1 resumes") {
  Sweep sweep;
  sweep.set_bytes(test::contents(SAVED "/journal-1"));
  std::vector<int> items = test::indices(100);
  CHECK(sweep.keep_going(items) == 30);
  items[13] = -1;
  CHECK(sweep.delivered == test::on_host(items));
}

TEST_CASE("A journal's checksum is CRC-64/XZ at any length") {
  std::vector<int> numbers = test::numbers(1, 100);
  constexpr std::uint64_t ones = ~std::uint64_t{0};
  for (std::size_t size = 0; size < 200; ++size) {
    granule::codec::Bytes bytes = std::as_bytes(std::span(numbers)).subspan(size % 7, size);
    CHECK(granule::mapping::checksum(bytes) ==
          boost::crc<64, 0x42f0e1eba9ea3693, ones, ones, true, true>(bytes.data(), size));
  }
}
