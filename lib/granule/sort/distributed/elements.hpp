// From a caller's range, comparator and projection to the block that suits them.
#pragma once

#include <ranges>

#include <granule/core/session.hpp>
#include <granule/model/agent.hpp>
#include <granule/sort/distributed/exchange.hpp>
#include <granule/sort/distributed/object_block.hpp>
#include <granule/sort/distributed/text_block.hpp>

namespace granule::sorting {

/// A contiguous range that `std::ranges::sort` would accept.
template <class Range, class Compare, class Project>
concept Sortable = std::ranges::contiguous_range<Range> && std::ranges::sized_range<Range> &&
                   std::sortable<std::ranges::iterator_t<Range>, Compare, Project>;

/// The ranks of a sort: an `MPI_Comm`, or the agents of a run.
class Ranks {
 public:
  Ranks(MPI_Comm comm) : comm_(comm) {}
  Ranks(Agent& agent) : agents_(&agent.group()) {}

  /// Calls `body(group)` under the error rule.
  void run(const auto& body) const {
    if (agents_ != nullptr) {
      body(*agents_);
    } else {
      collectively(comm_, body);
    }
  }

 private:
  MPI_Comm comm_ = MPI_COMM_NULL;
  Group* agents_ = nullptr;
};

template <class T>
inline constexpr bool is_record = codec::is_plain<T> && alignof(T) <= Scratch::alignment;

template <class Range>
std::span<std::ranges::range_value_t<Range>> span_of(Range& range) {
  return {std::ranges::data(range), std::ranges::size(range)};
}

template <class T>
std::byte* bytes_of(std::span<T> elements) {
  return reinterpret_cast<std::byte*>(elements.data());
}

template <class Range, class Compare, class Project>
using OrderingOf = Ordering<std::ranges::range_value_t<Range>, Compare, Project>;

/// Calls `body(block)`.
template <class Less>
void with_block(std::span<typename Less::Element> elements, const Less& less, const auto& body) {
  using T = Less::Element;
  const auto use = [&](Block&& block) {
    body(block);
    block.commit();
  };
  if constexpr (is_record<T>) {
    use(RecordBlock(OrderFor<Less>(less), {bytes_of(elements), elements.size()},
                    signature_of<Less>()));
  } else if constexpr (std::same_as<T, std::string> && Less::bare && Less::natural) {
    use(std::move(*text_block(elements, Less::descending)));
  } else {
    use(ObjectBlock<Less>(less, elements));
  }
}

}  // namespace granule::sorting
