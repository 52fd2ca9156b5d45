// A block of elements that own memory, or must be encoded for some other reason.
#pragma once

#include <iterator>
#include <numeric>

#include <granule/sort/distributed/collectives.hpp>
#include <granule/sort/distributed/record_block.hpp>
#include <granule/sort/distributed/work.hpp>
#include <granule/sort/local/typed_order.hpp>

namespace granule::sorting {

/// Sorts pointers as plain records, so that an element is moved only when its place is known.
template <class Less>
class ObjectBlock final : public Block {
  using T = Less::Element;

 public:
  ObjectBlock(const Less& less, std::span<T> elements)
      : less_(less), elements_(elements), order_(elements.size()) {
    std::iota(order_.begin(), order_.end(), elements.data());
  }

  std::size_t size() const override { return order_.size(); }
  std::size_t element_size() const override { return sizeof(T); }
  Signature signature() const override { return signature_of<Less>(); }

  bool sort_if_easy() override {
    return std::is_sorted(elements_.begin(), elements_.end(), std::cref(less_));
  }

  void sort() override {
    const Indirect<Less> indirect{less_};
    sort_records(OrderFor<Indirect<Less>>(indirect),
                 {reinterpret_cast<std::byte*>(order_.data()), size()});
  }

  void write_pivot(std::size_t index, codec::Writer& writer) const override {
    codec::encode(writer, *order_[index]);
  }

  std::size_t count_before(codec::Reader& pivot, std::size_t begin, std::size_t end,
                           bool with_ties) override {
    T value = codec::decode<T>(pivot);
    return sorting::count_before(order_.data() + begin, end - begin, &value, with_ties,
                                 Indirect<Less>{less_});
  }

  void exchange_and_merge(Group& group, const Plan& plan) override {
    if (plan.moves_nothing(group.rank())) return;
    std::vector<std::vector<T>> runs = transfer_parcels(
        group, plan, [&](std::size_t first, std::size_t count) { return take(first, count); });
    order_.resize(plan.received_count());
    work::tree(size(), runs.size(), work::branching_comparison);
    while (runs.size() > 2) {
      std::vector<std::vector<T>> merged((runs.size() + 1) / 2);
      runs.resize(2 * merged.size());
      for (std::size_t i = 0; i < merged.size(); ++i) {
        merged[i].reserve(runs[2 * i].size() + runs[2 * i + 1].size());
        merge(std::move(runs[2 * i]), std::move(runs[2 * i + 1]), std::back_inserter(merged[i]));
      }
      runs = std::move(merged);
    }
    runs.resize(2);
    away_.clear();
    if (size() == elements_.size()) {
      merge(std::move(runs[0]), std::move(runs[1]), elements_.begin());
    } else {
      merge(std::move(runs[0]), std::move(runs[1]), std::back_inserter(away_));
    }
    std::iota(order_.begin(), order_.end(), away_.empty() ? elements_.data() : away_.data());
  }

  void commit() override {
    if (away_.empty() && std::ranges::is_sorted(order_)) return;
    std::ranges::move(take(0, size()), elements_.begin());
  }

 private:
  std::vector<T> take(std::size_t first, std::size_t count) {
    constexpr std::size_t ahead = 16;
    std::vector<T> taken;
    taken.reserve(count);
    for (std::size_t i = first; i < first + count; ++i) {
      if (i + ahead < size()) __builtin_prefetch(order_[i + ahead], 1);
      taken.push_back(std::move(*order_[i]));
    }
    return taken;
  }

  void merge(std::vector<T> a, std::vector<T> b, auto out) const {
    std::merge(std::move_iterator(a.begin()), std::move_iterator(a.end()),
               std::move_iterator(b.begin()), std::move_iterator(b.end()), out, std::cref(less_));
  }

  const Less& less_;
  std::span<T> elements_;
  std::vector<T> away_;  // Stands in for the elements while their count is another.
  std::vector<T*> order_;
};

}  // namespace granule::sorting
