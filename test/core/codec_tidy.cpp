// Equal values give equal bytes, whatever lies in the memory that they do not use.

#include <boost/serialization/base_object.hpp>
#include <granule/core/codec.hpp>

#include "support/catch.hpp"

namespace {

struct Gappy {
  char tag;
  double number;
  void fill() { tag = 't', number = 2; }
  bool operator==(const Gappy&) const = default;
};

class Guarded {
 public:
  void fill() {
    flag_ = true;
    precise_ = 0.1L;
    for (Gappy& gappy : pair_) gappy.fill();
  }
  bool operator==(const Guarded&) const = default;

 private:
  bool flag_;
  long double precise_;
  Gappy pair_[2];
};

struct Extended : Gappy {
  short rest;
  void fill() { Gappy::fill(), rest = 3; }
  bool operator==(const Extended&) const = default;
};

struct Choosy {
  char name[3];
  std::optional<double> absent;
  std::optional<Gappy> present;
  std::variant<double, char> choice;
  void fill() {
    std::memcpy(name, "ab", sizeof name);
    std::construct_at(&absent);
    std::construct_at(&present, std::in_place)->value().fill();
    std::construct_at(&choice, 'c');
  }
  bool operator==(const Choosy&) const = default;
};

struct Nested {
  char tag;
  Choosy inner;
  void fill() { tag = 'n', inner.fill(); }
  bool operator==(const Nested&) const = default;
};

// These rule out a structured binding, and must compile all the same.
struct Overlaid {
  char tag;
  union {
    int whole;
    float real;
  };
  void fill() { tag = 'o', whole = -1; }
  bool operator==(const Overlaid& other) const { return tag == other.tag && whole == other.whole; }
};

struct Inherited : Gappy {
  std::optional<int> mark;
  void fill() { Gappy::fill(), std::construct_at(&mark, 4); }
  bool operator==(const Inherited&) const = default;
};

struct Uncopyable : Gappy {
  Uncopyable() = default;
  Uncopyable(Uncopyable&&) = default;
};

struct Pointing {
  std::shared_ptr<Gappy> shared;
  Nested plain;
  void serialize(auto& archive, unsigned /*version*/) { archive & shared & plain; }
};

class Roomy {
  [[maybe_unused]] double mass_ = 0;
  [[maybe_unused]] char kind_ = 0;
};

// Its member lies in the padding of its base, and is read first.
struct Lodger : Roomy {
  int id = 0;
  void serialize(auto& archive, unsigned /*version*/) {
    Roomy& base = boost::serialization::base_object<Roomy>(*this);
    archive & id & base;
  }
};

template <class T>
std::string tidy_bytes(const T& value) {
  granule::codec::Writer writer;
  granule::codec::encode<T, true>(writer, value);
  return {reinterpret_cast<const char*>(writer.body().data()), writer.body().size()};
}

// Hides the litter from the optimizer, which may drop what is stored before a constructor.
void* (*volatile strew)(void*, int, std::size_t) = std::memset;

template <class T>
void check_tidy() {
  std::array<T, 2> values;
  strew(&values[0], 0x11, sizeof(T));
  strew(&values[1], 0xee, sizeof(T));
  for (T& value : values) value.fill();
  std::string bytes = tidy_bytes(values[0]);
  CHECK(bytes == tidy_bytes(values[1]));
  CHECK(tidy_bytes(std::span(&values[0], 1)) == tidy_bytes(std::span(&values[1], 1)));

  granule::codec::Reader reader(std::as_bytes(std::span(bytes)));
  CHECK((granule::codec::decode<T>(reader) == values[0]));
}

}  // namespace

TEST_CASE("padding is cleared, and nothing else") {
  check_tidy<Gappy>();
  check_tidy<Guarded>();
  check_tidy<Extended>();
  check_tidy<Overlaid>();
  check_tidy<Inherited>();
  check_tidy<Uncopyable>();
}

TEST_CASE("the unused room of optionals and variants is cleared inside structs") {
  check_tidy<Choosy>();
  check_tidy<Nested>();
}

TEST_CASE("padding is cleared in a value that holds pointers") {
  std::array<Pointing, 2> values;
  strew(&values[0].plain, 0x11, sizeof(Nested));
  strew(&values[1].plain, 0xee, sizeof(Nested));
  for (Pointing& value : values) value.plain.fill();
  CHECK(tidy_bytes(values[0]) == tidy_bytes(values[1]));
}

TEST_CASE("a base's cleared padding does not overwrite the members that lie in it") {
  Lodger lodger;
  lodger.id = 7;
  std::string bytes = tidy_bytes(lodger);
  granule::codec::Reader reader(std::as_bytes(std::span(bytes)));
  CHECK(granule::codec::decode<Lodger>(reader).id == 7);
}
