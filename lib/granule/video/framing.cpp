#include <algorithm>
#include <bit>
#include <cstdint>
#include <granule/video/framing.hpp>
#include <string>
#include <string_view>

namespace granule::video::detail {
namespace {

using std::uint64_t;

/// Walks through a file. Beyond its end it reads zeros, and remembers that it was there.
class Cursor {
 public:
  explicit Cursor(const files::File& file) : file_(file), size_(file.status().st_size) {}

  bool overran() const { return position_ > size_; }
  void skip(uint64_t count) {
    position_ = std::min(position_ + std::min(count, size_ + 1), size_ + 1);
  }

  /// Whether `text` comes `ahead` bytes from here.
  bool sees(std::string_view text, uint64_t ahead = 0) {
    return std::ranges::all_of(text,
                               [&](char each) { return byte_at(position_ + ahead++) == each; });
  }

  uint64_t big_endian(int bytes) {
    uint64_t value = 0;
    for (; bytes > 0; --bytes, skip(1)) {
      value = value << 8 | static_cast<std::uint8_t>(byte_at(position_));
    }
    return value;
  }

  uint64_t little_endian(int bytes) {
    uint64_t value = 0;
    for (int byte = 0; byte < bytes; ++byte) value |= big_endian(1) << 8 * byte;
    return value;
  }

 private:
  char byte_at(uint64_t offset) {
    if (offset - buffer_start_ >= buffer_.size()) {
      buffer_start_ = offset;
      buffer_.assign(4096, '\0');
      file_.read_at(offset, buffer_);
    }
    return buffer_[offset - buffer_start_];
  }

  const files::File& file_;
  uint64_t size_;
  uint64_t position_ = 0;
  std::string buffer_;
  uint64_t buffer_start_ = 0;
};

// Each walk stops at bytes that it does not know, since files gather trailers, and at a length that
// is not stated, as when the file was written to a pipe.

void walk_mp4(Cursor& file) {
  constexpr const char* boxes[] = {"ftyp", "free", "wide", "uuid", "moov", "mdat", "moof", "sidx"};
  while (std::ranges::any_of(boxes, [&](const char* box) { return file.sees(box, 4); })) {
    uint64_t length = file.big_endian(4), header = 8;
    file.skip(4);
    if (length == 1) {
      length = file.big_endian(8);
      header += 8;
    }
    if (length < header) return;
    file.skip(length - header);
  }
}

void walk_matroska(Cursor& file) {
  while (file.sees("\x1a\x45\xdf\xa3") || file.sees("\x18\x53\x80\x67")) {  // header, segment
    file.skip(4);
    auto first = static_cast<std::uint8_t>(file.big_endian(1));
    int more = std::min(std::countl_zero(first), 7);
    uint64_t unstated = (uint64_t{1} << 7 * (more + 1)) - 1;
    uint64_t length = (uint64_t{first} << 8 * more | file.big_endian(more)) & unstated;
    if (length == unstated) return;
    file.skip(length);
  }
}

void walk_avi(Cursor& file) {
  while (file.sees("RIFF")) {
    file.skip(4);
    uint64_t length = file.little_endian(4);
    if (length == UINT32_MAX) return;
    file.skip(length);
  }
}

void walk_asf(Cursor& file) {
  while (file.sees("\x26\xb2\x75\x8e\x66\xcf\x11", 1)) {  // header, data
    constexpr uint64_t header = 24;
    file.skip(16);
    file.skip(std::max(file.little_endian(8), header) - header);
  }
}

void walk_flv(Cursor& file) {
  file.skip(13);
  while (file.sees("\x08") || file.sees("\x09") || file.sees("\x12")) {  // sound, picture, tags
    file.skip(1);
    file.skip(file.big_endian(3) + 11);
  }
}

void walk_ogg(Cursor& file) {
  bool last_page = false;
  while (file.sees("OggS")) {
    file.skip(5);
    last_page = (file.big_endian(1) & 4) != 0;
    file.skip(20);
    uint64_t length = 0;
    for (uint64_t pieces = file.big_endian(1); pieces > 0; --pieces) length += file.big_endian(1);
    file.skip(length);
  }
  if (!last_page) file.skip(27);  // the header of the page that must follow
}

void walk_gif(Cursor& file) {
  auto skip_palette = [&] {
    uint64_t flags = file.big_endian(1);
    if ((flags & 0x80) != 0) file.skip(6 << (flags & 7));
  };
  file.skip(10);
  skip_palette();
  file.skip(2);
  while (file.sees("!") || file.sees(",")) {  // extension, picture
    if (file.big_endian(1) == ',') {
      file.skip(8);
      skip_palette();
    }
    file.skip(1);
    while (uint64_t length = file.big_endian(1)) file.skip(length);
  }
}

}  // namespace

bool ends_within_block(const files::File& file) {
  Cursor cursor(file);
  if (cursor.sees("FLV\x01")) {
    walk_flv(cursor);
  } else if (cursor.sees("GIF8")) {
    walk_gif(cursor);
  } else if (cursor.sees("OggS")) {
    walk_ogg(cursor);
  } else {
    for (auto walk : {walk_mp4, walk_matroska, walk_avi, walk_asf}) walk(cursor);
  }
  return cursor.overran();
}

}  // namespace granule::video::detail
