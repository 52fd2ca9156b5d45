#include "model/kernels.hpp"

TEST_CASE("a block of more than 2 GiB goes out and comes back") {
  constexpr std::size_t count = (std::size_t{1} << 31) + 12'345;
  constexpr std::size_t stride = 4093;
  auto mark = [](std::size_t index) { return static_cast<char>(index / stride % 127 + 1); };
  auto is_marked = [&](const std::vector<char>& bytes) {
    bool right = bytes.size() == count && bytes.back() == 'z';
    for (std::size_t index = 0; right && index < count; index += stride)
      right = bytes[index] == mark(index);
    return right;
  };

  std::vector<char> input;
  if (test::rank() == 0) {
    granule::reserve_large(input, count);
    input.resize(count, 'z');
    for (std::size_t index = 0; index < count; index += stride) input[index] = mark(index);
  }
  auto kernel = [&](granule::Agent& /*agent*/, std::vector<char> block) {
    CHECK(is_marked(block));
    return block;
  };
  auto outcome = granule::run(MPI_COMM_WORLD, std::move(input), kernel, {.dedicated_host = true});
  if (test::rank() == 0) CHECK(is_marked(outcome.result));
}
