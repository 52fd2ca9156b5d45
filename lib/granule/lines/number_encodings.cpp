#include <clocale>
#include <cmath>
#include <cstdlib>
#include <granule/lines/encodings.hpp>
#include <limits>
#include <string>

namespace granule::lines {
namespace {

/// The first byte of zero. Positive numbers begin higher; negative ones are those, inverted.
constexpr std::uint64_t zero_mark = 0x80;

/// GNU sort 9.1 skips this byte before the decimal point, as it would a thousands separator.
constexpr char group_separator = '\x80';

/// Sixteen digits as the half bytes of a word, the first on top, each one more than its value.
std::uint64_t pack_digits(Block digits) {
  using Pairs [[gnu::vector_size(16)]] = std::uint16_t;
  using Packed [[gnu::vector_size(8)]] = std::uint8_t;
  auto pairs = std::bit_cast<Pairs>((digits + 1) & 0xf);
  pairs = std::endian::native == std::endian::little ? pairs << 4 | pairs >> 8 : pairs >> 4 | pairs;
  return big_endian(std::bit_cast<std::uint64_t>(__builtin_convertvector(pairs, Packed)));
}

/// A word with ones in its first `count` half bytes, for a count below 16.
std::uint64_t first_halves(std::size_t count) { return ~(~std::uint64_t{0} >> (4 * count)); }

/// Writes decimal digits two to a byte, and a half byte that ends them and is lower than any.
class DigitPacker {
 public:
  /// Adds padded `digits`, as many at a time as leave room for one that waits.
  void add(std::string_view digits, KeyWriter& out) {
    while (!digits.empty()) {
      std::size_t count = std::min<std::size_t>(digits.size(), 14);
      waiting_ |= (pack_digits(load_block(digits.data())) & first_halves(count)) >> (4 * halves_);
      halves_ += count;
      out.put_first(waiting_, halves_ / 2);
      waiting_ <<= 8 * (halves_ / 2);
      halves_ %= 2;
      digits.remove_prefix(count);
    }
  }

  void finish(KeyWriter& out) const { out.put_first(waiting_, 1); }

 private:
  std::uint64_t waiting_ = 0;
  std::size_t halves_ = 0;
};

/// A number of any length, as -n reads it.
struct Decimal {
  explicit Decimal(std::string_view field) {
    const char* end = field.data() + field.size();
    const char* at = skip_while(field.data(), end, is_blank);
    negative = (at < end ? *at : '\0') == '-';
    start = at + static_cast<int>(negative);
    const char* first =
        skip_while(start, end, [](char byte) { return byte == '0' || byte == group_separator; });
    at = skip_digits(first, end);
    whole_digits = at - first;
    for (; at < end && (*at == group_separator || is_digit(*at)); ++at) {
      whole_digits += static_cast<std::size_t>(is_digit(*at));
    }
    whole = {first, at};
    if (at < end && *at == '.') {
      fraction = {at + 1, skip_digits(at + 1, end)};
      fraction = fraction.substr(0, fraction.find_last_not_of('0') + 1);
    }
  }

  void write(KeyWriter& writer) const {
    if (whole.empty() && fraction.empty()) return writer.put(zero_mark);
    KeyWriter out = writer;  // A copy stays in registers.
    out.invert_if(negative);
    out.put_count(whole_digits, zero_mark + 1);
    DigitPacker digits;
    if (whole.size() == whole_digits) {
      digits.add(whole, out);
    } else {
      for (const char& byte : whole) digits.add({&byte, byte == group_separator ? 0U : 1U}, out);
    }
    digits.add(fraction, out);
    digits.finish(out);
    out.invert_if(negative);
    writer = out;
  }

