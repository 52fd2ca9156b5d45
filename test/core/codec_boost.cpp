// What users of Boost.Serialization write.

#include "core/round_trip.hpp"
// Boost's headers need an archive's before them.
#include <boost/serialization/base_object.hpp>
#include <boost/serialization/binary_object.hpp>
#include <boost/serialization/export.hpp>
#include <boost/serialization/map.hpp>
#include <boost/serialization/optional.hpp>
#include <boost/serialization/split_free.hpp>
#include <boost/serialization/split_member.hpp>
#include <boost/serialization/string.hpp>
#include <boost/serialization/vector.hpp>

#include "support/catch.hpp"

using test::borrowed_arrays;
using test::round_trip;

namespace sample {

struct Body {
  std::string name;
  std::vector<double> masses;
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& BOOST_SERIALIZATION_NVP(name) & masses;
  }
};

struct Planet : Body {
  std::map<std::string, std::optional<std::variant<int, std::string>>> moons;
  boost::optional<std::string> ring;
  int core[2] = {};
  char tag[3] = {};
  unsigned version_seen = 0;
  template <class Archive>
  void serialize(Archive& archive, unsigned version) {
    archive& boost::serialization::base_object<Body>(*this) & moons & ring;
    archive& boost::serialization::make_array(core, 2);
    archive& boost::serialization::make_binary_object(tag, sizeof tag);
    if (Archive::is_loading::value) version_seen = version;
  }
};

class Cached {
 public:
  int value = 0;
  int cache = 0;

 private:
  friend class boost::serialization::access;
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & value;
  }
};

struct Run {
  int length = 0;
  template <class Archive>
  void save(Archive& archive, unsigned /*version*/) const {
    const std::vector<int> temporary(length, 7);
    archive << temporary;
  }
  template <class Archive>
  void load(Archive& archive, unsigned /*version*/) {
    std::vector<int> values;
    archive >> values;
    length = static_cast<int>(std::count(values.begin(), values.end(), 7));
  }
  BOOST_SERIALIZATION_SPLIT_MEMBER()
};

struct Foreign {
  explicit Foreign(int number) : key(number) {}
  int key;
  std::string text;
};

struct Shape {
  virtual ~Shape() = default;
  virtual double area() const = 0;
  template <class Archive>
  void serialize(Archive& /*archive*/, unsigned /*version*/) {}
};

struct Square : Shape {
  std::vector<double> sides{3, 3};
  double area() const override { return sides.at(0) * sides.at(1); }
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& boost::serialization::base_object<Shape>(*this) & sides;
  }
};

struct Scene {
  std::vector<std::shared_ptr<Shape>> shapes;
  std::weak_ptr<Shape> selected;
  std::unique_ptr<Shape> cursor;
  std::vector<Body> bodies;
  Body* heaviest = nullptr;
  std::tuple<std::optional<std::string>, std::variant<int, std::string>> notes;
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & shapes & selected & cursor & bodies & heaviest & notes;
  }
};

struct Tree {
  int value = 0;
  std::vector<std::unique_ptr<Tree>> children;
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & value & children;
  }
};

}  // namespace sample

namespace boost::serialization {

template <class Archive>
void serialize(Archive& archive, sample::Foreign& foreign, unsigned /*version*/) {
  archive & foreign.text;
}
template <class Archive>
void save_construct_data(Archive& archive, const sample::Foreign* foreign, unsigned /*version*/) {
  archive << foreign->key;
}
template <class Archive>
void load_construct_data(Archive& archive, sample::Foreign* foreign, unsigned /*version*/) {
  int key = 0;
  archive >> key;
  std::construct_at(foreign, key);
}

}  // namespace boost::serialization

BOOST_CLASS_VERSION(sample::Planet, 3)
BOOST_CLASS_EXPORT(sample::Square)

TEST_CASE("base classes, versions and wrappers work") {
  sample::Planet planet{
      {"Mars", {1, 2}}, {{"Phobos", 11}, {"Deimos", {}}}, std::string("none"), {4, 5}, "Fe"};
  sample::Planet copy = round_trip(planet);
  CHECK(copy.name == "Mars");
  CHECK(copy.masses == planet.masses);
  CHECK((copy.moons == planet.moons));
  CHECK(copy.ring.value() == "none");
  CHECK(copy.core[1] == 5);
  CHECK(std::string(copy.tag) == "Fe");
  CHECK(copy.version_seen == 3);
}

TEST_CASE("a serialize outranks being trivially copyable, even a private one") {
  sample::Cached copy = round_trip(std::vector{sample::Cached{1, 2}}).at(0);
  CHECK(copy.value == 1);
  CHECK(copy.cache == 0);
}

TEST_CASE("a large member is borrowed, and a temporary is copied") {
  sample::Body body{"dust", std::vector(10'000, 0.5)};
  CHECK(borrowed_arrays(std::vector{body, body}) == 2);
  CHECK(round_trip(body).masses == body.masses);
  CHECK(borrowed_arrays(sample::Run{50'000}) == 0);
  CHECK(round_trip(sample::Run{50'000}).length == 50'000);
}

TEST_CASE("a free serialize works, on a class with no default constructor") {
  sample::Foreign foreign(9);
  foreign.text = "nine";
  CHECK(round_trip(foreign).key == 9);
  CHECK(round_trip(std::vector{foreign}).at(0).text == "nine");
}

TEST_CASE("pointers keep their classes and what they share") {
  sample::Scene scene;
  auto square = std::make_shared<sample::Square>();
  square->sides = {2, 5};
  scene.shapes = {square, nullptr, square};
  scene.selected = square;
  scene.cursor = std::make_unique<sample::Square>();
  scene.bodies = {{"light", {1}}, {"heavy", {2}}};
  scene.heaviest = &scene.bodies[1];
  scene.notes = {"first", "second"};

  sample::Scene copy = round_trip(scene);
  CHECK(copy.shapes.at(0)->area() == 10);
  CHECK(copy.shapes.at(1) == nullptr);
  CHECK(copy.shapes.at(2) == copy.shapes[0]);
  CHECK(copy.selected.lock() == copy.shapes[0]);
  CHECK(copy.cursor->area() == 9);
  CHECK(copy.heaviest == &copy.bodies.at(1));
  CHECK((copy.notes == scene.notes));
  CHECK(round_trip(scene.shapes).at(2)->area() == 10);
}

TEST_CASE("a type may contain itself") {
  sample::Tree tree;
  tree.children.push_back(std::make_unique<sample::Tree>());
  tree.children[0]->children.push_back(std::make_unique<sample::Tree>(sample::Tree{5}));
  CHECK(round_trip(tree).children.at(0)->children.at(0)->value == 5);
}
