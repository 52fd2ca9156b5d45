#include <granule/sort/distributed/selection.hpp>

#include <algorithm>
#include <bit>

#include <granule/sort/distributed/collectives.hpp>
#include <granule/sort/distributed/work.hpp>
#include <granule/sort/local/record_order.hpp>
#include <granule/sort/local/sampling.hpp>

namespace granule::sorting {
namespace {

constexpr std::size_t least_pivots_per_target = 10;
/// A round's latency grows with the depth of its collectives, and so does the sample worth drawing.
constexpr std::size_t pivots_per_hop = 32;
/// With so many, one round misses only one target in some 20,000.
constexpr std::size_t pivots_per_tolerance = 5;

/// Goes before each pivot.
struct Label {
  std::uint32_t search;
  std::int32_t rank;
};

class Selection {
 public:
  Selection(Group& group, Block& block, std::vector<Search>& searches)
      : group_(group), block_(block), searches_(searches), random_(sample_random(group.rank())) {}

  /// Returns false if nothing was left to do.
  bool round() {
    const auto open = std::ranges::count(searches_, false, &Search::done);
    if (open == 0) return false;
    const std::size_t budget = pivots_per_hop * std::bit_width(unsigned(group_.size() - 1));
    draw(std::max(least_pivots_per_target, budget / open));
    const std::vector<std::uint64_t> local = place(pool(group_, writer_.body()));
    const std::vector<std::uint64_t> global = group_.all_reduce(local, std::plus{});
    narrow(local, global);
    return true;
  }

 private:
  /// Searches that have the same bounds share their pivots.
  void draw(std::size_t per_target) {
    writer_.restart(false);
    own_.clear();
    for (std::size_t first = 0, end = 0; first < searches_.size(); first = end) {
      const Search& search = searches_[end++];
      if (search.done()) continue;
      while (end < searches_.size() && searches_[end].target < search.high.global) ++end;
      const std::uint64_t width = search.high.global - search.low.global;
      std::size_t stride = width / (per_target * (end - first));
      if (search.tolerance > 0) stride = search.tolerance / pivots_per_tolerance;
      stride = std::max<std::size_t>(stride, 1);
      for_each_sample(search.high.local - search.low.local, stride, random_, [&](std::size_t i) {
        writer_.put(Label{static_cast<std::uint32_t>(first), group_.rank()});
        block_.write_pivot(search.low.local + i, writer_);
        own_.push_back(search.low.local + i);
      });
    }
  }

  /// How many of this rank's elements lie before each pivot.
  std::vector<std::uint64_t> place(codec::Bytes pivots) {
    std::vector<std::uint64_t> places;
    places.reserve(pivots.size() / sizeof(Label));
    drawn_here_.clear();
    auto own = own_.begin();
    for (codec::Reader reader(pivots); reader.remaining() > 0;) {
      const auto label = reader.get<Label>();
      const bool here = label.rank == group_.rank();
      const Search& search = searches_[label.search];
      const std::size_t begin = here ? *own++ : search.low.local;
      const std::size_t end = here ? begin : search.high.local;
      places.push_back(begin + block_.count_before(reader, begin, end, group_.rank() < label.rank));
      drawn_here_.push_back(here);
      work::tree(1, 2 * (end - begin + 1) * searches_.size(), work::branchless_comparison);
    }
    return places;
  }

  void narrow(const std::vector<std::uint64_t>& local, const std::vector<std::uint64_t>& global) {
    const auto raise = [](Place& low, Place to) { low = to.global > low.global ? to : low; };
    const auto lower = [](Place& high, Place to) { high = to.global < high.global ? to : high; };
    for (std::size_t i = 0; i < local.size(); ++i) {
      const auto above = std::ranges::upper_bound(searches_, global[i], {}, &Search::target);
      if (above != searches_.end()) raise(above->low, {global[i] + 1, local[i] + drawn_here_[i]});
      if (above != searches_.begin()) lower(above[-1].high, {global[i], local[i]});
    }
    for (std::size_t i = 1, last = searches_.size() - 1; i <= last; ++i) {
      raise(searches_[i].low, searches_[i - 1].low);
      lower(searches_[last - i].high, searches_[last - i + 1].high);
    }
    for (const Search& search : searches_) {
      if (search.low.local > search.high.local) throw_inconsistent_order();
    }
  }

  Group& group_;
  Block& block_;
  std::vector<Search>& searches_;
  SampleRandom random_;
  codec::Writer writer_;
  std::vector<std::size_t> own_;  // Where this rank's pivots lie.
  std::vector<std::uint8_t> drawn_here_;
};

}  // namespace

std::vector<Place> find_cuts(Group& group, Block& block, std::vector<Search> searches, Place end) {
  for (Selection selection(group, block, searches); selection.round();) {
  }
  std::vector<Place> cuts(searches.size() + 2, end);
  cuts.front() = {0, 0};
  std::ranges::transform(searches, cuts.begin() + 1, &Search::nearest);
  if (!std::ranges::is_sorted(cuts, {}, &Place::local)) throw_inconsistent_order();
  return cuts;
}

}  // namespace granule::sorting
