#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <vector>

namespace granule::codec {

using Bytes = std::span<const std::byte>;

/// Arrays of at least this many bytes may travel as parts of their own, with no copy.
inline constexpr std::size_t least_part_size = 32 << 10;

/// Collects an encoded message: its body, and the large arrays that it only refers to.
class Writer {
 public:
  /// How much had been written at some moment.
  struct Mark {
    std::size_t body = 0;
    std::size_t parts = 0;
  };

  /// With `borrow`, large arrays become `parts()`, and must outlive the message's journey.
  explicit Writer(bool borrow = false) : borrow_(borrow) {}

  /// Makes room for `size` more bytes.
  void reserve(std::size_t size) {
    if (size > capacity_ - size_) grow(size);
  }

  void write(const void* data, std::size_t size) {
    reserve(size);
    if (size > 0) std::memcpy(body_.get() + size_, data, size);
    size_ += size;
  }

  template <class T>
  void put(const T& value) {
    write(std::addressof(value), sizeof value);
  }

  /// Writes `count` and the elements. They are borrowed only if `lasting`: not a temporary's.
  void write_array(const void* data, std::size_t count, std::size_t element_size, bool lasting) {
    std::size_t size = count * element_size;
    if (size >= least_part_size && lasting && borrow(data, count, size)) return;
    put(std::uint64_t{count});
    write(data, size);
  }

  Bytes body() const { return {body_.get(), size_}; }
  std::span<const Bytes> parts() const { return parts_; }
  /// The bytes in the body and in all parts.
  std::size_t total_size() const;
  std::size_t capacity() const { return capacity_; }

  Mark mark() const { return {size_, parts_.size()}; }
  /// Forgets what was written after `mark`.
  void rewind(Mark mark);
  /// Starts a new message in the same memory.
  void restart(bool borrow) {
    size_ = 0;
    parts_.clear();
    borrow_ = borrow;
  }

 private:
  void grow(std::size_t extra);
  bool borrow(const void* data, std::size_t count, std::size_t size);

  std::unique_ptr<std::byte[]> body_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
  std::vector<Bytes> parts_;
  bool borrow_;
};

/// Supplies the parts of a message, in order.
class PartSource {
 public:
  /// The size of the next part, or 0 if none is left.
  virtual std::size_t next_part_size() const = 0;
  /// Fills `into` with the next part.
  virtual void fetch_part(void* into) = 0;

 protected:
  ~PartSource() = default;
};

/// Reads what a `Writer` wrote. Throws `Error` rather than pass the end.
class Reader {
 public:
  /// An array whose count has been read, and whose elements come next.
  struct Array {
    std::size_t count;
    std::size_t size;
    bool apart;
  };

  explicit Reader(Bytes body, PartSource* parts = nullptr) : rest_(body), parts_(parts) {}

  /// The next `size` bytes of the body.
  const std::byte* take(std::size_t size) {
    if (size > rest_.size()) throw_mismatch();
    const std::byte* taken = rest_.data();
    rest_ = rest_.subspan(size);
    return taken;
  }

  void read(void* into, std::size_t size) {
    if (size > 0) std::memcpy(into, take(size), size);
  }

  template <class T>
  T get() {
    T value;
    read(&value, sizeof value);
    return value;
  }

  Array open_array(std::size_t element_size) {
    auto count = get<std::uint64_t>();
    if (count > rest_.size() / element_size) return open_part(count, element_size);
    return {count, count * element_size, false};
  }

  void read_array(const Array& array, void* into) {
    array.apart ? parts_->fetch_part(into) : read(into, array.size);
  }

  /// The bytes of the body that are still unread.
  std::size_t remaining() const { return rest_.size(); }
  /// Those bytes, if they are all that is left of the message, and otherwise nothing.
  Bytes rest_if_whole() const {
    return parts_ == nullptr || parts_->next_part_size() == 0 ? rest_ : Bytes();
  }
  /// Throws unless the whole message has been read.
  void expect_end() const {
    if (!rest_.empty()) throw_mismatch();
  }

  [[noreturn]] static void throw_mismatch();
  [[noreturn]] static void throw_wrong_length(std::size_t sent, std::size_t room);

 private:
  Array open_part(std::uint64_t marked_count, std::size_t element_size) const;

  Bytes rest_;
  PartSource* parts_;
};

}  // namespace granule::codec
