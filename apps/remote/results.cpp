#include "remote/results.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <granule/files/replacement.hpp>

namespace app::remote {
namespace {

namespace fs = std::filesystem;

struct Result {
  fs::path path;
  std::function<void(grid::Client&, const grid::Sink&)> pour;
};

std::vector<Result> results_of(const Json& run, const fs::path& folder) {
  std::string stem = "run-" + run["id"].dump();
  std::vector<Result> results{
      {folder / (stem + ".pipeline.json"), [&run](grid::Client&, const grid::Sink& sink) {
         sink(grid::to_text(run["pipeline"], 2) + "\n");
       }}};
  auto add = [&](const std::string& part, const std::string& name) {
    if (!grid::is_file_name(name)) throw std::runtime_error("the manager has sent a bad file name");
    auto pour = [path = path_of(run) + part](grid::Client& manager, const grid::Sink& sink) {
      manager.stream({.path = path}, sink);
    };
    results.push_back({folder / name, pour});
  };
  if (run["has_report"]) add("/report", stem + ".report.json");
  // Until then it changes, and would be in the way of the next fetch.
  if (run["has_preview"] && is_over(run)) add("/preview", stem + ".preview.jpg");
  for (const Json& file : run["files"])
    add("/files/" + grid::escape(file["name"].get<std::string>()), file["name"]);
  return results;
}

/// Returns false if nothing is at its path, and throws if something else is.
bool is_saved(const Result& result, grid::Client& manager, const Json& run) {
  if (!exists(symlink_status(result.path))) return false;
  auto expect_same = [&](bool is_same) {
    if (is_same) return;
    throw std::runtime_error(fmt::format(
        "{} exists and is not this run's; use 'granule fetch {}' with another -o, or with --force",
        granule::files::in_quotes(result.path.string()), run["id"].dump()));
  };
  expect_same(is_regular_file(result.path));
  auto file = granule::files::File::open(result.path, O_RDONLY);
  std::string old;
  auto next = [&](std::size_t size) {
    old.resize(size);
    return std::string_view(old.data(), file.read(old));
  };
  result.pour(manager, [&](std::string_view bytes) { expect_same(next(bytes.size()) == bytes); });
  expect_same(next(1).empty());
  return true;
}

void save(const Result& result, grid::Client& manager) {
  granule::files::Replacement file(result.path);
  result.pour(manager, [&](std::string_view bytes) { file.file().write(bytes); });
  file.commit();
}

}  // namespace

std::vector<std::string> save_results(Session& session, const Json& run, const fs::path& folder,
                                      bool may_replace) {
  std::vector<std::string> paths;
  std::vector<Result> missing;
  for (const Result& result : results_of(run, folder)) {
    paths.push_back(result.path);
    session.insist([&](grid::Client& manager) {
      if (may_replace || !is_saved(result, manager, run)) missing.push_back(result);
    });
  }
  fs::create_directories(folder);
  for (const Result& result : missing)
    session.insist([&](grid::Client& manager) { save(result, manager); });
  return paths;
}

}  // namespace app::remote
