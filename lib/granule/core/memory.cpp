#include <sys/mman.h>
#include <unistd.h>

#include <granule/core/memory.hpp>
#include <span>

namespace granule {
namespace {

constexpr std::size_t least_huge_bytes = 4 << 20;
constexpr std::size_t least_mapped_bytes = 128 << 10;

std::span<std::byte> whole_pages(void* data, std::size_t bytes) {
  static const auto page = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
  std::align(page, page, data, bytes);
  return {static_cast<std::byte*>(data), bytes / page * page};
}

}  // namespace

void advise_huge_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  if (bytes < least_huge_bytes) return;
  std::span pages = whole_pages(data, bytes);
  ::madvise(pages.data(), pages.size(), MADV_HUGEPAGE);  // Only advice: a refusal changes nothing.
#endif
}

void map_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_POPULATE_WRITE
  if (bytes < least_mapped_bytes || bytes >= least_huge_bytes) return;
  std::span pages = whole_pages(data, bytes);
  // Memory that malloc has handed out before is mapped already.
  unsigned char residence = 0;
  if (::mincore(pages.data(), 1, &residence) != 0 || (residence & 1) != 0) return;
  ::madvise(pages.data(), pages.size(), MADV_POPULATE_WRITE);
#endif
}

std::unique_ptr<std::byte[]> allocate_bytes(std::size_t size) {
  auto bytes = std::make_unique_for_overwrite<std::byte[]>(size);
  advise_huge_pages(bytes.get(), size);
  return bytes;
}

}  // namespace granule
