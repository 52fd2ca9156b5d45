#include <sys/mman.h>
#include <unistd.h>

#include <granule/core/memory.hpp>

namespace granule {

void advise_huge_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t least_bytes = 4 << 20;
  if (bytes < least_bytes) return;
  static const auto page = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
  std::align(page, page, data, bytes);
  ::madvise(data, bytes / page * page, MADV_HUGEPAGE);  // Only advice: a refusal changes nothing.
#endif
}

std::unique_ptr<std::byte[]> allocate_bytes(std::size_t size) {
  auto bytes = std::make_unique_for_overwrite<std::byte[]>(size);
  advise_huge_pages(bytes.get(), size);
  return bytes;
}

}  // namespace granule
