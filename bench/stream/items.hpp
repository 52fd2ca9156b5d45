#pragma once

// The kinds of item that are timed. `stamp` writes an item's number into it and `stamp_of` reads it
// back. `pack` and `unpack` are what one would write by hand, for a library that carries bytes.

#include <array>
#include <boost/serialization/string.hpp>
#include <boost/serialization/vector.hpp>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <vector>

namespace bench {

using Bytes = std::span<const std::byte>;
using Buffer = std::vector<std::byte>;

inline void stamp(std::uint64_t& item, std::uint64_t number) { item = number; }
inline std::uint64_t stamp_of(std::uint64_t item) { return item; }
inline Bytes pack(const std::uint64_t& item, Buffer& /*buffer*/) {
  return std::as_bytes(std::span(&item, 1));
}
inline void unpack(Bytes bytes, std::uint64_t& item) {
  std::memcpy(&item, bytes.data(), sizeof item);
}

/// 100 bytes of data: 8, 28 and 64.
struct Record {
  std::uint64_t number = 0;
  std::string name;
  std::vector<double> values;

  void serialize(auto& archive, unsigned /*version*/) { archive & number & name & values; }
};

inline Record a_record() { return {0, std::string(28, 'n'), std::vector<double>(8, 0.5)}; }
inline void stamp(Record& item, std::uint64_t number) { item.number = number; }
inline std::uint64_t stamp_of(const Record& item) { return item.number; }

inline Bytes pack(const Record& item, Buffer& buffer) {
  std::array<std::uint64_t, 2> head{item.number, item.name.size()};
  std::size_t values_size = item.values.size() * sizeof(double);
  buffer.resize(sizeof head + item.name.size() + values_size);
  std::memcpy(buffer.data(), head.data(), sizeof head);
  std::memcpy(buffer.data() + sizeof head, item.name.data(), item.name.size());
  std::memcpy(buffer.data() + sizeof head + item.name.size(), item.values.data(), values_size);
  return buffer;
}

inline void unpack(Bytes bytes, Record& item) {
  std::array<std::uint64_t, 2> head{};
  std::memcpy(head.data(), bytes.data(), sizeof head);
  item.number = head[0];
  item.name.assign(reinterpret_cast<const char*>(bytes.data()) + sizeof head, head[1]);
  Bytes values = bytes.subspan(sizeof head + head[1]);
  item.values.resize(values.size() / sizeof(double));
  std::memcpy(item.values.data(), values.data(), values.size());
}

using Array = std::vector<std::uint64_t>;

inline void stamp(Array& item, std::uint64_t number) { item.back() = number; }
inline std::uint64_t stamp_of(const Array& item) { return item.back(); }

struct Frame {
  std::string title;
  Array pixels;

  void serialize(auto& archive, unsigned /*version*/) { archive & title & pixels; }
};

inline void stamp(Frame& item, std::uint64_t number) { stamp(item.pixels, number); }
inline std::uint64_t stamp_of(const Frame& item) { return stamp_of(item.pixels); }

}  // namespace bench
