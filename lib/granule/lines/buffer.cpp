#include <sys/mman.h>
#include <unistd.h>

#include <granule/lines/buffer.hpp>
#include <new>

namespace granule::lines {

namespace {

const auto page_size = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));

}  // namespace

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

void Buffer::avoid_huge_pages() const { ::madvise(data_, mapped_, MADV_NOHUGEPAGE); }

void Buffer::prepare(std::size_t offset, std::size_t size) const {
#ifdef MADV_POPULATE_WRITE
  std::size_t before = offset % page_size;
  ::madvise(data() + offset - before, size + before, MADV_POPULATE_WRITE);
#endif
}

void discard_pages(const char* memory, std::size_t offset, std::size_t size) {
  std::size_t begin = offset + -offset % page_size;
  std::size_t end = (offset + size) / page_size * page_size;
  if (begin < end) ::madvise(const_cast<char*>(memory) + begin, end - begin, MADV_DONTNEED);
}

}  // namespace granule::lines
