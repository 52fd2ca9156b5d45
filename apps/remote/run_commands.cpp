#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <thread>

#include "common/command.hpp"
#include "common/progress.hpp"
#include "common/small_file.hpp"
#include "remote/commands.hpp"
#include "remote/results.hpp"
#include "remote/text.hpp"

namespace app::remote {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// The manager may download manifests before it answers.
constexpr std::chrono::seconds time_to_examine{120};

/// A batch of commands that wait shares one token's rate of requests with the console.
Clock::duration poll_interval(const Json& run, Clock::duration waited) {
  if (run["state"] == "queued") return 2s;
  return std::clamp<Clock::duration>(waited / 20, 50ms, 500ms);
}

/// Returns the run once it is over, or at the deadline.
Json await_end(Session& session, Json run, Clock::time_point deadline = Clock::time_point::max()) {
  ProgressBar bar;
  for (auto start = Clock::now(); !is_over(run) && Clock::now() < deadline;) {
    std::string line = run_headline(run);
    if (const Json& live = run["live"]; !live.is_null()) {
      const Json& last = live["stages"].back();
      line += fmt::format(", {} items, {:.1f} a second", last["items"].dump(),
                          last["rate"].get<double>());
    }
    bar.show(-1, line);
    std::this_thread::sleep_for(poll_interval(run, Clock::now() - start));
    run = session.get(path_of(run));
  }
  return run;
}

/// With --json, a pipeline's problems are the answer as well as the error.
Json post_pipeline(Session& session, const std::string& path, const std::string& pipeline) {
  try {
    return session.ask({"POST", path, pipeline, time_to_examine});
  } catch (const grid::Refused& refusal) {
    session.answer(refusal.body, "");
    throw;
  }
}

}  // namespace

void submit(Session& session) {
  bool waits = false;
  bool only_checks = false;
  bool may_replace = false;
  std::optional<std::string> folder;
  if (!session.parse(
          {"Usage: granule submit [OPTION...] PIPELINE.json\n"
           "Starts a run, and prints its number.",
           {flag(0, "wait", "wait for its end and print its report; fail if it fails", waits),
            {'o', "output", "DIR", "wait, and then save its files in DIR",
             [&](const std::string& path) { folder = path; }},
            flag(0, "force", "with -o, replace files that are in the way", may_replace),
            flag(0, "check", "only say whether it could run", only_checks)}})) {
    return;
  }
  if (!session.operand()) throw UsageError("no pipeline file given");
  std::string pipeline = read_whole_file(*session.operand(), 1);
  if (only_checks) {
    Json verdict = post_pipeline(session, "/api/check", pipeline);
    session.answer(verdict, "");
    if (verdict.contains("error")) throw std::runtime_error(verdict["error"].get<std::string>());
    return;
  }
  if (folder) fs::create_directories(*folder);
  Json run = post_pipeline(session, "/api/runs", pipeline);
  if (!session.wants_json()) session.answer({}, run["id"].dump() + "\n");
  if (waits || folder) run = await_end(session, run);
  if (folder) save_results(session, run, *folder, may_replace);
  session.answer(run, "");
  if (!is_over(run)) return;
  // One that was killed, or never ran, has left no results either.
  if (run["state"] == "failed" || !run["has_report"]) throw std::runtime_error(run_headline(run));
  if (session.wants_json()) return;
  fmt::print(stderr, "{}\n{}", run_headline(run),
             report_text(session.get(path_of(run) + "/report")));
}

void status(Session& session) {
  bool lists_all = false;
  if (!session.parse({"Usage: granule status [OPTION...] [RUN]\n"
                      "Lists the latest 100 runs, or shows one with its stages' rates.",
                      {flag('a', "all", "list every run", lists_all)}})) {
    return;
  }
  if (session.operand()) {
    Json run = session.get(session.run_path());
    return session.answer(run, run_text(run));
  }
  Json runs = session.get("/api/runs");
  for (Json more = runs; lists_all && !more.empty();) {
    more = session.get("/api/runs?before=" + more.back()["id"].dump());
    runs.insert(runs.end(), more.begin(), more.end());
  }
  session.answer(runs, runs_text(runs));
}

void logs(Session& session) {
  bool follows = false;
  if (!session.parse({"Usage: granule logs [OPTION...] [RUN]\n"
                      "Prints the log of a run, by default the latest.",
                      {flag('f', "follow", "go on until the run is over", follows)}})) {
    return;
  }
  std::string path = session.run_path();
  Json all = Json::array();
  for (std::int64_t last = 0;;) {
    bool may_grow = follows && !is_over(session.get(path));
    Json lines = session.get(fmt::format("{}/logs?after={}", path, last));
    if (lines.empty() && !may_grow) break;
    if (lines.empty()) {
      std::this_thread::sleep_for(250ms);
      continue;
    }
    last = lines.back()["number"];
    if (!session.wants_json()) {
      session.answer({}, log_text(lines));
    } else if (follows) {
      session.answer(lines, "");
    } else {
      all.insert(all.end(), lines.begin(), lines.end());
    }
  }
  if (!follows) session.answer(all, "");
}

void stop(Session& session) {
  bool by_force = false;
  if (!session.parse({"Usage: granule stop [OPTION...] [RUN]\n"
                      "Stops a run, by default the latest, and waits while its sink finishes.",
                      {flag(0, "force", "kill it, and keep no output", by_force)}})) {
    return;
  }
  Json run =
      session.ask({"POST", session.run_path() + "/stop", grid::to_text({{"force", by_force}})});
  run = await_end(session, run, Clock::now() + std::chrono::seconds(60));
  session.answer(run, run_headline(run) + "\n");
  if (!is_over(run)) throw std::runtime_error("it is still stopping; --force would kill it");
}

void fetch(Session& session) {
  std::string folder = ".";
  bool may_replace = false;
  if (!session.parse(
          {"Usage: granule fetch [OPTION...] [RUN]\n"
           "Saves the output files, report, pipeline and last picture of a run, by default\n"
           "the latest.",
           {{'o', "output", "DIR", "save them in DIR, not here",
             [&](const std::string& path) { folder = path; }},
            flag(0, "force", "replace files that are in the way", may_replace)}})) {
    return;
  }
  Json run = session.get(session.run_path());
  auto saved = save_results(session, run, folder, may_replace);
  if (run["state"] != "done") fmt::print(stderr, "{}\n", run_headline(run));
  std::string text;
  for (const std::string& path : saved) text += as_line(path);
  session.answer(saved, text);
}

void forget(Session& session) {
  if (!session.parse({"Usage: granule forget [OPTION...] RUN\n"
                      "Removes a run that is over, with its log and files."})) {
    return;
  }
  if (!session.operand()) throw UsageError("no run given");
  session.answer(session.ask({"DELETE", session.run_path()}), "");
}

}  // namespace app::remote
