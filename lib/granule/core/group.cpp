#include <fmt/format.h>

#include <bit>
#include <granule/core/group.hpp>
#include <utility>

namespace granule {

void detail::throw_unequal_lengths(std::size_t lower, std::size_t upper) {
  throw Error(fmt::format("a reduction needs ranges of one length, but met lengths {} and {}",
                          lower, upper));
}

void Group::barrier() {
  fold(post::Purpose::barrier, true, [](bool& /*lower*/, bool& /*upper*/) {});
}

void Group::spread(const Outbound& value, const Inbound& into, int root) {
  Messenger link = for_collective(post::Purpose::broadcast);
  link.overlap([&] {
    address_of(root);
    auto place = static_cast<unsigned>((rank() - root + size()) % size());
    // A binomial tree: the lowest set bit of a place leads to its parent.
    auto reach = static_cast<int>(place == 0 ? std::bit_ceil<unsigned>(size()) : place & -place);
    if (place != 0) link.receive_erased((rank() - reach + size()) % size(), into);
    for (int step = reach / 2; step > 0; step /= 2) {
      if (static_cast<int>(place) + step < size())
        link.post_erased((rank() + step) % size(), value);
    }
  });
}

// Recursive doubling. Where the size is not a power of two, the first ranks pair up, and the odd
// one of each pair stands for both.
void Group::fold_erased(post::Purpose purpose, const Outbound& own, const Inbound& other,
                        FunctionRef<void(Side)> join) {
  Messenger link = for_collective(purpose);
  int places = static_cast<int>(std::bit_floor<unsigned>(size()));
  int pairs = size() - places;
  bool paired = rank() < 2 * pairs;
  link.overlap([&] {
    if (paired && rank() % 2 == 0) {
      link.shift_erased(rank() + 1, own, rank() + 1, other);
      return join(Side::whole);
    }
    if (paired) {
      link.receive_erased(rank() - 1, other);
      join(Side::lower);
    }
    int place = paired ? rank() / 2 : rank() - pairs;
    for (int bit = 1; bit < places; bit *= 2) {
      int across = place ^ bit;
      int partner = across < pairs ? 2 * across + 1 : across + pairs;
      link.shift_erased(partner, own, partner, other);
      join(partner < rank() ? Side::lower : Side::upper);
    }
    if (paired) link.send_erased(rank() - 1, own);
  });
}

void Group::expect_one_for_each(std::size_t count) const {
  if (std::cmp_equal(count, size())) return;
  throw Error(
      fmt::format("all_to_all needs {} values, one for each rank, but got {}", size(), count));
}

}  // namespace granule
