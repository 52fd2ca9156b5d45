// The walk through a video's container, which tells whether the file was cut.

#include <granule/video/framing.hpp>

#include "fuzz/target.hpp"

namespace fuzz {

void framing(std::string_view input) {
  const auto file = file_in_memory();
  file.write(input);
  granule::video::detail::ends_within_block(file);
}

}  // namespace fuzz
