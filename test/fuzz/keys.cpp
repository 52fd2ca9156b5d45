// The key parser, and the sort keys that it leads to. Its input is a
// key as after -k, a newline, a field separator (a newline for none), and then a line to encode.
#include <granule/lines/order.hpp>
#include <stdexcept>
#include <string>

#include "fuzz/target.hpp"

namespace fuzz {
namespace {

namespace lines = granule::lines;

/// Buffers are no larger than promised, so that the sanitizer sees any step past them.
std::string encode(const lines::Order& order, std::string_view line, char filler, std::size_t room,
                   std::size_t skip) {
  std::vector<char> padded(line.size() + lines::padding, filler);
  line.copy(padded.data(), line.size());
  std::vector<char> key(room + lines::padding);
  line = {padded.data(), line.size()};
  std::string result(order.encode(line, {key.data(), room}, skip));
  std::string_view in_batch;
  order.encode_all({&line, 1}, key.data(), room, &in_batch);
  require(skip > 0 || in_batch == result);
  return result;
}

void check_sort_key(const lines::Order& order, std::string_view line) {
  std::size_t room = order.room_for_keys(line.size() + 1, 1);
  std::string key = encode(order, line, '\n', room + 1, 0);
  require(key.size() <= room);
  for (char filler : {'7', '.', 'N', ' '}) require(encode(order, line, filler, room, 0) == key);
  std::size_t skip = key.size() / 3;
  require(encode(order, line, '\n', skip + 1, skip) == key.substr(skip, skip + 1));
}

}  // namespace

void keys(std::string_view input) {
  const std::size_t size = input.size();
  std::string_view key = input.substr(0, input.find('\n'));
  try {
    lines::Ordering ordering{.keys = {lines::parse_key(key)}, .stable = size % 2 == 0};
    if (size < key.size() + 2) return;
    if (char separator = input[key.size() + 1]; separator != '\n') ordering.separator = separator;
    check_sort_key(lines::Order(ordering), input.substr(key.size() + 2));
  } catch (const std::invalid_argument& error) {
    require(std::string_view(error.what()).find('\n') == std::string_view::npos);
  }
}

}  // namespace fuzz