  bool negative;
  const char* start;  ///< Just after the sign.
  std::size_t whole_digits;
  std::string_view whole;     ///< Without leading zeros.
  std::string_view fraction;  ///< Without trailing zeros.
};

/// Does what `Decimal` does, in a third of the time, if the field begins with an integer that fits
/// in one word and has no leading zero. Returns whether it does.
bool write_short_integer(std::string_view field, KeyWriter& out) {
  constexpr std::size_t most_digits = 13;
  const char* end = field.data() + field.size();
  const char* at = skip_while(field.data(), end, is_blank);
  if (at == end) return false;
  auto negative = static_cast<std::uint64_t>(*at == '-');
  at += negative;
  Block block = load_block(at);
  std::size_t count = std::min<std::size_t>(first_marked(other_than_digits(block)), end - at);
  if (count == 0 || count > most_digits || *at == '0') return false;
  if (at[count] == '.' || at[count] == group_separator) return false;
  std::uint64_t digits = pack_digits(block) & first_halves(count);
  out.put_first(((zero_mark + 1 + count) << 56 | digits >> 8) ^ -negative, count / 2 + 2);
  return true;
}

[[gnu::noinline]] void write_decimal(std::string_view field, KeyWriter& out) {
  Decimal(field).write(out);
}

void write_numeric(std::string_view field, const Modifiers& /*modifiers*/, KeyWriter& out) {
  if (write_short_integer(field, out)) [[likely]] {
    return;
  }
  KeyWriter copy = out;  // Passing `out` itself would keep it out of registers.
  write_decimal(field, copy);
  out = copy;
}

/// 1 for a number that K follows, 2 for M, and so on; 0 for zero, and without a unit.
std::size_t unit_of(const char* number, const char* end, bool fold_case) {
  const char* at = skip_digits(number, end);
  if (at < end && *at == '.') at = skip_digits(at + 1, end);
  if (at == end || std::all_of(number, at, [](char byte) { return byte <= '0'; })) return 0;
  return std::string_view("KMGTPEZY").find(fold_case || *at == 'k' ? to_upper(*at) : *at) + 1;
}

void write_human_numeric(std::string_view field, const Modifiers& modifiers, KeyWriter& out) {
  Decimal number(field);
  std::size_t unit = unit_of(number.start, field.data() + field.size(), modifiers.fold_case);
  out.put(number.negative ? zero_mark - unit : zero_mark + unit);
  number.write(out);
}

std::optional<long double> read_float(std::string_view field) {
  static const locale_t c_locale = ::newlocale(LC_ALL_MASK, "C", nullptr);
  const char* end = field.data() + field.size();
  const char* start = skip_while(
      field.data(), end, [](char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); });
  // strtold needs a terminated copy, which can stop at the first byte that no number has.
  std::string text(start, skip_while(start, end, [](char byte) {
                     return is_digit(byte) || is_letter(byte) ||
                            std::string_view("+-.()_").find(byte) != std::string_view::npos;
                   }));
  char* stop = nullptr;
  long double value = ::strtold_l(text.c_str(), &stop, c_locale);
  return stop == text.c_str() ? std::nullopt : std::optional(value);
}

/// NaNs are ordered by their bytes in memory, without the padding of the 80-bit format.
void write_nan(long double value, KeyWriter& out) {
  constexpr bool is_80_bits = std::numeric_limits<long double>::digits == 64;
  unsigned char bytes[is_80_bits ? 10 : sizeof value];
  std::memcpy(bytes, &value, sizeof bytes);
  for (unsigned char byte : bytes) out.put(byte);
}

void write_magnitude(long double value, KeyWriter& out) {
  if (std::isinf(value)) return out.put(zero_mark + 2);
  out.put(zero_mark + 1);
  int exponent = 0;
  long double fraction = std::frexp(value, &exponent);
  out.put_first(static_cast<std::uint64_t>(exponent + 0x8000) << 48, 2);
  for (int bits = 0; bits < std::numeric_limits<long double>::digits; bits += 64) {
    fraction *= 0x1p64L;
    auto word = static_cast<std::uint64_t>(fraction);
    out.put_first(word, 8);
    fraction -= static_cast<long double>(word);
  }
}

void write_general_numeric(std::string_view field, const Modifiers& /*modifiers*/, KeyWriter& out) {
  std::optional<long double> value = read_float(field);
  if (!value) return out.put(0);
  if (*value == 0) return out.put(zero_mark);
  if (std::isnan(*value)) {
    out.put(1);
    return write_nan(*value, out);
  }
  out.invert_if(*value < 0);
  write_magnitude(std::abs(*value), out);
  out.invert_if(*value < 0);
}

}  // namespace

const Encoding numeric_encoding = make_encoding<write_numeric>(1, 2);
const Encoding human_numeric_encoding = make_encoding<write_human_numeric>(1, 3);
const Encoding general_numeric_encoding = make_encoding<write_general_numeric>(0, 19);

}  // namespace granule::lines
