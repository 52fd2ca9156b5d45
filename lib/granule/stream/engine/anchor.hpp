#pragma once

#include <granule/stream/engine/collector.hpp>
#include <granule/stream/engine/dispatcher.hpp>

namespace granule::stream::engine {

/// Runs a stage that has one copy.
class Anchor : public Task {
 public:
  using Task::Task;

  /// Set before the first turn, except for the side that a source or a sink lacks.
  std::optional<Collector> input;
  std::optional<Dispatcher> output;

  Task* next_on_rank() const final { return output ? output->reader() : nullptr; }
  bool is_unheard() const override { return output && output->is_hung_up(); }
  bool is_pressed(double seconds) const final {
    if (state() == State::finished || state() == State::blocked) return false;
    return !input || input->backlog() > seconds;
  }
};

/// Runs a source, a stage, a sink, or a pinned map or filter.
class FixedAnchor final : public Anchor {
 public:
  FixedAnchor(Host& host, const Stage& stage, std::size_t index, Tally& tally)
      : Anchor(host, Role::fixed, index, tally), stage_(stage) {}

 private:
  void run() override {
    {
      Whereabouts away(*this, stage_.may_block());
      stage_.run ? stage_.run(input ? &*input : nullptr, output ? &*output : nullptr) : run_map();
    }
    // A stage that was cancelled must not seem to have ended, even if it swallowed the news.
    if (output && goes_on()) output->close();
  }

  void run_map() {
    Tally unused;  // The anchor's own counts the same.
    std::unique_ptr<Operator> map = stage_.make(*output, unused);
    while (input->next()) input->get_into(*map);
  }

  void hang_up() override {
    tally().has_ended = true;
    if (input) input->hang_up();
  }

  const Stage& stage_;
};

}  // namespace granule::stream::engine
