#pragma once

#include <granule/core/codec.hpp>

namespace test {

/// Hands a reader the parts that a writer has borrowed.
class BorrowedParts final : public granule::codec::PartSource {
 public:
  explicit BorrowedParts(const granule::codec::Writer& writer) : rest_(writer.parts()) {}

  std::size_t next_part_size() const override { return rest_.empty() ? 0 : rest_.front().size(); }
  void fetch_part(void* into) override {
    std::memcpy(into, rest_.front().data(), rest_.front().size());
    rest_ = rest_.subspan(1);
  }

 private:
  std::span<const granule::codec::Bytes> rest_;
};

/// What another rank would receive for `value`.
template <class T>
granule::codec::Owned<T> round_trip(const T& value) {
  granule::codec::Writer writer(true);
  granule::codec::encode(writer, value);
  BorrowedParts parts(writer);
  granule::codec::Reader reader(writer.body(), &parts);
  auto copy = granule::codec::decode<granule::codec::Owned<T>>(reader);
  reader.expect_end();
  return copy;
}

/// How many of `value`'s arrays would travel without a copy.
template <class T>
std::size_t borrowed_arrays(const T& value) {
  granule::codec::Writer writer(true);
  granule::codec::encode(writer, value);
  return writer.parts().size();
}

}  // namespace test
