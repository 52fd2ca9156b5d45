#pragma once

#include "grid/protocol.hpp"
#include "manager/catalog.hpp"

namespace app::manager {

struct Problem {
  /// The index of the stage that has it.
  std::optional<int> stage;
  std::string message;
};
GRANULE_JSON(Problem, stage, message)

/// All of them, as one line.
std::string describe(const std::vector<Problem>& problems);

struct PipelineStage {
  /// Its `rank` is set once the stage is placed.
  grid::StageOrder order;
  /// "" leaves it to the manager.
  std::string host;
};
GRANULE_JSON(PipelineStage, order, host)

/// A pipeline file, checked against its stages' manifests.
struct Pipeline {
  std::string name;
  int retries = 0;
  int spares = 0;
  std::vector<PipelineStage> stages;
  std::string architecture;
  /// The names of the files that it writes: see `OutputName`.
  std::vector<std::string> outputs;

  /// A pipeline file that would run the same code on the same data.
  Json to_file() const;
};
GRANULE_JSON(Pipeline, name, retries, spares, stages, architecture, outputs)

/// Reads a pipeline file, and adds what is wrong with it to `problems`. It may download manifests.
Pipeline read_pipeline(std::string_view text, Catalog& catalog, std::vector<Problem>& problems,
                       const std::stop_token& stop = {});

}  // namespace app::manager
