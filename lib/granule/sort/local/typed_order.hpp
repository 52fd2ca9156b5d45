// The few loops that must know a record's type: all that a caller's compiler has to instantiate.
#pragma once

#include <vector>

#include <granule/sort/local/merge_sort.hpp>
#include <granule/sort/local/ordering.hpp>
#include <granule/sort/local/record_order.hpp>

namespace granule::sorting {

/// What every order does by comparing, on top of `Base`.
template <class Less, class Base>
class TypedOrder : public Base {
 public:
  using T = Less::Element;

  explicit TypedOrder(const Less& ordering, auto... format)
      : Base(sizeof(T), format...), less_(ordering) {}

  bool less(const std::byte* a, const std::byte* b) const final {
    return less_(*typed(a), *typed(b));
  }

  std::size_t count_before(Records sorted, const std::byte* pivot, bool with_ties) const final {
    return sorting::count_before(typed(sorted.data), sorted.count, *typed(pivot), with_ties, less_);
  }

  std::size_t merge_cut(Records a, Records b, std::size_t count) const final {
    return sorting::merge_cut(typed(a.data), a.count, typed(b.data), b.count, count, less_);
  }

  void merge(Records a, Records b, std::byte* out) const final {
    merge_records(typed(a.data), a.count, typed(b.data), b.count, typed(out), less_);
  }

  std::size_t run_length(Records records, Trend trend) const final {
    const T* elements = typed(records.data);
    const std::size_t first = trend == Trend::never_rises ? 0 : 1;
    const bool expected = trend == Trend::falls;
    std::size_t length = 1;
    while (length < records.count &&
           less_(elements[length - 1 + first], elements[length - first]) == expected) {
      ++length;
    }
    return std::min(length, records.count);
  }

 protected:
  static T* typed(std::byte* bytes) { return reinterpret_cast<T*>(bytes); }
  static const T* typed(const std::byte* bytes) { return reinterpret_cast<const T*>(bytes); }
  const Less& ordering() const { return less_; }

 private:
  const Less& less_;
};

template <class Less>
class TypedWordOrder final : public TypedOrder<Less, WordOrder> {
  using T = Less::Element;
  using Key = Less::Key;

 public:
  explicit TypedWordOrder(const Less& ordering)
      : TypedOrder<Less, WordOrder>(ordering, key_format()) {}

  void load(Records records, std::size_t depth, Word* words) const override {
    // With the depth a constant, all but the fields in that word fold away.
    if constexpr (FixedKey<Key>) {
      if (word_count<Key> == 1 || depth == 0) return load_at(records, 0, words);
    }
    load_at(records, depth, words);
  }

  std::size_t skip_shared_words(Records records, std::size_t depth) const override {
    if constexpr (TextKey<Key>) {
      const T* elements = this->typed(records.data);
      const auto& first = this->ordering().key(elements[0]);
      std::string_view shared = std::string_view(first).substr(7 * depth);
      for (std::size_t i = 1; i < records.count && shared.size() > 7; ++i) {
        prefetch(elements + i, records.count - i, depth);
        const auto& key = this->ordering().key(elements[i]);
        const std::string_view rest = std::string_view(key).substr(7 * depth);
        if (rest.starts_with(shared)) continue;
        shared = {shared.begin(), std::ranges::mismatch(shared, rest).in1};
      }
      if (!shared.empty()) depth += (shared.size() - 1) / 7;
    }
    return depth;
  }

 private:
  static constexpr KeyFormat key_format() {
    using enum KeyFormat::Number;
    KeyFormat result{.descending = Less::descending};
    if constexpr (FixedKey<Key>) result.words = word_count<Key>;
    if constexpr (Less::bare && std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8)) {
      result.number = std::is_signed_v<T> ? integer : natural;
      if (std::floating_point<T>) result.number = real;
    }
    return result;
  }

  [[gnu::always_inline]] void load_at(Records records, std::size_t depth, Word* words) const {
    const T* elements = this->typed(records.data);
    for (std::size_t i = 0; i < records.count; ++i) {
      prefetch(elements + i, records.count - i, depth);
      words[i] = word_of<Less::descending>(this->ordering().key(elements[i]), depth);
    }
  }

  /// Fetches an element well ahead, and the text of one that has had time to arrive.
  void prefetch([[maybe_unused]] const T* next, [[maybe_unused]] std::size_t left,
                [[maybe_unused]] std::size_t depth) const {
    [[maybe_unused]] constexpr std::size_t ahead = 16;
    if constexpr (std::is_pointer_v<T>) {
      if (left > 2 * ahead) __builtin_prefetch(next[2 * ahead]);
    }
    if constexpr (TextKey<Key> && std::is_reference_v<decltype(this->ordering().key(*next))>) {
      if (left > ahead) __builtin_prefetch(this->ordering().key(next[ahead]).data() + 7 * depth);
    }
  }
};

template <class Less>
class TypedComparisonOrder final : public TypedOrder<Less, ComparisonOrder> {
  using T = Less::Element;

 public:
  using TypedOrder<Less, ComparisonOrder>::TypedOrder;

  void classify(Records records, Records tree, BucketId* leaves) const override {
    constexpr std::size_t abreast = 8;
    const T* elements = this->typed(records.data);
    std::size_t i = 0;
    for (; i + abreast <= records.count; i += abreast) {
      descend<abreast>(elements + i, tree, leaves + i);
    }
    for (; i < records.count; ++i) descend<1>(elements + i, tree, leaves + i);
  }

  void mark_ties(Records records, Records splitters, BucketId* buckets) const override {
    const T* elements = this->typed(records.data);
    const T* sorted = this->typed(splitters.data);
    for (std::size_t i = 0; i < records.count; ++i) {
      const std::size_t below = buckets[i];
      const bool tie = below < splitters.count && !this->ordering()(elements[i], sorted[below]);
      buckets[i] = static_cast<BucketId>(2 * below + tie);
    }
  }

  void sort(Records records, std::byte* spare) const override {
    T* elements = this->typed(records.data);
    T* result = this->typed(spare);
    const std::size_t count = records.count;
    if constexpr (sizeof(T) <= 32) {
      result = merge_sort(elements, result, count, this->ordering());
    } else {
      std::vector<const T*> pointers(2 * count);
      for (std::size_t i = 0; i < count; ++i) pointers[i] = elements + i;
      const T** sorted = merge_sort(pointers.data(), pointers.data() + count, count,
                                    Indirect<Less>{this->ordering()});
      for (std::size_t i = 0; i < count; ++i) copy_records(sorted[i], 1, result + i);
    }
    if (result != elements) copy_records(result, count, elements);
  }

 private:
  /// Runs several binary searches in step, so that none waits for its own loads.
  template <std::size_t Count>
  void descend(const T* elements, Records tree, BucketId* leaves) const {
    const T* nodes = this->typed(tree.data);
    std::size_t node[Count];
    std::fill_n(node, Count, 1);
    for (std::size_t width = 1; width < tree.count; width *= 2) {
#pragma GCC unroll 8
      for (std::size_t i = 0; i < Count; ++i) {
        node[i] += node[i] + std::size_t{this->ordering()(nodes[node[i]], elements[i])};
      }
    }
    for (std::size_t i = 0; i < Count; ++i) leaves[i] = static_cast<BucketId>(node[i] - tree.count);
  }
};

template <class Less>
using OrderFor =
    std::conditional_t<Less::by_words, TypedWordOrder<Less>, TypedComparisonOrder<Less>>;

}  // namespace granule::sorting
