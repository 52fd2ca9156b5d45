#pragma once

#include <granule/model/call.hpp>
#include <granule/model/parcel.hpp>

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
    std::size_t own = crew.host_works() ? blocks.size(0) : 0;
    auto write = [&](codec::Writer& writer, std::size_t first, std::size_t count) {
      write_items(writer, input_, first, count);
    };
    send_blocks(crew, blocks, cargo_of<codec::Owned<Item>>(), write, [&](std::size_t posted) {
      if constexpr (!owns_input) copy_own(std::min(own, posted));
    });
    if constexpr (owns_input) {
      block_ = std::move(input_);
      while (block_.size() > own) block_.pop_back();  // Unlike erase, this needs no assignment.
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
    [[maybe_unused]] auto first = std::ranges::begin(input_);
    if constexpr (codec::PlainRange<Input> && FilledInPlace<Item>) {
      std::size_t start = block_.size();
      resize_uninitialized(block_, count);
      std::memcpy(static_cast<void*>(&block_[start]), std::ranges::data(input_) + start,
                  (count - start) * sizeof(Item));
    } else if constexpr (codec::is_plain<Item> && std::is_move_assignable_v<Item>) {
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
