#pragma once

#include <granule/model/blocks.hpp>
#include <granule/model/call.hpp>
#include <granule/model/parcel.hpp>
#include <granule/model/phases.hpp>

namespace granule::detail {

/// A run over consecutive blocks of a range. A kernel with a member `wants_full_blocks` gets blocks
/// of which only the tail is short.
template <class Input, class Kernel>
class BlockPhases final : public Phases {
  using Item = std::ranges::range_value_t<Input>;
  using Block = std::vector<codec::Owned<Item>>;
  using Result = ResultOf<Kernel, Block, Agent>;
  static constexpr bool concatenates = codec::detail::is_a<Result, std::vector>;

 public:
  using Joined = std::vector<codec::Owned<
      typename std::conditional_t<concatenates, Result, std::array<Result, 1>>::value_type>>;

  BlockPhases(Input& input, Kernel& kernel, std::int64_t unit)
      : input_(input), kernel_(kernel), unit_(unit) {}

  Placement distribute(Crew& crew) override {
    const Blocks blocks(
        std::ranges::size(input_), crew.agents(), unit_, requires { kernel_.wants_full_blocks; });
    auto first = std::ranges::begin(input_);
    std::vector<ParcelSender<decltype(first)>> senders;
    senders.reserve(crew.size() - 1);
    for (int rank = 1; rank < crew.size(); ++rank) {
      int agent = crew.agent_on(rank);
      senders.emplace_back(rank, first + blocks.start(agent), blocks.size(agent),
                           blocks.placement(agent));
    }

    // All agents are served in turns, and the host copies its own block while they read theirs.
    std::size_t own = crew.host_works() ? blocks.size(0) : 0;
    while (!senders.empty()) {
      crew.overlap([&] {
        for (auto& sender : senders) sender.post_next(crew);
        std::erase_if(senders, [](const auto& sender) { return sender.done(); });
        if constexpr (!owns_input)
          copy_own(senders.empty() ? own : std::min(own, senders[0].posted()));
      });
    }
    if constexpr (owns_input) {
      block_ = std::move(input_);
      while (block_.size() > own) block_.pop_back();  // Unlike erase, this needs no assignment.
    } else {
      copy_own(own);
    }
    return blocks.placement(0);
  }

  Placement receive(Crew& crew) override { return receive_parcel(crew, 0, block_); }

  void compute(Agent& agent) override {
    if constexpr (std::is_same_v<Result, Joined>) {
      joined_ = hand_over(kernel_, block_, agent);
    } else if constexpr (concatenates) {
      for (auto& item : hand_over(kernel_, block_, agent))
        joined_.push_back(to_owned(std::move(item)));
    } else {
      joined_.push_back(to_owned(hand_over(kernel_, block_, agent)));
    }
  }

  void reply(Crew& crew) override { send_parcel(crew, 0, std::exchange(joined_, Joined())); }

  void gather(Crew& crew) override {
    for (int rank = 1; rank < crew.size(); ++rank) {
      receive_parcel(crew, rank, joined_, crew.size() - rank);
    }
    if (joined_.size() < joined_.capacity() / 4) joined_.shrink_to_fit();
  }

  Joined take_result() { return std::move(joined_); }

 private:
  static constexpr bool owns_input = std::is_same_v<Input, Block>;

  // Extends the host's block to `count` items.
  void copy_own(std::size_t count) {
    if (count == block_.size()) return;
    // A kernel that returns its block leaves room to gather into.
    if constexpr (std::is_same_v<Result, Block>) reserve_large(block_, std::ranges::size(input_));
    if constexpr (codec::is_plain<Item>) reserve_large(block_, count);
    auto first = std::ranges::begin(input_);
    if constexpr (codec::is_plain<Item> && std::is_move_assignable_v<Item>) {
      block_.insert(block_.end(), first + block_.size(), first + count);
    } else {
      while (block_.size() < count) block_.push_back(to_owned<const Item&>(first[block_.size()]));
    }
  }

  Input& input_;
  Kernel& kernel_;
  std::int64_t unit_;
  Block block_;
  Joined joined_;
};

}  // namespace granule::detail
