#include <fmt/format.h>

#include <filesystem>
#include <granule/core/error.hpp>
#include <granule/video/destination.hpp>
#include <granule/video/ffmpeg.hpp>
#include <utility>

namespace granule::video::detail {

Destination::Destination(std::string path, bool images) : path_(std::move(path)), images_(images) {
  if (path_ == "-") {
    stream_ = files::File::standard_output();
  } else if (images && av_filename_number_test(path_.c_str()) != 0) {
    files::Replacement trial(image_name(0));
    stream_ = files::File::temporary(std::filesystem::absolute(image_name(0)).parent_path());
  } else {
    replacement_.emplace(path_);
  }
}

std::string Destination::url() const {
  int descriptor = (replacement_ ? replacement_->file() : stream_).descriptor();
  // A draft has no name but this one, and MP4 opens its file again to move the index forward.
  return fmt::format("{}{}", can_seek() ? "file:/proc/self/fd/" : "pipe:", descriptor);
}

void Destination::add_packet(std::size_t size) {
  if (!images_ || path_ == "-") return;
  image_sizes_.push_back(size);
  if (replacement_ && image_sizes_.size() > 1) {
    throw Error(fmt::format("{} holds one image: for more, number them as in 'frame%04d{}'",
                            files::in_quotes(path_),
                            std::filesystem::path(path_).extension().string()));
  }
}

void Destination::commit() {
  if (replacement_) return replacement_->commit();
  std::string bytes;
  std::uint64_t offset = 0;
  for (std::size_t index = 0; index < image_sizes_.size(); ++index) {
    bytes.resize(image_sizes_[index]);
    offset += stream_.read_at(offset, bytes);
    files::Replacement image(image_name(index));
    image.file().write(bytes);
    image.commit();
  }
}

std::string Destination::image_name(std::size_t index) const {
  std::string name(path_.size() + 64, '\0');
  check(av_get_frame_filename(name.data(), static_cast<int>(name.size()), path_.c_str(),
                              static_cast<int>(index + 1)),
        "cannot number " + files::in_quotes(path_));
  name.resize(name.find('\0'));
  return name;
}

}  // namespace granule::video::detail
