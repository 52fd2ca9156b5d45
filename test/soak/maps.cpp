// `map`: collecting, calling back or keeping going, and resuming from a journal after a fault.

#include <filesystem>
#include <granule/model.hpp>

#include "soak/trial.hpp"

namespace soak {
namespace {

struct Sweep {
  explicit Sweep(Trial& trial) : comm(trial.comm), bulk(trial.dice), items(bulk.items(trial.dice)) {
    options.dedicated_host = trial.dedicates_host();
    if (trial.dice.one_in(3)) options.memory_limit = 1 + trial.dice.size_up_to(1 << 20);
    if (trial.dice.one_in(3)) options.progress = [](const granule::MapProgress&) { pass(); };
    if (trial.dice.one_in(3) || trial.fault == Fault::kill)
      options.journal = trial.path + "journal";
    if (!trial.is_host()) items.clear();
  }

  Item result_of(const Item& item) const { return Item::from(~item.key, bulk.load); }

  Item operator()(const Item& item) const {
    pass();
    require(item == Item::from(item.key, bulk.load), "an item arrives whole");
    return result_of(item);
  }

  void collect() const {
    std::vector<Item> results = granule::map(comm, items, *this, options).result;
    auto serially = [&](const Item& item) { return result_of(item); };
    require(std::ranges::equal(results, items, {}, {}, serially), "the results are in order");
  }

  void call_back() const {
    std::vector<int> calls(items.size());
    auto take = [&](std::uint64_t index, const Item& result) {
      require(index < items.size() && result == result_of(items[index]), "a result is its item's");
      require(++calls[index] == 1, "no result comes twice");
      pass();
    };
    auto unsized = items | std::views::filter([](const Item&) { return pass(), true; });
    granule::map(comm, unsized, *this, take, options);
    require(std::ranges::count(calls, 0) == 0, "every result comes");
  }

  void keep_going() const {
    auto fails = [](const Item& item) { return item.key % 5 == 0; };
    auto picky = [&](const Item& item) { return fails(item) ? throw Injected() : (*this)(item); };
    const granule::MapOptions going{.keep_going = true,
                                    .journal = options.journal,
                                    .dedicated_host = options.dedicated_host,
                                    .memory_limit = options.memory_limit};
    auto results = granule::map(comm, items, picky, going).result;
    auto fits = [&](const granule::Expected<Item>& result, const Item& item) {
      if (fails(item)) return !result && result.error().message() == Injected::text;
      return result && *result == result_of(item);
    };
    require(std::ranges::equal(results, items, fits), "each item has its result or its error");
  }

  MPI_Comm comm;
  Bulk bulk;
  std::vector<Item> items;
  granule::MapOptions<> options;
};

}  // namespace

void try_map(Trial& trial) {
  const Sweep sweep(trial);
  constexpr std::array forms{&Sweep::collect, &Sweep::call_back, &Sweep::keep_going};
  // `keep_going` would swallow an injected exception.
  auto form = forms.at(trial.dice.below(trial.fault == Fault::exception ? 2 : 3));
  if (sweep.options.journal.empty()) return (sweep.*form)();

  std::exception_ptr failure;
  for (bool is_done = false; !is_done;) {
    try {
      (sweep.*form)();
      is_done = true;
    } catch (const std::exception& error) {
      if (!Injected::caused(error)) throw;
      failure = std::current_exception();
    }
  }
  if (trial.is_host()) std::filesystem::remove(sweep.options.journal);
  if (failure) std::rethrow_exception(failure);
}

}  // namespace soak
