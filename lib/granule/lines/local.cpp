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

  void merge_all(std::size_t count, const Sink& sink, const Open& open) {
    if (count <= width_) return merge_some(0, count, sink, open);
    std::unique_ptr<Spool> spool = engine_->new_spool();
    std::vector<std::uint64_t> cuts{0};
    for (std::size_t first = 0; first < count; first += width_) {
      merge_some(first, std::min(first + width_, count), spool->sink(), open);
      cuts.push_back(spool->text().size());
    }
    merge_all(cuts.size() - 1, sink, [&](std::size_t index, std::size_t block_size) {
      return LineReader(engine_->order(), spool->text().slice(cuts[index], cuts[index + 1]),
                        block_size);
    });
  }

  void merge_some(std::size_t first, std::size_t last, const Sink& sink, const Open& open) {
    const Budget& budget = engine_->budget();
    std::vector<LineReader> readers;
    for (std::size_t index = first; index < last; ++index) {
      readers.push_back(open(index, std::min(budget.block, budget.group / (last - first) + 1)));
    }
    KeptLine previous;
    merge(readers, engine_->order(), engine_->order().unique() ? &previous : nullptr,
          stage_.counting(sink), budget.block);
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
  KeptLine previous;
  for (std::uint64_t number = 1; reader.advance(); ++number) {
    int result = previous ? order.compare(*previous, reader.current()) : -1;
    if (result > 0 || (result == 0 && order.unique())) {
      previous = {};
      return Disorder{number, std::string(reader.current().line)};
    }
    previous.assign(reader.current());
  }
  return std::nullopt;
}

}  // namespace granule::lines
