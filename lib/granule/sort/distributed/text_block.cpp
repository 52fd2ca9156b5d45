#include <granule/sort/distributed/text_block.hpp>

#include <numeric>

#include <granule/sort/distributed/collectives.hpp>
#include <granule/sort/distributed/record_block.hpp>
#include <granule/sort/local/typed_order.hpp>

namespace granule::sorting {
namespace {

constexpr std::size_t prefetch_lead = 16;
/// A length below this takes one byte.
constexpr std::size_t long_text = 255;

/// Each text's length, and then its bytes.
std::string pack(std::span<const std::string_view> texts) {
  std::size_t bytes = 0;
  for (const std::string_view text : texts) {
    bytes += 1 + (text.size() < long_text ? 0 : sizeof(std::size_t)) + text.size();
  }
  std::string packed(bytes, '\0');
  char* out = packed.data();
  for (std::size_t i = 0; i < texts.size(); ++i) {
    if (i + prefetch_lead < texts.size()) __builtin_prefetch(texts[i + prefetch_lead].data());
    const std::size_t size = texts[i].size();
    *out++ = static_cast<char>(std::min(size, long_text));
    if (size >= long_text)
      out = std::copy_n(reinterpret_cast<const char*>(&size), sizeof size, out);
    out = std::copy_n(texts[i].data(), size, out);
  }
  return packed;
}

std::string_view* unpack(const std::string& packed, std::string_view* out) {
  for (const char* next = packed.data(); next != packed.data() + packed.size();) {
    std::size_t size = static_cast<unsigned char>(*next++);
    if (size == long_text) std::memcpy(&size, std::exchange(next, next + sizeof size), sizeof size);
    *out++ = {next, size};
    next += size;
  }
  return out;
}

/// The memory of spent strings, by its capacity. Freeing it all and allocating as much again would
/// take longer than the sort.
class BufferPool {
 public:
  explicit BufferPool(std::span<std::string> spent) {
    for (std::string& string : spent) {
      if (is_pooled(string.capacity())) ++ends_[string.capacity() + 1];
    }
    std::partial_sum(ends_.begin(), ends_.end(), ends_.begin());
    next_ = ends_;
    buffers_.resize(ends_.back());
    for (std::string& string : spent) {
      if (is_pooled(string.capacity())) buffers_[ends_[string.capacity()]++] = std::move(string);
    }
  }

  void assign(std::string& string, std::string_view text) {
    const std::size_t size = text.size();
    for (std::size_t room = size; is_pooled(room) && room < size + most_slack; ++room) {
      if (next_[room] == ends_[room]) continue;
      string = std::move(buffers_[next_[room]++]);
      if (next_[room] != ends_[room]) __builtin_prefetch(buffers_[next_[room]].data(), 1);
      break;
    }
    if (size <= string.capacity() && string.capacity() <= size + most_slack + inline_capacity_) {
      string.assign(text);
    } else {
      std::string(text).swap(string);
    }
  }

 private:
  static constexpr std::size_t most_slack = 16;
  static constexpr std::size_t capacities = 512;

  bool is_pooled(std::size_t capacity) const {
    return capacity > inline_capacity_ && capacity < capacities;
  }

  std::size_t inline_capacity_ = std::string().capacity();
  std::vector<std::string> buffers_;
  std::array<std::size_t, capacities + 1> next_{};
  std::array<std::size_t, capacities + 1> ends_{};
};

template <class Compare>
class TextBlock final : public Block {
  using Less = Ordering<std::string_view, Compare, std::identity>;

 public:
  explicit TextBlock(std::span<std::string> strings)
      : strings_(strings), texts_(strings.begin(), strings.end()) {}

  std::size_t size() const override { return texts_.size(); }
  std::size_t element_size() const override { return sizeof(std::string); }
  Signature signature() const override {
    return signature_of<Ordering<std::string, Compare, std::identity>>();
  }

  bool sort_if_easy() override { return views().sort_if_easy(); }
  void sort() override { views().sort(); }

  void write_pivot(std::size_t index, codec::Writer& writer) const override {
    codec::encode(writer, texts_[index]);
  }

  std::size_t count_before(codec::Reader& pivot, std::size_t begin, std::size_t end,
                           bool with_ties) override {
    return sorting::count_before<std::string_view>(
        texts_.data() + begin, end - begin, codec::decode<std::string>(pivot), with_ties, less_);
  }

  void exchange_and_merge(Group& group, const Plan& plan) override {
    if (plan.moves_nothing(group.rank())) return;
    parcels_ = transfer_parcels(group, plan, [&](std::size_t first, std::size_t count) {
      return pack(std::span(texts_).subspan(first, count));
    });
    texts_.resize(plan.received_count());
    std::string_view* next = texts_.data();
    for (const std::string& parcel : parcels_) next = unpack(parcel, next);
    views().merge_parcels(plan.receives);
  }

  void commit() override {
    if (parcels_.empty()) {
      const auto same = [](std::string_view text, const std::string& string) {
        return text.data() == string.data();
      };
      if (std::ranges::equal(texts_, strings_, same)) return;
      unpack(parcels_.emplace_back(pack(texts_)), texts_.data());
    }
    BufferPool pool(strings_);
    for (std::size_t i = 0; i < size(); ++i) pool.assign(strings_[i], texts_[i]);
  }

 private:
  RecordBlock views() { return {order_, {reinterpret_cast<std::byte*>(texts_.data()), size()}}; }

  Less less_{};
  TypedWordOrder<Less> order_{less_};
  std::span<std::string> strings_;
  std::vector<std::string> parcels_;
  std::vector<std::string_view> texts_;  // Of the parcels, or at first of the strings.
};

}  // namespace

std::unique_ptr<Block> text_block(std::span<std::string> strings, bool descending) {
  if (descending) return std::make_unique<TextBlock<std::greater<>>>(strings);
  return std::make_unique<TextBlock<std::less<>>>(strings);
}

}  // namespace granule::sorting
