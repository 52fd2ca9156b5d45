// The items and their order never depend on the number of ranks.

#include <random>

#include "parts.hpp"

namespace {

struct Picture {
  int number = 0;
  std::vector<int> pixels;
  std::vector<std::string> notes;

  void serialize(auto& archive, unsigned /*version*/) { archive & number & pixels & notes; }
  bool operator==(const Picture&) const = default;
};

// Sizes on both sides of every limit: of a batch, of a part and of an envelope.
Picture picture(int number) {
  constexpr std::array sizes{0, 3, 8'100, 8'192, 15'800, 16'400, 300'000};
  return {number, test::numbers(number, sizes.at(number % sizes.size())),
          std::vector<std::string>(number % 5 == 0 ? 3'000 : 1, "twenty-odd bytes of text")};
}

struct Counted {
  static inline int saves = 0;
  int number = 0;

  void serialize(auto& archive, unsigned /*version*/) {
    ++saves;
    archive & number;
  }
};

}  // namespace

TEST_CASE("every kind of stage, in one pipeline") {
  auto pipeline =
      stream::source([n = 0]() mutable { return n < 100 ? std::optional(n++) : std::nullopt; }) |
      stream::filter([](int n) { return n % 3 != 0; }) |
      stream::map([](auto n) { return std::to_string(n); }) |
      stream::stage([](stream::Input<std::string>& in, stream::Output<std::size_t>& out) {
        std::size_t total = 0;
        while (auto text = in.read()) out.write(total += text->size());
        out.write(0);
      }) |
      test::collect<std::size_t>();
  std::vector<std::size_t> expected;
  for (std::size_t n = 0, total = 0; n < 100; ++n) {
    if (n % 3 != 0) expected.push_back(total += n < 10 ? 1 : 2);
  }
  expected.push_back(0);
  auto [totals, report] = pipeline.run(MPI_COMM_WORLD);
  REQUIRE(totals == expected);
  REQUIRE(report.items == expected.size());
}

TEST_CASE("the source runs on rank 0 and the sink on the last") {
  int sourced = 0;
  int sunk = 0;
  (stream::source([&] { return sourced < 5 ? std::optional(sourced++) : std::nullopt; }) |
   stream::sink([&](auto /*number*/) {
     ++sunk;
   })).run(MPI_COMM_WORLD);
  REQUIRE(sourced == (test::rank() == 0 ? 5 : 0));
  REQUIRE(sunk == (test::rank() == test::ranks() - 1 ? 5 : 0));
}

TEST_CASE("many small items keep their order") {
  int count = test::many();
  auto pipeline = test::count_to(count) | stream::map([](int n) { return 2 * n; }) |
                  stream::stage(test::pass_on) | stream::filter([](int n) { return n % 4 == 0; }) |
                  stream::map([](int n) { return n / 4; }) | test::collect();
  REQUIRE((pipeline.run(MPI_COMM_WORLD).value == test::first_numbers(count / 2)));
}

TEST_CASE("items of every size arrive whole") {
  auto is_right = [next = 0](bool right, const Picture& seen) mutable {
    return right && seen == picture(next++);
  };
  auto [right, report] = (test::count_to(70) | stream::map(picture) |
                          stream::map([](Picture& seen) { return std::move(seen); }).on(0) |
                          stream::filter([](const Picture& seen) { return seen.number < 60; }) |
                          stream::fold(true, is_right))
                             .run(MPI_COMM_WORLD);
  REQUIRE(right);
  REQUIRE(report.items == 60);
}

TEST_CASE("items, functions and values may be move-only") {
  using Box = std::unique_ptr<int>;
  auto pipeline = test::count_to(50) | stream::map([one = std::make_unique<int>(1)](int n) {
                    return std::make_unique<int>(n + *one);
                  }) |
                  stream::fold(std::make_unique<int>(1000), [](Box sum, Box item) {
                    *sum += *item;
                    return sum;
                  });
  for (int run = 0; run < 2; ++run) REQUIRE(*pipeline.run(MPI_COMM_WORLD).value == 2275);
}

TEST_CASE("a fold takes its value and its item in any way that can work") {
  auto sum_with = [](auto function) {
    return (test::count_to(5) | stream::fold(0, function)).run(MPI_COMM_WORLD).value;
  };
  REQUIRE(sum_with([](int& sum, int& n) { sum += n; }) == 10);
  REQUIRE(sum_with([](int sum, int& n) { return sum + n; }) == 10);
  REQUIRE(sum_with([](auto&& sum, auto&& n) { sum += n; }) == 10);
}

TEST_CASE("stages that share a rank serialize nothing") {
  int last = test::ranks() - 1;
  auto [sum, report] =
      (test::count_to(20).on(last) | stream::map([](int n) { return Counted{n}; }).on(last) |
       stream::fold(0, [](int total, Counted item) {
         return total + item.number;
       })).run(MPI_COMM_WORLD);
  REQUIRE(sum == 190);
  REQUIRE(Counted::saves == 0);
}

TEST_CASE("per_rank builds a function once, and only where it runs") {
  int sources = 0;
  int maps = 0;
  auto make_source = [&] {
    ++sources;
    return [next = 0]() mutable { return next < 40 ? std::optional(next++) : std::nullopt; };
  };
  auto make_map = [&] {
    ++maps;
    return [scratch = std::vector<int>()](int n) mutable { return scratch.emplace_back(n); };
  };
  stream::Control control;
  auto [numbers, report] = (stream::source(granule::per_rank(make_source)) |
                            stream::map(granule::per_rank(make_map)) | test::collect())
                               .run(MPI_COMM_WORLD, {.control = &control});
  REQUIRE(numbers == test::first_numbers(40));
  REQUIRE(sources == (test::rank() == 0 ? 1 : 0));
  REQUIRE(maps == (control.counters()[1].items > 0 ? 1 : 0));
}

TEST_CASE("any placement, any window and uneven items give the same output") {
  std::mt19937 random(7);
  auto uneven = [](int n) { return n % 41 == 0 ? test::dawdle(300e-6)(n) : n; };
  auto twice = [](stream::Input<int>& in, stream::Output<int>& out) {
    while (auto n = in.read()) {
      out.write(2 * *n);
      out.write(2 * *n + 1);
    }
  };
  for (int trial = 0; trial < 12; ++trial) {
    std::array<int, 5> homes{};
    for (int& home : homes) home = static_cast<int>(random() % test::ranks());
    int count = static_cast<int>(random() % (granule::platform::simulated() ? 40 : 300));
    granule::ChannelOptions window{.buffers = std::array{0, 2, 5}[trial % 3],
                                   .memory_limit = trial % 2 == 0 ? 1U : 1U << 20};
    CAPTURE(trial);
    auto pipeline = test::count_to(count).on(homes[0]) | stream::map(uneven) |
                    stream::stage(twice).on(homes[1]) | stream::stage(test::pass_on).on(homes[2]) |
                    stream::map(test::same).on(homes[3]) | stream::map(uneven) |
                    test::collect().on(homes[4]);
    REQUIRE(pipeline.run(MPI_COMM_WORLD, {.channel = window}).value ==
            test::first_numbers(2 * count));
  }
}

TEST_CASE("pipelines run side by side on sub-communicators, and inside each other") {
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, test::rank() % 2, -test::rank(), &half);
  auto count_again = [](int n) {
    return static_cast<int>((test::count_to(n) | test::collect()).run(MPI_COMM_SELF).value.size());
  };
  int count = 20 + test::rank() % 2;
  auto pipeline = test::count_to(count) | stream::map(count_again) | test::collect();
  REQUIRE(pipeline.run(half).value == test::first_numbers(count));
  MPI_Comm_free(&half);
}

TEST_CASE("stages that share a rank may read and write while they handle exceptions") {
  auto inside_handler = [](const char* name) {
    return stream::stage([name](stream::Input<int>& in, stream::Output<int>& out) {
             while (auto n = in.read()) {
               try {
                 try {
                   throw std::runtime_error(name);
                 } catch (...) {
                   out.write(*n);
                   throw;
                 }
               } catch (const std::runtime_error& error) {
                 if (std::string(error.what()) != name) throw;
               }
             }
           })
        .on(0);
  };
  auto pipeline = test::count_to(30) | inside_handler("a") | inside_handler("b") | test::collect();
  REQUIRE(pipeline.run(MPI_COMM_WORLD).value == test::first_numbers(30));
}
