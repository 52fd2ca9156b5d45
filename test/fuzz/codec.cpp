// The codec's load. The first byte picks a type. The rest must be refused, or give a value that
// survives another journey. Boost's own archive, for pointers, trusts its input and is left out.

#include <deque>
#include <granule/core/codec.hpp>
#include <granule/core/error.hpp>
#include <list>
#include <map>
#include <set>

#include "fuzz/target.hpp"

namespace fuzz {
namespace {

struct Tree {
  std::string name;
  std::vector<std::optional<std::u16string>> notes;
  std::vector<Tree> branches;

  bool operator==(const Tree&) const = default;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & name & notes & branches;
  }
};

template <class T>
void load_as(granule::codec::Bytes message) {
  T value;
  try {
    granule::codec::Reader reader(message);
    granule::codec::decode(reader, value);
  } catch (const granule::Error&) {
    return;
  }
  granule::codec::Writer writer;
  granule::codec::encode(writer, value);
  granule::codec::Reader reader(writer.body());
  require(granule::codec::decode<T>(reader) == value && reader.remaining() == 0);
}

}  // namespace

void codec(std::string_view input) {
  constexpr std::array loaders{
      load_as<std::vector<std::int64_t>>,
      load_as<std::multimap<std::string, std::vector<short>>>,
      load_as<std::map<int, std::set<std::string>>>,
      load_as<std::list<std::variant<int, std::string, std::deque<std::tuple<>>>>>,
      load_as<std::pair<std::array<std::string, 2>, std::optional<std::deque<int>>>>,
      load_as<Tree>};
  if (input.empty()) return;
  loaders.at(static_cast<unsigned char>(input[0]) %
             loaders.size())(std::as_bytes(std::span(input).subspan(1)));
}

}  // namespace fuzz
