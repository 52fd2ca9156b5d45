#include "manager/catalog.hpp"

#include <fmt/format.h>

#include <granule/files/file.hpp>

#include "common/small_file.hpp"
#include "grid/download.hpp"
#include "manager/limits.hpp"

namespace app::manager {

std::string Catalog::fetch(const std::string& url, const std::stop_token& stop) {
  if (grid::is_served(url)) {
    code_server_.path_of(url);
    return read_whole_file(code_server_.path_of(url + ".json"), 1);
  }
  std::string beside = url;
  beside.insert(std::min(url.find_first_of("?#"), url.size()), ".json");
  std::string text;
  Instant deadline = Clock::now() + std::chrono::seconds(30);
  auto append = [&](std::string_view bytes) {
    if (text.append(bytes).size() > limits::manifest_bytes)
      throw std::runtime_error(fmt::format("it is longer than {} bytes", limits::manifest_bytes));
    if (Clock::now() > deadline) throw std::runtime_error("it takes too long to arrive");
  };
  grid::download(beside, rules_, append, stop);
  return text;
}

Manifest Catalog::find(const std::string& url, const std::string& sha256,
                       const std::stop_token& stop) {
  {
    std::scoped_lock lock(mutex_);
    auto found = known_.find(url);
    if (found != known_.end() && found->second.sha256 == sha256) return found->second;
  }
  try {
    Manifest manifest(grid::parse_json(fetch(url, stop)));
    std::scoped_lock lock(mutex_);
    if (known_.size() >= limits::stages_in_the_palette) known_.clear();
    if (!grid::is_served(url)) known_.insert_or_assign(url, manifest);
    return manifest;
  } catch (const std::exception& error) {
    throw std::invalid_argument(
        fmt::format("no manifest for {}: {}", granule::files::in_quotes(url), error.what()));
  }
}

std::map<std::string, Manifest> Catalog::served() {
  std::map<std::string, Manifest> manifests;
  for (const auto& [name, path] : code_server_.files()) {
    try {
      if (name.ends_with(".so")) manifests.emplace(name, find(name, "", {}));
    } catch (const std::invalid_argument&) {  // NOLINT(bugprone-empty-catch): it is not a stage.
    }
  }
  return manifests;
}

}  // namespace app::manager
