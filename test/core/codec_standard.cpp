#include <bitset>
#include <chrono>
#include <complex>
#include <deque>
#include <forward_list>
#include <granule/core/error.hpp>
#include <list>
#include <map>
#include <queue>
#include <random>
#include <set>
#include <unordered_map>
#include <valarray>

#include "core/round_trip.hpp"
#include "support/catch.hpp"

using granule::codec::is_plain;
using test::round_trip;
using namespace std::literals;

namespace {

struct MaybeMarked {
  std::optional<int> mark;
  std::pair<int, int> range;
};
struct Point {
  double x;
  float weights[3];
  bool operator==(const Point&) const = default;
};
struct Linked {
  int value;
  Linked* next;
};
struct Named {
  std::string_view name;
};
struct Tagged {
  int tag;
  union {
    int whole;
    float real;
  };
};
struct Flags {
  unsigned low : 3;
  unsigned high : 5;
};
class Identifier {
 public:
  explicit Identifier(int number) : number_(number) {}
  bool operator==(const Identifier&) const = default;

 private:
  long number_;
};

template <class T>
bool survives(const T& value) {
  return round_trip(value) == value;
}

}  // namespace

TEST_CASE("plain data is whatever holds no address") {
  STATIC_REQUIRE(is_plain<Point>);
  STATIC_REQUIRE(is_plain<Tagged>);
  STATIC_REQUIRE(is_plain<Flags>);
  STATIC_REQUIRE(is_plain<Identifier>);
  STATIC_REQUIRE(is_plain<MaybeMarked>);
  STATIC_REQUIRE(is_plain<std::pair<int, Point>>);
  STATIC_REQUIRE(is_plain<std::chrono::seconds>);
  STATIC_REQUIRE(is_plain<std::bitset<70>>);
  STATIC_REQUIRE(is_plain<__uint128_t>);
  STATIC_REQUIRE_FALSE(is_plain<int*>);
  STATIC_REQUIRE_FALSE(is_plain<Linked>);
  STATIC_REQUIRE_FALSE(is_plain<Named>);
  STATIC_REQUIRE_FALSE(is_plain<std::span<int>>);
  STATIC_REQUIRE_FALSE(is_plain<std::optional<std::string_view>>);
}

TEST_CASE("an address is found in a member array") {
  struct Cell {
    double mass[3];
    Cell* neighbours[6];
  };
  struct Labels {
    std::array<std::string_view, 2> texts;
  };
  struct Chains {
    Point origin;
    Linked heads[2];
  };
  struct Row {
    double cells[1000];
  };
  STATIC_REQUIRE_FALSE(is_plain<Cell>);
  STATIC_REQUIRE_FALSE(is_plain<Labels>);
  STATIC_REQUIRE_FALSE(is_plain<Chains>);
  STATIC_REQUIRE(is_plain<Row>);
}

TEST_CASE("the standard types survive") {
  CHECK(survives(Point{1.5, {1, 2, 3}}));
  CHECK(survives(std::vector{Identifier(4), Identifier(5)}));
  CHECK(survives(Identifier(6)));
  CHECK(survives(std::complex(1.0L, -2.0L)));
  CHECK(survives(""s));
  CHECK(survives(u"a\0b"s));
  CHECK(survives(std::vector{true, false, true}));
  CHECK(survives(std::vector<std::vector<int>>{{}, {1}, std::vector(50'000, 2)}));
  CHECK(survives(std::deque{"a"s, "b"s}));
  CHECK(survives(std::list{1, 2, 3}));
  CHECK(survives(std::forward_list{1, 2, 3}));
  CHECK(survives(std::array{"a"s, "b"s}));
  CHECK(survives(std::multiset{2, 1, 2}));
  CHECK(survives(std::multimap<int, std::string>{{1, "first"}, {1, "second"}}));
  CHECK(survives(std::unordered_map<std::string, std::set<int>>{{"a", {1}}, {"b", {}}}));
  CHECK(survives(std::queue(std::deque{1, 2})));
  CHECK(survives(std::tuple(1, "two"s, std::optional("three"s), std::optional<std::string>())));
  CHECK(survives(std::vector<std::variant<std::monostate, int, std::string>>{{}, 1, "two"}));
  CHECK(survives(std::pair(Identifier(1), "made without a default"s)));
  CHECK(*round_trip(std::make_unique<std::string>("boxed")) == "boxed");
  CHECK(round_trip(std::valarray{1.0, 2.0}).sum() == 3);
}

TEST_CASE("a view sends its elements") {
  std::vector values{1, 2, 3};
  CHECK(round_trip(std::span(values).last(2)) == std::vector{2, 3});
  CHECK(round_trip(std::views::reverse(values)) == std::vector{3, 2, 1});
  CHECK(round_trip("text"sv) == "text");
  CHECK(round_trip(std::vector{"a"sv, "b"sv}) == std::vector{"a"s, "b"s});
}

TEST_CASE("a tuple of references travels as a tuple of values") {
  std::array<char, 3> letters{'a', 'b', 'c'};
  int number = 4;
  auto tied = std::tie(letters[0], letters[1], letters[2], number);
  CHECK(round_trip(tied) == std::tuple('a', 'b', 'c', 4));
  CHECK(round_trip(std::vector{tied}) == std::vector{std::tuple('a', 'b', 'c', 4)});

  granule::codec::Writer writer;
  granule::codec::encode(writer, std::tuple('x', 'y', 'z', 5));
  granule::codec::Reader reader(writer.body());
  granule::codec::decode(reader, tied);
  CHECK(tied == std::tuple('x', 'y', 'z', 5));
}

TEST_CASE("a large span of bool is received as a vector") {
  std::array<bool, 40'000> mask{false, true};
  CHECK(round_trip(std::span(mask)) == std::vector(mask.begin(), mask.end()));
}

TEST_CASE("a damaged message is an error, never a crash") {
  using Value = std::map<std::string, std::variant<std::vector<std::string>, std::vector<int>>>;
  granule::codec::Writer writer;
  granule::codec::encode(writer, Value{{"a", std::vector{"x"s, "y"s}}, {"b", std::vector{1, 2}}});
  auto decode = [](granule::codec::Bytes bytes) {
    granule::codec::Reader reader(bytes);
    granule::codec::decode<Value>(reader);
  };
  for (std::size_t size = 0; size < writer.body().size(); ++size) {
    CHECK_THROWS_AS(decode(writer.body().first(size)), granule::Error);
  }

  std::mt19937 random(1);
  int refused = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    std::vector bytes(writer.body().begin(), writer.body().end());
    for (int hit = 0; hit <= trial % 3; ++hit) bytes[random() % bytes.size()] = std::byte(random());
    try {
      decode(bytes);
    } catch (const granule::Error&) {
      ++refused;
    }
  }
  CHECK(refused > 10'000);
}
