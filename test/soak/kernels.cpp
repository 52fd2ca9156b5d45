// `run`, with a kernel that makes a random series of an agent's calls.

#include <granule/model.hpp>

#include "soak/trial.hpp"

namespace soak {
namespace {

void communicate(granule::Agent& agent, Dice& dice, int load) {
  const int here = agent.index();
  const int count = agent.count();
  auto letter = [&, salt = dice.bits()](int from, int to) {
    return Item::from(salt + from * count + to, load);
  };
  const int step = dice.below(count);
  const int to = (here + step) % count;
  const int from = (here + count - step) % count;
  Item received;
  switch (dice.below(8)) {
    case 0:
      agent.send(to, letter(here, to));
      pass();
      return require(agent.receive<Item>(from) == letter(from, here), "a ring of sends is right");
    case 1:
      agent.shift(to, letter(here, to), from, received);
      return require(received == letter(from, here), "a shift is right");
    case 2: {
      auto pending = agent.start_shift(to, letter(here, to), from, received);
      pass();
      pending.wait();
      return require(received == letter(from, here), "an overlapped shift is right");
    }
    case 3:
      received = letter(here, 0);
      return require(agent.broadcast(received, step) == letter(step, 0), "a broadcast is right");
    case 4: {
      std::vector<int> ones(dice.size_up_to(load / 8), 1);
      return require(agent.all_reduce(ones, std::plus{}) == std::vector<int>(ones.size(), count),
                     "a sum is right");
    }
    case 5: {
      std::vector<Item> sent;
      std::vector<Item> expected;
      for (int other = 0; other < count; ++other) {
        sent.push_back(letter(here, other));
        expected.push_back(letter(other, here));
      }
      return require(agent.all_to_all(sent) == expected, "an all-to-all is right");
    }
    case 6:
      return require(agent.exclusive_scan(1, 0, std::plus{}) == here, "a scan is right");
    default:
      agent.barrier();
  }
}

}  // namespace

void try_kernel(Trial& trial) {
  const Bulk bulk(trial.dice);
  std::vector<Item> items = bulk.items(trial.dice);
  const granule::RunOptions options{.dedicated_host = trial.dedicates_host(),
                                    .unit = 1 + trial.dice.size_up_to(20)};
  auto kernel = [&](granule::Agent& agent, std::vector<Item> block) {
    for (int steps = trial.dice.size_up_to(12); steps > 0; --steps) {
      pass();
      communicate(agent, trial.dice, bulk.load);
    }
    for (std::uint64_t place = agent.offset(); Item & item : block) item.key += place++;
    pass();
    return block;
  };
  auto [result, report] = granule::run(trial.comm, items, kernel, options);

  for (std::uint64_t place = 0; Item & item : items) item.key += place++;
  require(trial.is_host() ? result == items : result.empty(), "the host alone has the result");
}

}  // namespace soak
