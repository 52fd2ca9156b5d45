#include <boost/core/demangle.hpp>
#include <boost/crc.hpp>
#include <granule/core/codec/type_id.hpp>
#include <map>
#include <mutex>

namespace granule::codec {
namespace {

struct TypeRegistry {
  std::mutex mutex;
  std::map<std::uint32_t, std::string> mangled_names;
};

TypeRegistry& type_registry() {
  static TypeRegistry registry;
  return registry;
}

// Removes what the compiler spells out and no programmer writes.
std::string without_defaults(std::string name) {
  for (std::string_view noise : {", std::allocator<", ", std::char_traits<", ", std::less<"}) {
    for (auto start = name.find(noise); start != std::string::npos; start = name.find(noise)) {
      std::size_t end = start + noise.size();
      for (int open = 1; open > 0 && end < name.size(); ++end) {
        open += static_cast<int>(name[end] == '<') - static_cast<int>(name[end] == '>');
      }
      name.erase(start, name.find_first_not_of(' ', end) - start);
    }
  }
  constexpr std::string_view text = "__cxx11::basic_string<char>";
  for (auto start = name.find(text); start != std::string::npos; start = name.find(text)) {
    name.replace(start, text.size(), "string");
  }
  return name;
}

}  // namespace

std::uint32_t detail::register_type(const std::type_info& type) {
  std::string name = type.name();
  boost::crc_32_type checksum;
  checksum.process_bytes(name.data(), name.size());
  std::scoped_lock lock(type_registry().mutex);
  type_registry().mangled_names.emplace(checksum(), std::move(name));
  return checksum();
}

std::string type_name(std::uint32_t id) {
  std::scoped_lock lock(type_registry().mutex);
  auto found = type_registry().mangled_names.find(id);
  if (found == type_registry().mangled_names.end()) return "a type that this program lacks";
  return without_defaults(boost::core::demangle(found->second.c_str()));
}

}  // namespace granule::codec
