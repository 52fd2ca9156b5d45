// Tests the vector code in every instruction set that this processor has.
#include <granule/lines/simd.hpp>
#include <random>

#include "support/catch.hpp"

namespace {

using granule::lines::InnerLoops;
using granule::lines::LineScanner;
using granule::lines::padding;

void check_sort(std::vector<std::uint64_t> words) {
  const std::size_t count = words.size();
  CAPTURE(count);
  words.resize(count + padding / 8, 7);  // The padding must stay as it is.
  std::vector<std::uint64_t> expected = words;
  std::sort(expected.data(), expected.data() + count);
  for (const InnerLoops& loops : InnerLoops::supported()) {
    std::vector<std::uint64_t> sorted = words;
    std::vector<std::uint64_t> spare(words.size());
    loops.sort_words({sorted.data(), count}, spare.data());
    REQUIRE((sorted == expected));
  }
}

}  // namespace

TEST_CASE("Words of every count are sorted, from any order") {
  std::mt19937_64 random(1);
  for (std::size_t count = 0; count < 50000; count += 1 + count / 300 * count) {
    std::vector<std::uint64_t> words(count);
    std::ranges::generate(words, std::ref(random));
    check_sort(words);
    std::ranges::sort(words);
    check_sort(words);
    std::ranges::reverse(std::span(words).subspan(count / 2));
    check_sort(words);
  }
}

TEST_CASE("Every line's start is found, and none in the padding") {
  std::mt19937 random(2);
  for (unsigned odds : {1, 2, 9, 70, 900}) {
    std::string text(3000 + odds + padding, '\n');
    const std::string_view all(text.data(), text.size() - padding);
    std::vector<const char*> expected;
    for (std::size_t at = 0; at < all.size(); ++at) {
      random() % odds == 0 ? expected.push_back(&text[at + 1]) : void(text[at] = '\x8a');
    }
    for (const InnerLoops& loops : InnerLoops::supported()) {
      std::vector<const char*> found;
      std::array<const char*, LineScanner::batch_size> starts{};
      for (std::string_view rest = all; !rest.empty();) {
        std::size_t count = loops.find_line_starts(rest, '\n', starts.data());
        found.insert(found.end(), starts.data(), starts.data() + count);
      }
      REQUIRE((found == expected));
    }
  }
}
