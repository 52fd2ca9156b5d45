// What the console and the command line ask of the manager.

#include <fmt/format.h>

#include <array>
#include <granule/files/file.hpp>

#include "common/command.hpp"
#include "grid/client.hpp"
#include "manager/fields.hpp"
#include "manager/routes.hpp"

namespace app::manager {
namespace {

namespace fs = std::filesystem;
using granule::files::in_quotes;

Response about_grid(const Call& call) {
  return json_response({{"version", version_number()}, {"join", call.manager.join_string}});
}

Response list_hosts(const Call& call) {
  auto lock = call.lock();
  std::map<std::string, Host> hosts = call.manager.hosts.all();
  lock.unlock();
  Json views = Json::array();
  for (const auto& [name, host] : hosts) views.push_back(host.view());
  return json_response(views);
}

Response forget_host(const Call& call) {
  auto lock = call.lock();
  call.manager.hosts.forget(call.wild[0]);
  return no_content();
}

Json palette_entry(const std::string& url, Json manifest) {
  manifest["url"] = url;
  manifest["served"] = grid::is_served(url);
  return manifest;
}

Response list_stages(const Call& call) {
  Json palette = Json::array();
  for (const auto& [name, manifest] : call.manager.catalog.served())
    palette.push_back(palette_entry(name, manifest.whole));
  auto lock = call.lock();
  for (const Json& row :
       call.manager.database.query("SELECT url, manifest FROM palette ORDER BY url"))
    palette.push_back(palette_entry(row[0], Json::parse(row[1].get<std::string>())));
  return json_response(palette);
}

Response add_stage(const Call& call) {
  std::string url = checked_url(Fields(call.body(), "the body").required_text("url"));
  Manifest manifest = call.manager.catalog.find(url, "", call.request.stop);
  if (!grid::is_served(url)) {
    auto lock = call.lock();
    Database& database = call.manager.database;
    if (database.query("SELECT count(*) FROM palette")[0][0] >= limits::stages_in_the_palette)
      throw HttpError(409, "the palette is full");
    database.query("REPLACE INTO palette VALUES (?, ?)", {url, manifest.whole});
  }
  return json_response(palette_entry(url, manifest.whole), 201);
}

Response remove_stage(const Call& call) {
  std::string url = call.request.query.contains("url") ? call.request.query.at("url") : "";
  auto lock = call.lock();
  if (call.manager.database.query("DELETE FROM palette WHERE url = ? RETURNING url", {url}).empty())
    throw HttpError(404, in_quotes(url) + " was never added to the palette");
  return no_content();
}

Response list_data(const Call& call) {
  Json files = Json::array();
  for (const auto& [name, path] : call.manager.code_server.files()) {
    if (!name.ends_with(".so") && !name.ends_with(".so.json"))
      files.push_back({{"url", name}, {"size", fs::file_size(path)}});
  }
  return json_response(files);
}

/// Reads the pipeline in the body, and returns with `lock` taken.
Pipeline examine(const Call& call, std::vector<Problem>& problems,
                 std::unique_lock<std::mutex>& lock) {
  Manager& manager = call.manager;
  Pipeline pipeline =
      read_pipeline(call.request.body, manager.catalog, problems, call.request.stop);
  lock = call.lock();
  manager.wait(lock, call.request.stop, grid::lease,
               [&] { return !manager.hosts.are_gathering(Clock::now()); });
  if (!pipeline.stages.empty())
    std::ranges::copy(place(pipeline, manager.hosts.all()).problems, std::back_inserter(problems));
  return pipeline;
}

/// Lets go of `lock`, since the files may be many.
Json view_of(Manager& manager, std::int64_t id, std::unique_lock<std::mutex>& lock) {
  Run run = manager.runs.find(id);
  Json view = run.summary();
  view["pipeline"] = run.pipeline.to_file();
  view["live"] = run.is_over() ? run.totals : run.live.view(run.pipeline, run.host_names(), false);
  view["has_preview"] =
      manager.runs.preview(id) != nullptr || fs::exists(manager.archive.preview(id));
  lock.unlock();
  view["files"] = Json::array();
  if (!run.is_over()) return view;
  for (const auto& [name, size] : manager.archive.outputs(id))
    view["files"].push_back({{"name", name}, {"size", size}});
  return view;
}

Json verdict_on(const std::vector<Problem>& problems) {
  Json verdict = {{"problems", problems}};
  if (!problems.empty()) verdict["error"] = describe(problems);
  return verdict;
}

Response check_pipeline(const Call& call) {
  std::vector<Problem> problems;
  std::unique_lock<std::mutex> lock;
  examine(call, problems, lock);
  return json_response(verdict_on(problems));
}

Response submit_run(const Call& call) {
  std::vector<Problem> problems;
  std::unique_lock<std::mutex> lock;
  Pipeline pipeline = examine(call, problems, lock);
  if (!problems.empty()) return json_response(verdict_on(problems), 422);
  std::int64_t id = call.manager.runs.submit(std::move(pipeline), Clock::now());
  call.manager.wake_waiters();
  return json_response(view_of(call.manager, id, lock), 201);
}

Response list_runs(const Call& call) {
  auto lock = call.lock();
  return json_response(call.manager.archive.list(call.request.number("before", INT64_MAX)));
}

Response show_run(const Call& call) {
  auto lock = call.lock();
  return json_response(view_of(call.manager, call.run_id(), lock));
}

Response stop_run(const Call& call) {
  bool by_force = Fields(call.body(), "the body").get("force", false);
  auto lock = call.lock();
  call.manager.runs.stop(call.run_id(), by_force, Clock::now());
  call.manager.wake_waiters();
  return json_response(view_of(call.manager, call.run_id(), lock));
}

Response remove_run(const Call& call) {
  auto lock = call.lock();
  Run run = call.manager.runs.find(call.run_id());
  if (!run.is_over())
    throw HttpError(409, fmt::format("run {} is not over; stop it first", run.id));
  lock.unlock();
  call.manager.archive.clear_files(run.id, true);
  lock.lock();
  call.manager.archive.remove(run.id);
  return no_content();
}

Response read_log(const Call& call) {
  auto lock = call.lock();
  std::int64_t id = call.manager.runs.find(call.run_id()).id;
  return json_response(call.manager.archive.read_log(id, call.request.number("after", 0)));
}

Response show_report(const Call& call) {
  auto lock = call.lock();
  Run run = call.manager.runs.find(call.run_id());
  if (run.report.is_null()) throw HttpError(404, fmt::format("run {} has no report", run.id));
  return json_response(run.report);
}

Response send_file(const Call& call) {
  const std::string& name = call.wild[1];
  fs::path path = call.manager.archive.output(call.run_id(), name);
  if (!grid::is_file_name(name) || !fs::exists(path))
    throw HttpError(404, fmt::format("run {} has no file {}", call.run_id(), in_quotes(name)));
  return {
      .content_type = "application/octet-stream",
      .file = path,
      .headers = {{"Content-Disposition", "attachment; filename*=UTF-8''" + grid::escape(name)}}};
}

Response send_preview(const Call& call) {
  // The picture that a run leaves when it is over.
  constexpr std::int64_t last_number = 1'000'000'000;
  Manager& manager = call.manager;
  std::int64_t id = call.run_id();
  std::int64_t known = call.request.number("after", 0);
  auto lock = call.lock();
  manager.runs.find(id);
  Response response{.content_type = "image/jpeg"};
  auto latest = [&] {
    if (const Preview* preview = manager.runs.preview(id)) return preview->number;
    std::error_code ignored;
    return fs::exists(manager.archive.preview(id), ignored) ? last_number : known;
  };
  if (!manager.wait(lock, call.request.stop, std::chrono::seconds(5),
                    [&] { return latest() != known; }))
    return no_content();
  response.headers["X-Frame"] = std::to_string(latest());
  if (const Preview* preview = manager.runs.preview(id)) {
    response.body = preview->jpeg;
  } else {
    response.file = manager.archive.preview(id);
  }
  return response;
}

constexpr auto routes_of_users = std::to_array<Route>({
    {"GET", "grid", about_grid},
    {"GET", "hosts", list_hosts},
    {"DELETE", "hosts/*", forget_host},
    {"GET", "stages", list_stages},
    {"POST", "stages", add_stage},
    {"DELETE", "stages", remove_stage},
    {"GET", "data", list_data},
    {"POST", "check", check_pipeline},
    {"POST", "runs", submit_run},
    {"GET", "runs", list_runs},
    {"GET", "runs/*", show_run},
    {"DELETE", "runs/*", remove_run},
    {"POST", "runs/*/stop", stop_run},
    {"GET", "runs/*/logs", read_log},
    {"GET", "runs/*/report", show_report},
    {"GET", "runs/*/files/*", send_file},
    {"GET", "runs/*/preview", send_preview},
});

}  // namespace

std::span<const Route> user_routes() { return routes_of_users; }

}  // namespace app::manager
