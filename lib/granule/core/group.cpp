#include <fmt/format.h>

#include <bit>
#include <granule/core/butterfly.hpp>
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
    bool has_passed_on = false;
    auto pass_on = [&](const Outbound& message) {
      for (int step = reach / 2; step > 0; step /= 2) {
        if (static_cast<int>(place) + step >= size()) continue;
        link.post_erased((rank() + step) % size(), message);
      }
      has_passed_on = true;
    };
    // Copying a message is quicker than encoding it again, unless it has parts that need no copy.
    auto pass_on_copies = [&](codec::Bytes body) {
      auto copy = [&](codec::Writer& writer) { writer.write(body.data(), body.size()); };
      if (!body.empty()) pass_on({value.type, copy});
    };
    auto read = [&](codec::Reader& reader) {
      pass_on_copies(reader.rest_if_whole());
      into.read(reader);
    };
    if (place != 0) {
      link.receive_erased((rank() - reach + size()) % size(), {into.type, read});
    } else if (size() > 2) {
      codec::Writer once(true);
      value.write(once);
      if (once.parts().empty()) pass_on_copies(once.body());
    }
    if (!has_passed_on) pass_on(value);
  });
}

void Group::fold_erased(post::Purpose purpose, const Outbound& own, const Inbound& other,
                        FunctionRef<void(Side)> join) {
  Messenger link = for_collective(purpose);
  const Butterfly butterfly(link);
  link.overlap([&] {
    if (butterfly.is_stood_for()) {
      link.shift_erased(rank() + 1, own, rank() + 1, other);
      return join(Side::whole);
    }
    if (butterfly.stands_for_two()) {
      link.receive_erased(rank() - 1, other);
      join(Side::lower);
    }
    for (int bit = 1; bit < butterfly.places(); bit *= 2) {
      int partner = butterfly.partner(bit);
      link.shift_erased(partner, own, partner, other);
      join(partner < rank() ? Side::lower : Side::upper);
    }
    if (butterfly.stands_for_two()) link.send_erased(rank() - 1, own);
  });
}

void Group::expect_one_for_each(std::size_t count) const {
  if (std::cmp_equal(count, size())) return;
  throw Error(
      fmt::format("all_to_all needs {} values, one for each rank, but got {}", size(), count));
}

}  // namespace granule
