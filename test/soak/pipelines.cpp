// Random pipelines: first of numbers and then of items, with scans that are told to move.

#include <granule/stream.hpp>

#include "soak/trial.hpp"

namespace soak {
namespace {

namespace stream = granule::stream;

std::uint64_t& key_of(std::uint64_t& number) { return number; }
std::uint64_t& key_of(Item& item) { return item.key; }

template <class T>
T stirred(T item, std::uint64_t salt) {
  key_of(item) = scramble(key_of(item) + salt);
  return item;
}

/// Builds a pipeline, and works out what its sink must see.
class Builder {
 public:
  explicit Builder(Trial& trial) : trial_(&trial) {}

  /// Appends a random stage to `before`, and does its work on `items`.
  template <class T>
  stream::Flow<T> extend(auto before, std::vector<T>& items) {
    ++index_;
    switch (trial_->dice.below(5)) {
      case 0:
        return std::move(before) | placed(map(items));
      case 1:
        return std::move(before) | placed(filter(items));
      case 2:
        return std::move(before) | placed(stage(items));
      default:
        auto step = placed(scan(items));
        if (!step.rank) movable_.push_back(index_);
        return std::move(before) | std::move(step);
    }
  }

  template <class Step>
  Step placed(Step step) {
    const int home = trial_->dice.below(trial_->ranks);
    if (trial_->dice.one_in(5)) return std::move(step).on(home);
    return trial_->dice.one_in(4) ? std::move(step).starting_on(home) : std::move(step);
  }

  auto inflate(const std::vector<std::uint64_t>& numbers, int load, std::vector<Item>& items) {
    ++index_;
    for (std::uint64_t number : numbers) items.push_back(Item::from(number, load));
    return stream::map([load](std::uint64_t number) { return pass(), Item::from(number, load); });
  }

  /// How many items a stage reads before it returns. Usually that is all of them.
  std::size_t appetite(std::size_t count) {
    return trial_->dice.one_in(6) ? trial_->dice.below(count + 1) : count + 1;
  }

 private:
  /// Each stage calls this for each item.
  void meddle(std::uint64_t key) {
    pass();
    Dice dice(key);
    if (movable_.empty() || !dice.one_in(items_between_moves_) || moves_left_-- <= 0) return;
    trial_->control.move(movable_[dice.below(movable_.size())], dice.below(trial_->ranks));
  }

  template <class T>
  auto map(std::vector<T>& items) {
    const std::uint64_t salt = trial_->dice.bits();
    for (T& item : items) item = stirred(item, salt);
    return stream::map([this, salt](T item) {
      meddle(key_of(item));
      return stirred(std::move(item), salt);
    });
  }

  template <class T>
  auto filter(std::vector<T>& items) {
    auto drops = [every = 2 + trial_->dice.below(4)](T item) { return key_of(item) % every == 0; };
    std::erase_if(items, drops);
    return stream::filter([drops](const T& item) { return pass(), !drops(item); });
  }

  template <class T>
  auto scan(std::vector<T>& items) {
    const Item initial = Item::from(trial_->dice.bits(), 200'000);
    auto step = [](Item& state, T item) {
      state.key += key_of(item) + state.load.size();
      return stirred(std::move(item), state.key);
    };
    for (Item state = initial; T & item : items) item = step(state, item);
    return stream::scan(initial, [this, step](Item& state, T item) {
      meddle(key_of(item));
      return step(state, std::move(item));
    });
  }

  /// Writes each item up to twice.
  template <class T>
  auto stage(std::vector<T>& items) {
    const std::size_t most = appetite(items.size());
    auto repeat = [](T& item, auto write) {
      for (auto copy = key_of(item) % 3; copy > 0; --copy) write(stirred(item, copy));
    };
    std::vector<T> read = std::exchange(items, {});
    read.resize(std::min(most, read.size()));
    for (T& item : read) repeat(item, [&](T copy) { items.push_back(std::move(copy)); });
    return stream::stage([this, most, repeat](stream::Input<T>& in, stream::Output<T>& out) {
      std::optional<T> item;
      for (std::size_t count = 0; count < most && (item = in.read()); ++count) {
        meddle(key_of(*item));
        repeat(*item, [&](T copy) { out.write(std::move(copy)); });
      }
    });
  }

  Trial* trial_;
  std::size_t index_ = 0;
  std::vector<std::size_t> movable_;
  int items_between_moves_ = 1 + trial_->dice.size_up_to(2000);
  /// Each takes several round trips, which are slow on a loaded machine.
  int moves_left_ = 30;
};

}  // namespace

void try_pipeline(Trial& trial) {
  Dice& dice = trial.dice;
  Builder builder(trial);
  const Bulk bulk(dice);
  std::vector<std::uint64_t> numbers(bulk.count);
  for (std::uint64_t& number : numbers) number = dice.bits();
  auto source = stream::source([numbers](stream::Output<std::uint64_t>& out) {
    for (std::uint64_t number : numbers) pass(), out.write(number);
  });

  auto head = builder.extend(builder.placed(source), numbers);
  while (dice.one_in(2)) head = builder.extend(std::move(head), numbers);
  std::vector<Item> expected;
  auto flow = std::move(head) | builder.placed(builder.inflate(numbers, bulk.load, expected));
  while (!dice.one_in(3)) flow = builder.extend(std::move(flow), expected);

  const std::size_t most = builder.appetite(expected.size());
  expected.resize(std::min(most, expected.size()));
  std::optional<std::size_t> seen;
  auto sink = stream::sink([&](stream::Input<Item>& in) {
    std::optional<Item> item;
    for (seen = 0; *seen < most && (item = in.read()); ++*seen) {
      require(*seen < expected.size() && item == expected[*seen], "items come whole and in order");
      pass();
    }
    require(*seen == expected.size() || in.stopped(), "the sink sees no false end");
  });
  auto pipeline = std::move(flow) | builder.placed(sink);

  stream::RunOptions options{.control = &trial.control, .rebalance = !dice.one_in(4)};
  if (dice.one_in(3)) options.channel.buffers = 2 + dice.below(4);
  if (dice.one_in(4)) options.channel.memory_limit = 1 + dice.size_up_to(1 << 20);
  options.channel.shared_memory = !dice.one_in(4);
  granule::StreamReport report = pipeline.run(trial.comm, options);

  require(!seen || report.items == *seen, "the report counts what the sink read");
  require(report.stopped ? trial.fault == Fault::stop : report.items == expected.size(),
          "only a stop cuts the stream short");
  trial.moves = report.moves.size();
}

}  // namespace soak
