#include <granule/core/butterfly.hpp>
#include <granule/core/group.hpp>

namespace granule {

// Combines in the order of a fold, and so to the same bits. Partners split a large slice between
// them, and trade the finished halves afterwards, so that each rank moves the array about twice
// however many ranks there are.
class Group::Reduction {
 public:
  Reduction(const Messenger& link, const Numbers& numbers)
      : link_(link), butterfly_(link), numbers_(numbers) {}

  void run() {
    const Slice all{0, numbers_.count};
    int rank = link_.rank();
    if (butterfly_.is_stood_for()) {
      trade(rank + 1, all, nobody, {}, Side::whole);
      return trade(nobody, {}, rank + 1, all, Side::whole);
    }
    if (butterfly_.stands_for_two()) trade(nobody, {}, rank - 1, all, Side::lower);
    reduce(all, 1);
    if (butterfly_.stands_for_two()) trade(rank - 1, all, nobody, {}, Side::whole);
  }

 private:
  struct Slice {
    std::size_t first;
    std::size_t count;
  };

  void reduce(Slice slice, int bit) {
    if (bit >= butterfly_.places()) return;
    int partner = butterfly_.partner(bit);
    Side side = partner < link_.rank() ? Side::lower : Side::upper;
    // So small a slice is copied as it is sent, and may change at once.
    if (slice.count * numbers_.element_size < codec::least_part_size) {
      trade(partner, slice, partner, slice, side);
      return reduce(slice, 2 * bit);
    }
    Slice kept{slice.first, slice.count / 2};
    Slice given{slice.first + kept.count, slice.count - kept.count};
    if (side == Side::lower) std::swap(kept, given);
    trade(partner, given, partner, kept, side);
    reduce(kept, 2 * bit);
    trade(partner, kept, partner, given, Side::whole);
  }

  void trade(int to, Slice sent, int from, Slice received, Side side) {
    auto write = [&](codec::Writer& writer) {
      writer.put(numbers_.count);
      writer.write_array(start_of(sent), sent.count, numbers_.element_size, true);
    };
    auto read = [&](codec::Reader& reader) { take_in(reader, received, side); };
    link_.shift_erased(to, {numbers_.type, write}, from, {numbers_.type, read, true});
  }

  void take_in(codec::Reader& reader, Slice slice, Side side) {
    if (auto count = reader.get<std::size_t>(); count != numbers_.count) {
      side == Side::lower ? detail::throw_unequal_lengths(count, numbers_.count)
                          : detail::throw_unequal_lengths(numbers_.count, count);
    }
    codec::Reader::Array array = reader.open_array(numbers_.element_size);
    if (array.count != slice.count) codec::Reader::throw_mismatch();
    std::byte* own = start_of(slice);
    if (side == Side::whole) return reader.read_array(array, own);
    if (array.apart) {
      if (!scratch_) scratch_ = allocate_bytes(array.size);  // No later slice is larger.
      reader.read_array(array, scratch_.get());
    }
    const std::byte* other = array.apart ? scratch_.get() : reader.take(array.size);
    side == Side::lower ? numbers_.combine(own, other, own, slice.count)
                        : numbers_.combine(own, own, other, slice.count);
  }

  std::byte* start_of(Slice slice) const {
    return numbers_.data + slice.first * numbers_.element_size;
  }

  Messenger link_;
  Butterfly butterfly_;
  const Numbers& numbers_;
  std::unique_ptr<std::byte[]> scratch_;
};

void Group::reduce_in_place(const Numbers& numbers) {
  overlap([&] { Reduction(for_collective(post::Purpose::all_reduce), numbers).run(); });
}

}  // namespace granule
