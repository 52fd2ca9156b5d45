#include <sys/mman.h>

#include <granule/lines/buffer.hpp>
#include <new>

namespace granule::lines {

Buffer::~Buffer() {
  if (data_ != nullptr) ::munmap(data_, mapped_);
}

void Buffer::grow(std::size_t size) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  std::size_t unit = size >= 8 * huge_page ? huge_page : std::size_t{64} << 10;
  std::size_t length = (size + padding + unit - 1) / unit * unit;
  void* place = data_ != nullptr ? ::mremap(data_, mapped_, length, MREMAP_MAYMOVE)
                                 : ::mmap(nullptr, length, PROT_READ | PROT_WRITE,
                                          MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (place == MAP_FAILED) throw std::bad_alloc();
  if (length >= huge_page) ::madvise(place, length, MADV_HUGEPAGE);
  mapped_ = length;
  data_ = place;
}

}  // namespace granule::lines
