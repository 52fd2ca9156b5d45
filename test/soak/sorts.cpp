// The sorts in memory, on each kind of element that has a path of its own.

#include <granule/sort.hpp>

#include "soak/trial.hpp"

namespace soak {
namespace {

struct Row {
  std::uint64_t key;
  /// Where it stood, if the sort is stable.
  std::uint64_t place;

  auto operator<=>(const Row&) const = default;
};

constexpr auto row_key = [](const Row& row) { return pass(), row.key; };
constexpr auto item_less = [](const Item& a, const Item& b) { return pass(), a.key < b.key; };

/// All ranks' rows, before and after.
class Problem {
 public:
  Problem(Trial& trial, bool is_stable, int most) : trial_(&trial) {
    Dice& dice = trial.dice;
    const int pattern = dice.below(5);
    const int variety = 1 + dice.size_up_to(1000);
    for (std::uint64_t place = 0, size = most / 2 + dice.below(most / 2 + 1); place < size;) {
      std::uint64_t bits = dice.bits();
      std::array keys{bits, bits % variety, bits >> bits % 64, place / variety, ~place};
      given_.push_back({keys.at(pattern), is_stable ? place : 0});
      ++place;
    }
    sorted_ = given_;
    std::ranges::sort(sorted_, std::less{});

    std::vector<std::size_t> cuts{0, given_.size()};
    const bool is_even = dice.one_in(2);
    for (int rank = 1; rank < trial.ranks; ++rank) {
      std::size_t uneven = dice.one_in(3) ? cuts.back() : dice.below(given_.size() + 1);
      cuts.push_back(is_even ? given_.size() * rank / trial.ranks : uneven);
    }
    std::ranges::sort(cuts);
    first_ = cuts[trial.rank];
    count_ = cuts[trial.rank + 1] - first_;
  }

  /// Calls `sort` on this rank's share, as the elements that `make` gives.
  void sort_shares(auto make, auto sort) const {
    auto share = elements(std::span(given_).subspan(first_, count_), make);
    sort(share);
    require(share == elements(std::span(sorted_).subspan(first_, count_), make), "it is sorted");
  }

  void sort_hosts(auto make, auto kernel) const {
    const granule::RunOptions options{.dedicated_host = trial_->dedicates_host()};
    auto result = granule::run(trial_->comm, elements(given_, make), kernel, options).result;
    require(!trial_->is_host() || result == elements(sorted_, make), "the host's are sorted");
  }

  void partition() const {
    auto share = elements(std::span(given_).subspan(first_, count_), std::identity{});
    auto owners = granule::partition_sort(trial_->comm, share, {}, row_key);
    std::vector<Row> expected;
    std::ranges::copy_if(sorted_, std::back_inserter(expected),
                         [&](const Row& row) { return owners.owner(row.key) == trial_->rank; });
    require(share == expected, "each rank has the keys that it owns, sorted");
  }

 private:
  template <class Make>
  static auto elements(std::span<const Row> rows, Make make)
      -> std::vector<std::decay_t<decltype(make(rows[0]))>> {
    auto made = rows | std::views::transform(make);
    return {made.begin(), made.end()};
  }

  Trial* trial_;
  std::vector<Row> given_;
  std::vector<Row> sorted_;
  std::size_t first_;
  std::size_t count_;
};

void sort_columns(MPI_Comm comm, std::vector<Row>& rows) {
  granule::sort_by_key(comm, rows | std::views::transform(&Row::key), std::less{},
                       rows | std::views::transform(&Row::place));
}

}  // namespace

void try_sort(Trial& trial) {
  const int form = trial.dice.below(10);
  // Blocks of plain elements take another path from 1 MB.
  const bool is_large = trial.dice.one_in(40) && form < 6;
  const Problem problem(
      trial, form < 3, is_large ? 140'000 * std::min(trial.ranks, 3) : trial.dice.size_up_to(6000));
  MPI_Comm comm = trial.comm;
  auto row = std::identity{};
  auto item = [](const Row& from) { return Item::from(from.key, 100); };
  auto text = [](const Row& from) { return fmt::format("{:020}", from.key); };
  auto sort_after_hazard = [](granule::Agent& agent, auto block) {
    pass();
    granule::sort(agent, block);
    return block;
  };
  switch (form) {
    case 0:
      return problem.sort_shares(row,
                                 [&](auto& all) { granule::stable_sort(comm, all, {}, row_key); });
    case 1:
      return problem.partition();
    case 2:
      return problem.sort_shares(row, [&](auto& all) { sort_columns(comm, all); });
    case 3:
      return problem.sort_shares(
          row, [&](auto& all) { granule::odd_even_sort(comm, all, {}, row_key); });
    case 4:
      return problem.sort_hosts(
          row, granule::OddEvenSort{trial.dice.one_in(2), std::ranges::less{}, row_key});
    case 5:
      return problem.sort_hosts([](const Row& from) { return from.key; }, sort_after_hazard);
    case 6:
      return problem.sort_hosts(text, sort_after_hazard);
    case 7:
      return problem.sort_hosts(item, granule::SampleSort{item_less});
    case 8:
      return problem.sort_shares(item,
                                 [&](auto& all) { granule::odd_even_sort(comm, all, item_less); });
    default:
      return problem.sort_shares(item, [&](auto& all) { granule::sort(comm, all, item_less); });
  }
}

}  // namespace soak
