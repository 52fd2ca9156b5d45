// One rank's elements, as the distributed algorithms see them.
#pragma once

#include <granule/core/group.hpp>
#include <granule/sort/distributed/shares.hpp>

namespace granule::sorting {

/// What must be the same on every rank, as far as it can be checked.
struct Signature {
  enum class Direction : std::uint8_t { ascending, descending, unknown };

  std::uint32_t type;
  Direction direction;
};

template <class Less>
Signature signature_of() {
  using enum Signature::Direction;
  const auto natural = Less::descending ? descending : ascending;
  return {codec::type_id<typename Less::Element>(), Less::natural ? natural : unknown};
}

/// All that it does is stable. Its size may change, but must be what it was by `commit`.
class Block {
 public:
  virtual ~Block() = default;

  virtual std::size_t size() const = 0;
  virtual std::size_t element_size() const = 0;
  virtual Signature signature() const = 0;

  /// Sorts if that takes no more than a pass or two; otherwise returns false at once.
  virtual bool sort_if_easy() = 0;
  virtual void sort() = 0;

  /// Writes an element, for `count_before` on any rank.
  virtual void write_pivot(std::size_t index, codec::Writer& writer) const = 0;

  /// Reads a pivot, and counts the elements of the sorted [begin, end) that are less than it or,
  /// `with_ties`, not greater.
  virtual std::size_t count_before(codec::Reader& pivot, std::size_t begin, std::size_t end,
                                   bool with_ties) = 0;

  /// Sends the sorted elements as planned, and merges what arrives. Collective.
  virtual void exchange_and_merge(Group& group, const Plan& plan) = 0;

  /// Leaves the result in the caller's elements, if it is not there yet. It is the last call.
  virtual void commit() {}

  /// Does the whole of a sort of one level, if this kind of block has a faster way than sorting,
  /// exchanging and merging. Collective; the answer is the same on every rank.
  virtual bool sort_by_shortcut(Group& /*group*/, const Shares& /*shares*/, bool /*all_sorted*/) {
    return false;
  }
};

}  // namespace granule::sorting
