#pragma once

#include <atomic>
#include <granule/lines/text.hpp>
#include <mutex>
#include <string>

namespace granule::lines {

/// What spools share: an allowance of memory, and the folders for what does not fit in it.
class Storage {
 public:
  /// Uses the `folders` in turn, or the system's if there are none.
  Storage(std::size_t memory, std::vector<std::string> folders);

  /// Takes from `least` to `most` bytes of the allowance and returns how many, or else returns 0.
  std::size_t take(std::size_t least, std::size_t most);
  void give_back(std::size_t bytes) { free_ += bytes; }
  files::File temporary_file();

 private:
  std::atomic<std::size_t> free_;
  std::vector<std::string> folders_;
  std::atomic<std::size_t> files_made_ = 0;
};

/// Keeps bytes until it is destroyed: in memory while the allowance lasts, and then in one unnamed
/// temporary file. Threads may add to it at once.
class Spool {
 public:
  explicit Spool(Storage& storage) : storage_(&storage) {}
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;
  ~Spool() { storage_->give_back(taken_); }

  /// Adds a copy of `bytes`.
  Extent append(std::string_view bytes);
  /// Adds the `size` bytes that `fill` puts in the place that it is given: their final place if
  /// that is in memory, or else `spare`.
  Extent append(std::size_t size, Buffer& spare, const std::function<void(char*)>& fill);
  /// A sink that adds to this spool.
  Sink sink() {
    return [this](std::string_view bytes) { append(bytes); };
  }

  /// Everything that has been added.
  const Text& text() const { return text_; }

 private:
  Extent allocate(std::size_t size);

  Storage* storage_;
  std::mutex mutex_;
  std::vector<Buffer> slabs_;
  std::size_t slab_size_ = 0;
  std::size_t slab_used_ = 0;
  std::size_t taken_ = 0;
  files::File file_;
  std::uint64_t file_size_ = 0;
  Text text_;
};

}  // namespace granule::lines
