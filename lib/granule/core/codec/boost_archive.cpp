#include <boost/archive/detail/archive_serializer_map.hpp>
#include <boost/archive/impl/archive_serializer_map.ipp>
#include <granule/core/codec/boost_archive.hpp>

template class boost::archive::detail::archive_serializer_map<granule::codec::detail::BoostSaver>;
template class boost::archive::detail::archive_serializer_map<granule::codec::detail::BoostLoader>;

namespace granule::codec::detail {

void BoostSaver::save_override(const boost::archive::class_name_type& name) {
  writer_.write_array(name.t, name.size() + 1, 1, false);
}

void BoostLoader::load_override(boost::archive::class_name_type& name) {
  Reader::Array text = reader_.open_array(1);
  if (text.count == 0 || text.count > BOOST_SERIALIZATION_MAX_KEY_SIZE) Reader::throw_mismatch();
  reader_.read_array(text, name.t);
  name.t[text.count - 1] = '\0';
}

}  // namespace granule::codec::detail
