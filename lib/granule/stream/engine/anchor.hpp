#pragma once

#include <granule/stream/engine/collector.hpp>
#include <granule/stream/engine/dispatcher.hpp>

namespace granule::stream::engine {

/// Runs a stage that has one copy: a source, a stage, a sink, or a pinned map or filter.
class Anchor final : public Task {
 public:
  Anchor(Host& host, const Stage& stage, Tally& tally, std::size_t stack_size)
      : Task(host, tally, true, stack_size), stage_(stage) {}

  /// Set before the first turn, except for the side that a source or a sink lacks.
  std::optional<Collector> input;
  std::optional<Dispatcher> output;

  bool is_unheard() const override { return output && output->is_hung_up(); }
  bool is_pressed(double seconds) const override {
    if (state() == State::finished || state() == State::blocked) return false;
    return !input || input->backlog() > seconds;
  }

 private:
  void run() override {
    stage_.run ? stage_.run(input ? &*input : nullptr, output ? &*output : nullptr) : run_map();
    // A stage that was cancelled must not seem to have ended, even if it swallowed the news.
    if (output && goes_on()) output->close();
  }

  void run_map() {
    Tally unused;  // The anchor's own counts the same.
    std::unique_ptr<Consumer> map = stage_.make(*output, unused);
    while (input->next()) input->get_into(*map);
  }

  void hang_up() override {
    if (input) input->hang_up();
  }

  const Stage& stage_;
};

}  // namespace granule::stream::engine
