// A block of elements that own memory, or must be encoded for some other reason.
#pragma once

#include <iterator>

#include <granule/sort/distributed/collectives.hpp>
#include <granule/sort/distributed/record_block.hpp>
#include <granule/sort/distributed/work.hpp>
#include <granule/sort/local/typed_order.hpp>

namespace granule::sorting {

template <class Less>
class ObjectBlock final : public Block {
  using T = Less::Element;

 public:
  ObjectBlock(const Less& less, std::span<T> elements) : less_(less), elements_(elements) {}

  std::size_t size() const override { return elements_.size(); }
  std::size_t element_size() const override { return sizeof(T); }
  Signature signature() const override { return signature_of<Less>(); }

  bool sort_if_easy() override {
    return std::is_sorted(elements_.begin(), elements_.end(), std::cref(less_));
  }

  /// Sorts pointers as plain records, and only then moves the elements.
  void sort() override {
    Scratch storage;
    T** pointers = storage.reserve<T*>(size());
    for (std::size_t i = 0; i < size(); ++i) pointers[i] = elements_.data() + i;
    const Indirect<Less> indirect{less_};
    sort_records(OrderFor<Indirect<Less>>(indirect), {reinterpret_cast<std::byte*>(pointers), size()});
    std::vector<T> sorted;
    reserve_large(sorted, size());
    constexpr std::size_t ahead = 16;
    for (std::size_t i = 0; i < size(); ++i) {
      if (i + ahead < size()) __builtin_prefetch(pointers[i + ahead], 1);
      sorted.push_back(std::move(*pointers[i]));
    }
    std::ranges::move(sorted, elements_.begin());
  }

  void write_pivot(std::size_t index, codec::Writer& writer) const override {
    codec::encode(writer, elements_[index]);
  }

  std::size_t count_before(codec::Reader& pivot, std::size_t begin, std::size_t end,
                           bool with_ties) override {
    return sorting::count_before<T>(elements_.data() + begin, end - begin, codec::decode<T>(pivot),
                                    with_ties, less_);
  }

  void exchange_and_merge(Group& group, const Shares& /*shares*/, const Plan& plan) override {
    if (plan.moves_nothing(group.rank())) return;
    std::vector<std::vector<T>> runs = transfer_objects(group, plan, elements_);
    work::tree(size(), runs.size(), work::branching_comparison);
    while (runs.size() > 2) {
      std::vector<std::vector<T>> merged((runs.size() + 1) / 2);
      runs.resize(2 * merged.size());
      for (std::size_t i = 0; i < merged.size(); ++i) {
        reserve_large(merged[i], runs[2 * i].size() + runs[2 * i + 1].size());
        merge(std::move(runs[2 * i]), std::move(runs[2 * i + 1]), std::back_inserter(merged[i]));
      }
      runs = std::move(merged);
    }
    runs.resize(2);
    merge(std::move(runs[0]), std::move(runs[1]), elements_.begin());
  }

 private:
  void merge(std::vector<T> a, std::vector<T> b, auto out) const {
    std::merge(std::move_iterator(a.begin()), std::move_iterator(a.end()),
               std::move_iterator(b.begin()), std::move_iterator(b.end()), out, std::cref(less_));
  }

  const Less& less_;
  std::span<T> elements_;
};

}  // namespace granule::sorting
