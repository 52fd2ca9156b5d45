#include <granule/lines/algorithms.hpp>
#include <granule/lines/merge.hpp>
#include <granule/lines/sorted_block.hpp>
#include <granule/lines/transfer.hpp>
#include <granule/sort/odd_even_rounds.hpp>
#include <numeric>

namespace granule::lines {
namespace {

/// One agent's block, through the rounds.
class OddEvenAgent {
 public:
  OddEvenAgent(Group& group, Engine& engine, SortedBlock block)
      : group_(&group),
        engine_(&engine),
        block_(std::move(block)),
        capacity_(group.all_reduce(
            block_.size(), [](std::uint64_t a, std::uint64_t b) { return std::max(a, b); })) {}

  /// Leaves the lesser lines of the pair on the lower agent, and returns whether any moved. Only
  /// those that move are sent, and both agents merge at once.
  bool merge_split(int partner) {
    const bool is_lower = group_->rank() < partner;
    const std::uint64_t own = block_.size();
    const std::uint64_t other = group_->exchange(partner, own);
    const std::uint64_t share = sorting::lower_share(own + other, capacity_);
    const std::uint64_t descending =
        count_descending(partner, share, is_lower ? own : other, is_lower ? other : own);
    if (descending == 0) return false;

    std::uint64_t cut = is_lower ? share - descending : descending;
    Text head = block_.lines(0, cut);
    Text tail = block_.lines(cut, own);
    std::unique_ptr<Spool> incoming = engine_->new_spool();
    shift_text(*group_, partner, is_lower ? tail : head, partner, incoming->sink());
    const Text& kept = is_lower ? head : tail;
    std::array readers{reader_of(kept), reader_of(incoming->text())};
    if (!is_lower) std::swap(readers[0], readers[1]);  // Equal lines stay in the input's order.
    block_ = SortedBlock(*engine_, [&](const Sink& sink) {
      Stage stage = engine_->begin_stage("merging", incoming->text().size() + kept.size());
      merge(readers, engine_->order(), nullptr, stage.counting(sink), engine_->budget().block);
    });
    return true;
  }

  /// Collective. Once the blocks are sorted, only those at the end can be empty.
  void finish(OutputPart& part) && {
    if (!engine_->order().unique()) return part.keep(std::move(block_).release());
    const int self = group_->rank();
    std::uint64_t count = block_.size();
    KeptLine previous;
    std::unique_ptr<Spool> incoming = engine_->new_spool();
    shift_text(*group_, self + 1 < group_->size() ? self + 1 : nobody,
               block_.lines(count - std::min<std::uint64_t>(count, 1), count),
               self > 0 ? self - 1 : nobody, incoming->sink());
    if (LineReader last = reader_of(incoming->text()); last.advance())
      previous.assign(last.current());
    LineReader reader = reader_of(block_.lines(0, count));
    merge({&reader, 1}, engine_->order(), &previous, part.sink(std::nullopt),
          engine_->budget().block);
  }

 private:
  LineReader reader_of(const Text& text) const {
    return {engine_->order(), text, engine_->budget().block};
  }

  /// How many of the upper agent's lines belong to the lower one's `share`, by a binary search in
  /// which each agent shows one line at a time.
  std::uint64_t count_descending(int partner, std::uint64_t share, std::uint64_t lower_size,
                                 std::uint64_t upper_size) {
    const bool is_lower = group_->rank() < partner;
    std::uint64_t least = share - lower_size;
    // The first guess is that the blocks are in order already.
    for (std::uint64_t guess = least, most = std::min(share, upper_size); least < most;
         guess = std::midpoint(least, most)) {
      std::uint64_t shown = is_lower ? share - guess - 1 : guess;
      Text ours = block_.lines(shown, shown + 1);
      std::unique_ptr<Spool> theirs = engine_->new_spool();
      shift_text(*group_, partner, ours, partner, theirs->sink());
      LineReader lower = reader_of(is_lower ? ours : theirs->text());
      LineReader upper = reader_of(is_lower ? theirs->text() : ours);
      lower.advance();
      upper.advance();
      if (engine_->order().compare(lower.current(), upper.current()) <= 0) {
        most = guess;
      } else {
        least = guess + 1;
      }
    }
    return least;
  }

  Group* group_;
  Engine* engine_;
  SortedBlock block_;
  std::uint64_t capacity_;
};

SortedBlock sort_share(Agent& agent, HeldText share, Engine& engine) {
  auto region = agent.region("local sort");
  Buckets buckets = partition_input(std::move(share), engine);
  return {engine, [&](const Sink& sink) { engine.sort(buckets, sink); }};
}

}  // namespace

void odd_even_sort(Agent& agent, HeldText share, Engine& engine, OutputPart& part) {
  OddEvenAgent self(agent.group(), engine, sort_share(agent, std::move(share), engine));
  auto region = agent.region("merge and split");
  sorting::odd_even_rounds(agent.group(), true,
                           [&](int partner) { return self.merge_split(partner); });
  std::move(self).finish(part);
}

}  // namespace granule::lines
