#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <granule/lines/text.hpp>
#include <stdexcept>

namespace granule::lines {
namespace {

/// A search for a delimiter reads little at first, since most lines are short.
constexpr std::size_t first_search = 256;
using SearchWindow = std::array<char, 32768>;

}  // namespace

void throw_changed(std::string_view subject) {
  throw std::runtime_error(fmt::format("{} changed while it was being sorted", subject));
}

void Extent::overwrite(std::string_view bytes) const {
  if (file != nullptr) return file->write_at(offset, bytes);
  bytes.copy(const_cast<char*>(memory) + offset, bytes.size());
}

void Text::append(const Extent& extent) {
  if (extent.size == 0) return;
  if (!extents_.empty()) {
    Extent& last = extents_.back();
    if (last.file == extent.file && last.memory == extent.memory &&
        last.offset + last.size == extent.offset) {
      last.size += extent.size;
      ends_.back() += extent.size;
      return;
    }
  }
  ends_.push_back(size() + extent.size);
  extents_.push_back(extent);
}

void Text::append(const Text& text) {
  for (const Extent& extent : text.extents_) append(extent);
}

template <class Visit>
void Text::for_each_part(std::uint64_t begin, std::uint64_t end, Visit visit) const {
  for (auto index = std::ranges::upper_bound(ends_, begin) - ends_.begin(); begin < end; ++index) {
    Extent part = extents_[index];
    part.offset += begin - (ends_[index] - part.size);
    part.size = std::min(end, ends_[index]) - begin;
    visit(part);
    begin += part.size;
  }
}

Text Text::slice(std::uint64_t begin, std::uint64_t end) const {
  Text result;
  for_each_part(begin, end, [&](const Extent& part) { result.append(part); });
  return result;
}

void Text::read(std::uint64_t offset, std::span<char> into) const {
  for_each_part(offset, offset + into.size(), [&](const Extent& part) {
    if (part.file == nullptr) {
      std::memcpy(into.data(), part.memory + part.offset, part.size);
    } else if (part.file->read_at(part.offset, into.first(part.size)) < part.size) {
      throw_changed(part.file->label());
    }
    into = into.subspan(part.size);
  });
}

const char* Text::in_memory(std::uint64_t begin, std::uint64_t end) const {
  const char* place = nullptr;
  for_each_part(begin, end, [&](const Extent& part) {
    if (part.file == nullptr && part.size == end - begin) place = part.memory + part.offset;
  });
  return place;
}

std::string_view Text::view(std::uint64_t begin, std::uint64_t end, Buffer& spare) const {
  std::size_t count = end - begin;
  if (const char* place = in_memory(begin, end)) return {place, count};
  read(begin, {spare.reserve(count), count});
  return {spare.data(), count};
}

void Text::copy_to(const Sink& sink, std::size_t block_size) const {
  Buffer spare;
  for (std::uint64_t at = 0; at < size(); at += block_size) {
    sink(view(at, std::min(at + block_size, size()), spare));
  }
}

void Text::discard() const {
  for (const Extent& part : extents_) {
    if (part.is_spooled && part.file == nullptr) discard_pages(part.memory, part.offset, part.size);
  }
}

std::uint64_t Text::after_next(char delimiter, std::uint64_t from) const {
  SearchWindow window;
  for (std::size_t step = first_search; from < size(); step = std::min(4 * step, window.size())) {
    std::size_t count = std::min(step, size() - from);
    read(from, {window.data(), count});
    std::size_t found = std::string_view(window.data(), count).find(delimiter);
    if (found != std::string_view::npos) return from + found + 1;
    from += count;
  }
  return size();
}

std::uint64_t Text::after_last(char delimiter, std::uint64_t begin, std::uint64_t end) const {
  SearchWindow window;
  for (std::size_t step = first_search; end > begin; step = std::min(4 * step, window.size())) {
    std::size_t count = std::min(step, end - begin);
    end -= count;
    read(end, {window.data(), count});
    if (const void* found = ::memrchr(window.data(), delimiter, count)) {
      return end + (static_cast<const char*>(found) - window.data()) + 1;
    }
  }
  return begin;
}

}  // namespace granule::lines
