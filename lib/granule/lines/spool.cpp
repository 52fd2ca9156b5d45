#include <granule/lines/bytes.hpp>
#include <granule/lines/spool.hpp>

namespace granule::lines {

Storage::Storage(std::size_t memory, std::vector<std::string> folders)
    : free_(memory), folders_(std::move(folders)) {
  if (folders_.empty()) folders_.push_back(files::temporary_folder());
}

std::size_t Storage::take(std::size_t least, std::size_t most) {
  for (std::size_t left = free_; left >= least;) {
    // Half of what is left stays for other spools.
    std::size_t taken = std::max(least, std::min(most, left / 2));
    if (free_.compare_exchange_weak(left, left - taken)) return taken;
  }
  return 0;
}

files::File Storage::temporary_file() {
  return files::File::temporary(folders_[files_made_++ % folders_.size()]);
}

Extent Spool::allocate(std::size_t size) {
  std::scoped_lock lock(mutex_);
  if (size > slab_size_ - slab_used_) {
    constexpr std::size_t smallest_slab = std::size_t{64} << 10;
    std::size_t wanted = std::max({smallest_slab, 16 * size, taken_ / 2});
    if (std::size_t granted = storage_->take(size, wanted)) {
      taken_ += granted;
      slabs_.emplace_back().reserve(granted);
      slabs_.back().avoid_huge_pages();
      slab_size_ = granted;
      slab_used_ = 0;
    }
  }
  Extent extent{.size = size, .is_spooled = true};
  if (size <= slab_size_ - slab_used_) {
    extent.memory = slabs_.back().data();
    extent.offset = std::exchange(slab_used_, slab_used_ + size);
    slabs_.back().prepare(extent.offset, size);
  } else {
    if (!file_) file_ = storage_->temporary_file();
    extent.file = &file_;
    extent.offset = std::exchange(file_size_, file_size_ + size);
  }
  text_.append(extent);
  return extent;
}

Extent Spool::append(std::string_view bytes) {
  if (bytes.empty()) return {};
  Extent extent = allocate(bytes.size());
  extent.overwrite(bytes);
  return extent;
}

Extent Spool::append(std::size_t size, Buffer& spare, const std::function<void(char*)>& fill) {
  if (size == 0) return {};
  Extent extent = allocate(size);
  if (extent.file == nullptr) {
    fill(const_cast<char*>(extent.memory) + extent.offset);
  } else {
    fill(spare.reserve(size));
    extent.overwrite({spare.data(), size});
  }
  return extent;
}

}  // namespace granule::lines
