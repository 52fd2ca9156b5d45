#pragma once

// Orders of records whose size is known only at run time, for the sorting kernels.

#include <granule/sort/local/key.hpp>
#include <granule/sort/local/merge_sort.hpp>
#include <granule/sort/local/record_order.hpp>
#include <granule/sort/local/record_size.hpp>
#include <ranges>
#include <vector>

namespace granule::bindings {

using sorting::Records;

/// What every order does by comparing, on top of `Base`. `Less` compares two addresses.
template <class Less, class Base>
class ByteOrder : public Base {
 public:
  ByteOrder(Less ordering, std::size_t size, auto... format)
      : Base(size, format...), less_(ordering) {}

  bool less(const std::byte* a, const std::byte* b) const final { return less_(a, b); }

  std::size_t count_before(Records sorted, const std::byte* pivot, bool with_ties) const final {
    return count_while(0, sorted.count, [&](std::size_t index) {
      return with_ties ? !less_(pivot, at(sorted, index)) : less_(at(sorted, index), pivot);
    });
  }

  std::size_t merge_cut(Records a, Records b, std::size_t count) const final {
    return count_while(
        count - std::min(count, b.count), std::min(count, a.count),
        [&](std::size_t index) { return !less_(at(b, count - index - 1), at(a, index)); });
  }

  void merge(Records a, Records b, std::byte* out) const final {
    const std::byte* a_end = at(a, a.count);
    const std::byte* b_end = at(b, b.count);
    const std::byte* left = a.data;
    const std::byte* right = b.data;
    with_size([&](auto size) {
      for (; left != a_end && right != b_end; out += size) {
        std::size_t right_step = less_(right, left) ? std::size_t{size} : 0;
        std::memcpy(out, right_step != 0 ? right : left, size);
        right += right_step;
        left += size - right_step;
      }
    });
    std::copy(right, b_end, std::copy(left, a_end, out));
  }

  std::size_t run_length(Records records, sorting::Trend trend) const final {
    std::size_t length = 1;
    for (; length < records.count; ++length) {
      const std::byte* before = at(records, length - 1);
      const std::byte* after = at(records, length);
      bool turns =
          trend == sorting::Trend::never_rises ? less_(before, after) : less_(after, before);
      if (turns != (trend == sorting::Trend::falls)) break;
    }
    return std::min(length, records.count);
  }

 protected:
  std::byte* at(Records records, std::size_t index) const {
    return records.data + index * this->record_size;
  }
  void with_size(const auto& body) const {
    sorting::with_size_among<16, 8, 12, 24, 32>(this->record_size, body);
  }
  const Less& ordering() const { return less_; }

 private:
  static std::size_t count_while(std::size_t first, std::size_t end, const auto& holds) {
    auto indices = std::views::iota(first, end);
    return first + (std::ranges::partition_point(indices, holds) - indices.begin());
  }

  Less less_;
};

/// Compares the numbers at the start of two records.
template <class Key>
struct KeyLess {
  sorting::Word word(const std::byte* record) const {
    Key key;
    std::memcpy(&key, record, sizeof key);
    return descending ? sorting::word_of<true>(key, 0) : sorting::word_of<false>(key, 0);
  }
  bool operator()(const std::byte* a, const std::byte* b) const { return word(a) < word(b); }

  bool descending;
};

template <class Key>
class KeyOrder final : public ByteOrder<KeyLess<Key>, sorting::WordOrder> {
 public:
  KeyOrder(std::size_t size, bool descending)
      : KeyOrder::ByteOrder({descending}, size,
                            sorting::KeyFormat{.words = 1, .descending = descending}) {}

  void load(Records records, std::size_t /*depth*/, sorting::Word* words) const override {
    const KeyLess<Key> keys = this->ordering();
    const std::size_t size = this->record_size;
    for (std::size_t i = 0; i < records.count; ++i) words[i] = keys.word(records.data + i * size);
  }
};

/// An order that only a callback knows.
template <class Less>
class CallbackOrder final : public ByteOrder<Less, sorting::ComparisonOrder> {
 public:
  using CallbackOrder::ByteOrder::ByteOrder;

  void classify(Records records, Records tree, sorting::BucketId* leaves) const override {
    const Less less = this->ordering();
    // A level at a time, so that no comparison waits for the one before it.
    std::fill_n(leaves, records.count, 0);
    for (std::size_t width = 1; width < tree.count; width *= 2) {
      for (std::size_t i = 0; i < records.count; ++i) {
        leaves[i] += leaves[i] + less(this->at(tree, width + leaves[i]), this->at(records, i));
      }
    }
  }

  void mark_ties(Records records, Records splitters, sorting::BucketId* buckets) const override {
    for (std::size_t i = 0; i < records.count; ++i) {
      buckets[i] +=
          buckets[i] + (buckets[i] < splitters.count &&
                        !this->less(this->at(records, i), this->at(splitters, buckets[i])));
    }
  }

  void sort(Records records, std::byte* spare) const override {
    const std::size_t count = records.count;
    std::vector<const std::byte*> places(2 * count);
    for (std::size_t i = 0; i < count; ++i) places[i] = this->at(records, i);
    const std::byte** sorted =
        sorting::merge_sort(places.data(), places.data() + count, count, Less(this->ordering()));
    this->with_size([&](auto size) {
      for (std::size_t i = 0; i < count; ++i) std::memcpy(spare + i * size, sorted[i], size);
    });
    std::copy_n(spare, count * this->record_size, records.data);
  }
};

}  // namespace granule::bindings
