#include <boost/crc.hpp>
#include <granule/model/map/checksum.hpp>
#include <utility>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace granule::mapping {
namespace {

constexpr std::uint64_t ones = ~std::uint64_t{0};
using Crc = boost::crc_optimal<64, 0x42f0e1eba9ea3693, ones, ones, true, true>;

#ifdef __x86_64__
constexpr std::size_t block_size = sizeof(__m128i);

// Folds the whole blocks into one that leaves the same remainder. Returns the bytes after them.
__attribute__((target("pclmul"))) codec::Bytes fold_blocks(codec::Bytes bytes, Crc& crc) {
  auto take_block = [&] {
    const std::byte* block = std::exchange(bytes, bytes.subspan(block_size)).data();
    return _mm_loadu_si128(reinterpret_cast<const __m128i*>(block));
  };
  // x^191 and x^127, modulo the polynomial and reflected, carry the two halves a block further.
  const __m128i powers{static_cast<long long>(0xe05dd497ca393ae4),
                       static_cast<long long>(0xdabe95afc7875f40)};
  __m128i folded = take_block() ^ __m128i { -1, 0 };
  while (bytes.size() >= block_size) {
    folded = _mm_clmulepi64_si128(folded, powers, 0x00) ^
             _mm_clmulepi64_si128(folded, powers, 0x11) ^ take_block();
  }
  crc.reset(0);
  crc.process_bytes(&folded, block_size);
  return bytes;
}
#endif

}  // namespace

std::uint64_t checksum(codec::Bytes bytes) {
  Crc crc;
#ifdef __x86_64__
  if (bytes.size() >= 2 * block_size && __builtin_cpu_supports("pclmul")) {
    bytes = fold_blocks(bytes, crc);
  }
#endif
  crc.process_bytes(bytes.data(), bytes.size());
  return crc.checksum();
}

}  // namespace granule::mapping
