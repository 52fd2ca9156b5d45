// Every rank writes to the next and reads from the one before, which on one rank is itself.

#include <granule/channel.hpp>
#include <granule/model.hpp>
#include <random>

#include "support/world.hpp"

namespace {

using granule::Receiver;
using granule::Sender;
using granule::platform::sleep_for;

/// So many numbers travel apart from their letter, on any link.
constexpr int large = 140'000;

int next() { return (test::rank() + 1) % test::ranks(); }
int previous() { return (test::rank() + test::ranks() - 1) % test::ranks(); }

void meet() {
  granule::collectively(MPI_COMM_WORLD, [](granule::Group& group) { group.barrier(); });
}

/// Runs the two on the first and the last rank, if there is more than one.
void between_ends(const std::function<void(int to)>& send, const std::function<void()>& receive) {
  int last = test::ranks() - 1;
  if (last > 0 && test::rank() == 0) send(last);
  if (last > 0 && test::rank() == last) receive();
  meet();
}

bool has_threads() {
  int level = MPI_THREAD_SINGLE;
  MPI_Query_thread(&level);
  return level == MPI_THREAD_MULTIPLE;
}

struct Sheaf {
  std::string title;
  std::vector<std::vector<int>> arrays;

  void serialize(auto& archive, unsigned /*version*/) { archive & title & arrays; }
  bool operator==(const Sheaf&) const = default;
};

Sheaf sheaf(int seed) {
  constexpr std::array sizes{0, 5, 8'191, 8'192, 15'870, 16'384, 200'000};
  std::mt19937 random(seed);
  Sheaf made{std::string(seed % 11 == 0 ? 70'000 : seed % 40, 't')};
  for (auto left = random() % 4; left > 0; --left) {
    made.arrays.push_back(test::numbers(seed, sizes.at(random() % sizes.size())));
  }
  if (seed % 13 == 0) made.arrays.resize(9'000, {seed});
  return made;
}

/// Notes where its array lay when it was last saved.
struct Watched {
  static inline const int* saved_from = nullptr;
  std::vector<int> numbers;

  void serialize(auto& archive, unsigned /*version*/) {
    saved_from = numbers.data();
    archive & numbers;
  }
};

}  // namespace

TEST_CASE("a ring of channels carries items in order, and then ends") {
  Sender<std::string> out(MPI_COMM_WORLD, next());
  Receiver<std::string> in(MPI_COMM_WORLD, previous());
  for (int number = 0; number < 100; ++number) REQUIRE(out.write(std::to_string(number)));
  out.close();
  for (int number = 0; number < 100; ++number) REQUIRE(in.read() == std::to_string(number));
  REQUIRE(!in.read());
  REQUIRE(!in.read());
  REQUIRE_THROWS_WITH(out.write("late"), test::contains("closed"));
}

TEST_CASE("a ring may close before it reads, even after a large item") {
  Sender<std::vector<int>> out(MPI_COMM_WORLD, next());
  out.write(test::numbers(test::rank(), large));
  out.close();
  REQUIRE((Receiver<std::vector<int>>(MPI_COMM_WORLD, previous()).read() ==
           test::numbers(previous(), large)));
}

TEST_CASE("a ring may keep both buffers full, since an item that was read frees its own") {
  Sender<std::vector<int>> out(MPI_COMM_WORLD, next(), {.buffers = 2});
  Receiver<std::vector<int>> in(MPI_COMM_WORLD, previous());
  int count = GENERATE(16'000, large);
  out.write(test::numbers(0, count));
  for (int step = 0; step < 5; ++step) {
    out.write(test::numbers(step + 1, count));
    REQUIRE((in.read() == test::numbers(step, count)));
  }
  out.close();
  REQUIRE((in.read() == test::numbers(5, count)));
}

TEST_CASE("many small items") {
  std::uint64_t count = has_threads() ? 2'000'000 : 3'000;
  between_ends(
      [&](int to) {
        Sender<std::uint64_t> out(MPI_COMM_WORLD, to);
        for (std::uint64_t number = 0; number < count; ++number) out.write(number);
      },
      [&] {
        Receiver<std::uint64_t> in(MPI_COMM_WORLD, 0);
        std::uint64_t in_order = 0;
        while (in.read() == in_order) ++in_order;
        REQUIRE(in_order == count);
      });
}

TEST_CASE("items of every size, moved or not, with and without shared memory") {
  for (granule::ChannelOptions options : {granule::ChannelOptions{},
                                          {.shared_memory = false},
                                          {.buffers = 9, .memory_limit = 1 << 20}}) {
    between_ends(
        [&](int to) {
          Sender<Sheaf> out(MPI_COMM_WORLD, to, options);
          for (int seed = 0; seed < 120; ++seed) {
            Sheaf item = sheaf(seed);
            seed % 3 == 0 ? out.write(std::move(item)) : out.write(item);
            item = sheaf(1);  // What was written must not change with it.
          }
        },
        [&] {
          Receiver<Sheaf> in(MPI_COMM_WORLD, 0);
          int seed = 0;
          for (Sheaf item; in.read(item); ++seed) REQUIRE((item == sheaf(seed)));
          REQUIRE(seed == 120);
        });
  }
}

TEST_CASE("items that end at the edge of a slice") {
  constexpr std::size_t slice = granule::channel::batch_capacity;
  auto text = [](std::size_t index) {
    return std::string(2 * slice - 12 + index, static_cast<char>('a' + index));
  };
  between_ends(
      [&](int to) {
        Sender<std::string> out(MPI_COMM_WORLD, to, {.shared_memory = false});
        for (std::size_t index = 0; index < 16; ++index) out.write(text(index));
      },
      [&] {
        Receiver<std::string> in(MPI_COMM_WORLD, 0);
        for (std::size_t index = 0; index < 16; ++index) REQUIRE((in.read() == text(index)));
      });
}

TEST_CASE("one large item may be changed and written again and again") {
  for (bool shared_memory : {true, false}) {
    between_ends(
        [&](int to) {
          Sender<std::vector<int>> out(MPI_COMM_WORLD, to, {.shared_memory = shared_memory});
          std::vector<int> item(large);
          for (int number = 0; number < 60; ++number) {
            item.front() = item.back() = number;
            out.write(item);
          }
        },
        [&] {
          Receiver<std::vector<int>> in(MPI_COMM_WORLD, 0);
          for (int number = 0; number < 60; ++number) {
            std::vector<int> item = in.read().value();
            REQUIRE((item.front() == number && item.back() == number));
          }
        });
  }
}

TEST_CASE("an item may have more large arrays than a letter can list") {
  Sheaf item{"", std::vector(test::ranks() == 2 ? 2'100 : 2, test::numbers(3, 8'200))};
  between_ends([&](int to) { Sender<Sheaf>(MPI_COMM_WORLD, to).write(item); },
               [&] { REQUIRE((Receiver<Sheaf>(MPI_COMM_WORLD, 0).read() == item)); });
}

TEST_CASE("a large item that is moved in is sent from where it lies") {
  Sender<Watched> out(MPI_COMM_WORLD, next());
  Watched item{test::numbers(1, large)};
  const int* address = item.numbers.data();
  out.write(std::move(item));
  REQUIRE(Watched::saved_from == address);
  REQUIRE(
      (Receiver<Watched>(MPI_COMM_WORLD, previous()).read()->numbers == test::numbers(1, large)));
}

TEST_CASE("no item waits for its batch to fill, though the writer blocks outside the channel") {
  between_ends(
      [&](int to) {
        Sender<int> out(MPI_COMM_WORLD, to);
        for (int burst : {1, 2, 50, 1}) {
          for (int number = 0; number < burst; ++number) out.write(number);
          MPI_Recv(nullptr, 0, MPI_INT, to, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        }
      },
      [&] {
        Receiver<int> in(MPI_COMM_WORLD, 0);
        for (int burst : {1, 2, 50, 1}) {
          for (int number = 0; number < burst; ++number) REQUIRE(in.read() == number);
          MPI_Send(nullptr, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
        }
      });
}

TEST_CASE("a large item arrives while its reader is busy elsewhere", "[real]") {
  if (!has_threads()) return;
  between_ends(
      [&](int to) {
        Sender<std::vector<int>> out(MPI_COMM_WORLD, to, {.shared_memory = false});
        out.write(test::numbers(5, 2'000'000));
        out.close();
        MPI_Send(nullptr, 0, MPI_INT, to, 0, MPI_COMM_WORLD);
      },
      [&] {
        Receiver<std::vector<int>> in(MPI_COMM_WORLD, 0);
        MPI_Recv(nullptr, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        REQUIRE((in.read() == test::numbers(5, 2'000'000)));
      });
}

TEST_CASE("a writer stays only a few buffers ahead of a slow reader, and learns when it leaves") {
  between_ends(
      [&](int to) {
        Sender<std::vector<int>> out(MPI_COMM_WORLD, to, {.memory_limit = 1'000'000});
        int written = 0;
        while (out.write(test::numbers(written))) ++written;
        REQUIRE(written >= 20);
        REQUIRE(written <= 20 + 7);
      },
      [&] {
        Receiver<std::vector<int>> in(MPI_COMM_WORLD, 0);
        for (int number = 0; number < 20; ++number) {
          sleep_for(2e-3);
          REQUIRE(in.read()->front() == number * 1'000'003);
        }
      });
}

TEST_CASE("an exception at one end is an error at the other") {
  auto unwinding = [](const std::function<void()>& body) {
    REQUIRE_THROWS_AS(body(), std::logic_error);
  };
  between_ends(
      [&](int to) {
        unwinding([&] {
          Sender<int> out(MPI_COMM_WORLD, to);
          out.write(1);
          throw std::logic_error("lost");
        });
        Sender<int> out(MPI_COMM_WORLD, to);
        auto write_on = [&] {
          while (out.write(2)) {
          }
        };
        REQUIRE_THROWS_AS(write_on(), granule::RemoteError);
      },
      [&] {
        Receiver<int> in(MPI_COMM_WORLD, 0);
        REQUIRE(in.read() == 1);
        REQUIRE_THROWS_WITH(in.read(), test::contains("ended the Sender on rank 0"));
        unwinding([&] {
          Receiver<int> second(MPI_COMM_WORLD, 0);
          throw std::logic_error("lost");
        });
      });
}

TEST_CASE("channels keep apart by order, tag and communicator") {
  MPI_Comm twin = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &twin);
  MPI_Comm reversed = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, 0, -test::rank(), &reversed);
  auto mirror = [](int rank) { return test::ranks() - 1 - rank; };
  {
    std::array outs{Sender<int>(MPI_COMM_WORLD, next()), Sender<int>(MPI_COMM_WORLD, next()),
                    Sender<int>(MPI_COMM_WORLD, next(), {}, 7), Sender<int>(twin, next()),
                    Sender<int>(reversed, mirror(next()))};
    for (int index = 0; Sender<int> & out : outs) out.write(index++);
    REQUIRE(Receiver<int>(reversed, mirror(previous())).read() == 4);
    REQUIRE(Receiver<int>(twin, previous()).read() == 3);
    REQUIRE(Receiver<int>(MPI_COMM_WORLD, previous(), 7).read() == 2);
    REQUIRE(Receiver<int>(MPI_COMM_WORLD, previous()).read() == 0);
    REQUIRE(Receiver<int>(MPI_COMM_WORLD, previous()).read() == 1);
  }
  MPI_Comm_free(&reversed);
  MPI_Comm_free(&twin);
}

TEST_CASE("the caller's own receives never see a channel's messages", "[environment]") {
  int received = -1;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
  Sender<std::vector<int>> out(MPI_COMM_WORLD, next());
  out.write(test::numbers(1));
  REQUIRE((Receiver<std::vector<int>>(MPI_COMM_WORLD, previous()).read() == test::numbers(1)));
  int own = 42;
  MPI_Send(&own, 1, MPI_INT, next(), 0, MPI_COMM_WORLD);
  granule::platform::Wait().complete(request);
  REQUIRE(received == 42);
}

TEST_CASE("misuse is refused") {
  REQUIRE_THROWS_WITH(Sender<int>(MPI_COMM_WORLD, test::ranks()), test::contains("no rank"));
  REQUIRE_THROWS_WITH(Receiver<int>(MPI_COMM_WORLD, -1), test::contains("no rank"));
  REQUIRE_THROWS_WITH(Receiver<int>(MPI_COMM_NULL, 0), test::contains("MPI_COMM_NULL"));
  REQUIRE_THROWS_WITH(Sender<int>(MPI_COMM_WORLD, 0, {.buffers = 1}), test::contains("2 buffers"));
  Sender<double> out(MPI_COMM_WORLD, next());
  out.write(1.5);
  REQUIRE_THROWS_WITH(Receiver<std::int64_t>(MPI_COMM_WORLD, previous()).read(),
                      test::contains("Sender of double"));
}

TEST_CASE("inside a run, a reader learns that its writer threw before making its end", "[real]") {
  if (test::ranks() == 1) return;
  auto kernel = [](granule::Agent& agent, const std::vector<int>& /*block*/) {
    constexpr int unused_tag = 77;
    if (agent.index() == 0) throw std::runtime_error("no sender");
    Receiver<int>(MPI_COMM_WORLD, 0, unused_tag).read();
  };
  CHECK_THROWS_WITH(granule::run(MPI_COMM_WORLD, std::vector<int>(), kernel), "no sender");
}
