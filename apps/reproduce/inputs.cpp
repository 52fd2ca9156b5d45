#include "reproduce/inputs.hpp"

#include <algorithm>
#include <random>

namespace app::reproduce {
namespace {

// Of 20,000 words, the first are the commonest, as in a language.
std::string made_up_sentence(std::mt19937& random) {
  std::string sentence;
  for (std::size_t length = 27 + random() % 20; sentence.size() < length;) {
    std::size_t commonest = 20'000 >> random() % 12;
    std::uint64_t letters = (1 + random() % commonest) * 0x9e3779b97f4a7c15;
    if (!sentence.empty()) sentence += ' ';
    for (auto count = 2 + (letters >> 61); count > 0; --count, letters /= 26)
      sentence += static_cast<char>('a' + letters % 26);
  }
  return sentence;
}

std::string next_line(std::string_view text, std::size_t& position) {
  if (position >= text.size()) position = 0;
  std::string_view line = text.substr(position, text.find('\n', position) - position);
  position += line.size() + 1;
  if (line.ends_with('\r')) line.remove_suffix(1);
  return std::string(line);
}

}  // namespace

std::vector<int> random_integers(std::int64_t count) {
  std::mt19937 random(count);
  std::vector<int> integers(count);
  std::ranges::generate(integers, [&] { return static_cast<int>(random() >> 1); });
  return integers;
}

std::vector<std::string> sentences(std::int64_t bytes, std::string_view text) {
  std::mt19937 random(bytes);
  std::vector<std::string> lines;
  for (std::size_t position = 0; bytes > 0;) {
    std::string line = text.empty() ? made_up_sentence(random) : next_line(text, position);
    if (line.empty()) continue;
    bytes -= std::ssize(line) + 1;
    lines.push_back(std::move(line));
  }
  return lines;
}

}  // namespace app::reproduce
