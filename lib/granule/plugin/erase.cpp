#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <granule/plugin/erase.hpp>

namespace granule::plugin {

std::string detail::portable_name(std::uint32_t type_id) {
  std::string name = codec::type_name(type_id);
  boost::erase_all(name, "__cxx11::");
  boost::erase_all(name, "[abi:cxx11]");
  boost::replace_all(name, " >", ">");
  return name;
}

}  // namespace granule::plugin
