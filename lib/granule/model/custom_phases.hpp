#pragma once

#include <granule/model/call.hpp>
#include <granule/model/phases.hpp>

namespace granule::detail {

/// A run whose cutting and joining are the caller's.
template <class Cut, class Kernel, class Join>
class CustomPhases final : public Phases {
  using Piece = codec::Owned<std::ranges::range_value_t<std::invoke_result_t<Cut&, int>>>;
  using Result = codec::Owned<ResultOf<Kernel, Piece, Agent>>;

 public:
  using Joined = ResultOf<Join, std::vector<Result>>;

  CustomPhases(Cut& cut, Kernel& kernel, Join& join) : cut_(cut), kernel_(kernel), join_(join) {}

  Placement distribute(Crew& crew) override {
    auto pieces = cut_(crew.agents());
    expect_piece_for_each(crew, std::size(pieces));
    crew.overlap([&] {
      constexpr bool lasting = std::is_lvalue_reference_v<decltype(pieces[0])>;
      for (int rank = 1; rank < crew.size(); ++rank) {
        crew.post(rank, pieces[crew.agent_on(rank)], lasting);
      }
      if (crew.host_works()) piece_.emplace(to_owned(std::move(pieces[0])));
    });
    return placement(crew);
  }

  Placement receive(Crew& crew) override {
    piece_.emplace(crew.receive<Piece>(0));
    return placement(crew);
  }

  void compute(Agent& agent) override {
    results_.push_back(to_owned(hand_over(kernel_, *piece_, agent)));
  }

  void reply(Crew& crew) override { crew.send<Result>(0, results_.front()); }

  void gather(Crew& crew) override {
    results_.reserve(crew.agents());
    for (int rank = 1; rank < crew.size(); ++rank) results_.push_back(crew.receive<Result>(rank));
    joined_.emplace(hand_over(join_, results_));
  }

  Joined take_result() { return joined_ ? std::move(*joined_) : Joined(); }

 private:
  // Each piece counts as one item.
  static Placement placement(const Crew& crew) {
    return {static_cast<std::size_t>(crew.agent_on(crew.rank())), crew.agents()};
  }

  Cut& cut_;
  Kernel& kernel_;
  Join& join_;
  std::optional<Piece> piece_;
  std::vector<Result> results_;
  std::optional<Joined> joined_;
};

}  // namespace granule::detail
