#include "host/preparation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/failure.hpp"
#include "rank/job.hpp"

namespace app::host {
namespace {

/// Some readers tell a format by the end of the file's name.
std::string extension_in(const std::string& url) {
  std::string extension = std::filesystem::path(url.substr(0, url.find_first_of("?#"))).extension();
  const auto is_plain = [](unsigned char byte) { return byte == '.' || std::isalnum(byte) != 0; };
  return extension.size() <= 16 && std::ranges::all_of(extension, is_plain) ? extension : "";
}

}  // namespace

Preparation::Preparation(const Settings& settings, const Manager& manager, Journal& journal,
                         std::stop_token stop)
    : rules_(settings.downloads),
      manager_(manager),
      journal_(journal),
      stop_(std::move(stop)),
      client_(manager.access()),
      cache_(settings.cache_folder(), settings.cache) {}

Contents Preparation::gather(const grid::RunOrder& order) {
  rank::Job job{.outputs = inside::outputs, .link = inside::link_descriptor};
  for (const grid::StageOrder& stage : order.stages) {
    grid::Json parameters = stage.parameters;
    for (const std::string& name : stage.inputs) {
      const grid::Json& input = stage.parameters.at(name);
      const bool may_run_here = stage.movable || stage.rank == order.rank;
      parameters[name] =
          may_run_here ? add_file(input.at("url"), input.value("sha256", ""), false) : "";
    }
    job.stages.push_back({stage.name, add_file(stage.url, stage.sha256, true), stage.rank,
                          stage.movable, std::move(parameters)});
  }
  contents_.texts[inside::job_file] = grid::to_text(job);
  return contents_;
}

std::string Preparation::add_file(const std::string& url, const std::string& digest,
                                  bool is_code) try {
  // This also refuses code that has no digest. Data can be too large to read again for each run.
  if (is_code) cache_.verify(digest);
  std::filesystem::path outer;
  manager_.insist(stop_, [&] {
    outer = cache_.fetch(digest, [&](const grid::Sink& sink) { download(url, sink); });
  });
  std::string inner = "/granule/files/" + outer.filename().string() + extension_in(url);
  contents_.files[inner] = outer;
  return inner;
} catch (const std::exception& error) {
  manager_.check(stop_);
  throw Failure(grid::Fault::pipeline, fmt::format("cannot use {}: {}", url, error.what()));
}

void Preparation::download(const std::string& url, const grid::Sink& sink) {
  journal_.log("downloading " + url);
  if (!grid::is_served(url)) return grid::download(url, rules_, sink, stop_);
  client_.stream({.path = "/api/host/served/" + grid::escape(url), .stop = stop_}, sink);
}

}  // namespace app::host
