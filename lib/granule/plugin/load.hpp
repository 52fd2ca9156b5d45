#pragma once

// For programs that load stages. One that also runs them must export Granule's symbols to them, as
// granule-rank does, so that they all share one copy of its state.

#include <granule/plugin/definition.hpp>
#include <span>
#include <vector>

namespace granule::plugin {

/// Runs the code in a shared object, which then stays loaded. Throws `Error` unless it exports a
/// stage of this version of Granule.
Definition load(const std::string& path);

/// A stage in a pipeline that is put together at run time.
struct StageFile {
  std::string name;
  std::string path;
  Values values;
  /// Where it starts.
  int rank = 0;
  /// Whether a map, a filter or a scan may run on other ranks too.
  bool movable = false;
};

/// How `assemble` sets up the stages.
struct AssemblyOptions {
  /// The folder for output files.
  std::string outputs = ".";
  /// See `Blame::witness`.
  std::function<void(const StageError&)> witness = {};
};

/// Not collective. Loads the stages for `engine::run`, and adds a sink if the last one `may_end`.
/// Each is built only when a rank first needs it. Throws `StageError` unless they and their values
/// all fit.
std::vector<stream::engine::Stage> assemble(std::span<const StageFile> files,
                                            const AssemblyOptions& options = {});

}  // namespace granule::plugin
