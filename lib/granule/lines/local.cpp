#include <chrono>
#include <granule/lines/input.hpp>
#include <granule/lines/local.hpp>
#include <granule/lines/merge.hpp>

namespace granule::lines {
namespace {

/// Merges any number of inputs, in passes that each have only a few open.
class FileMerger {
 public:
  explicit FileMerger(Engine& engine)
      : engine_(&engine),
        width_(engine.budget().open_inputs),
        stage_(engine.begin_stage("merging", 0)) {}

  void merge_paths(std::span<const std::string> paths, const Sink& sink) {
    bool input_is_taken = false;
    merge_all(paths.size(), sink, [&](std::size_t index, std::size_t block_size) {
      // A second reader of standard input would take pieces of the first one's lines.
      if (paths[index] == "-" && std::exchange(input_is_taken, true)) {
        return LineReader(engine_->order(), Text(), block_size);
      }
      return LineReader(engine_->order(), open_input(paths[index]), block_size);
    });
  }

 private:
  using Open = std::function<LineReader(std::size_t index, std::size_t block_size)>;

  /// Sorted texts, end to end.
  struct Runs {
    std::size_t count() const { return cuts.size() - 1; }
    void end_run() { cuts.push_back(spool->text().size()); }

    std::unique_ptr<Spool> spool;
    std::vector<std::uint64_t> cuts{0};
  };

  Open opener_of(const Runs& runs) const {
    return [this, &runs](std::size_t index, std::size_t block_size) {
      Text run = runs.spool->text().slice(runs.cuts[index], runs.cuts[index + 1]);
      return LineReader(engine_->order(), std::move(run), block_size);
    };
  }

  std::vector<LineReader> open_some(std::size_t first, std::size_t last, const Open& open) const {
    const Budget& budget = engine_->budget();
    std::vector<LineReader> readers;
    readers.reserve(last - first);
    for (std::size_t index = first; index < last; ++index) {
      readers.push_back(open(index, std::min(budget.block, budget.group / (last - first) + 1)));
    }
    return readers;
  }

  /// Makes a run of each `width` inputs, by `merge_into(readers, sink)`.
  Runs make_pass(std::size_t count, const Open& open, std::size_t width, auto merge_into) {
    Runs runs{engine_->new_spool()};
    for (std::size_t first = 0; first < count; first += width) {
      merge_into(open_some(first, std::min(first + width, count), open), runs.spool->sink());
      runs.end_run();
    }
    return runs;
  }

  void merge_all(std::size_t count, const Sink& sink, const Open& open) {
    if (count <= width_) return merge_some(open_some(0, count, open), sink);
    Runs runs = make_pass(count, open, width_, std::bind_front(&FileMerger::merge_some, this));
    merge_all(runs.count(), sink, opener_of(runs));
  }

  void merge_some(std::vector<LineReader> readers, const Sink& sink) {
    const Budget& budget = engine_->budget();
    KeptLine kept;
    KeptLine* previous = engine_->order().unique() ? &kept : nullptr;
    // Two lines may be held whatever their size.
    std::size_t held = readers.size() + (previous != nullptr ? 1 : 0);
    std::size_t longest = held <= 2 ? SIZE_MAX : budget.group / held;
    Sink counted = stage_.counting(sink);
    if (merge(readers, engine_->order(), previous, counted, budget.block, longest)) return;
    merge_long_lines(std::move(readers), previous, counted);
  }

  /// Sets the rest of the inputs aside, and merges only as many at once as their lines allow.
  void merge_long_lines(std::vector<LineReader> readers, KeptLine* previous, const Sink& sink) {
    const std::size_t block = engine_->budget().block;
    Runs runs{engine_->new_spool()};
    std::size_t longest = 1;
    for (LineReader& reader : readers) {
      longest = std::max(longest, copy_rest(std::move(reader), runs.spool->sink(), block));
      runs.end_run();
    }
    const std::size_t width = std::max<std::size_t>(engine_->budget().group / longest, 2);
    while (runs.count() + (previous != nullptr ? 1 : 0) > width) {
      runs = make_pass(runs.count(), opener_of(runs), width, [&](auto some, const Sink& run) {
        merge(some, engine_->order(), nullptr, run, block);
      });
    }
    readers = open_some(0, runs.count(), opener_of(runs));
    merge(readers, engine_->order(), previous, sink, block);
  }

  Engine* engine_;
  std::size_t width_;
  Stage stage_;
};

Sink sink_for(const files::File& output) {
  output.widen_pipe();
  return [&output](std::string_view bytes) { output.write(bytes); };
}

}  // namespace

Report sort_files(const Job& job, const files::File& output) {
  auto lap = [last = std::chrono::steady_clock::now()]() mutable {
    auto now = std::chrono::steady_clock::now();
    return std::chrono::duration<double>(now - std::exchange(last, now)).count();
  };
  Engine engine(job);
  HeldText input = read_inputs(job.inputs, engine);
  double reading = lap();
  Buckets buckets = partition_input(std::move(input), engine);
  double partitioning = lap();
  engine.sort(buckets, sink_for(output));
  double sorting = lap();
  RankRow row{.agent_time = partitioning + sorting,
              .regions = {{"partition", 1, partitioning}, {"sort buckets", 1, sorting}}};
  return make_report({row}, reading + row.agent_time, 0);
}

void merge_files(const Job& job, const files::File& output) {
  Engine engine(job);
  check_readable(job.inputs);
  FileMerger(engine).merge_paths(job.inputs, sink_for(output));
}

std::optional<Disorder> find_disorder(const std::string& path, const Ordering& ordering) {
  Order order(ordering);
  LineReader reader(order, open_input(path), std::size_t{128} << 10);
  const int least_disorder = order.unique() ? 0 : 1;
  KeptLine kept;
  KeyedLine previous;
  for (std::uint64_t number = 1; reader.advance(); ++number) {
    const KeyedLine line = reader.current();
    if (number > 1 && order.compare(previous, line) >= least_disorder) {
      kept = {};
      return Disorder{number, std::string(line.line)};
    }
    previous = line;
    if (reader.ends_batch()) {
      kept.assign(line);
      previous = *kept;
    }
  }
  return std::nullopt;
}

}  // namespace granule::lines
