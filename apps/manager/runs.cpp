#include "manager/runs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <granule/files/file.hpp>

#include "common/small_file.hpp"
#include "grid/download.hpp"
#include "manager/http.hpp"
#include "manager/limits.hpp"
#include "manager/output_name.hpp"

namespace app::manager {
namespace {

/// All of a run that can change and must outlive the manager, at less cost than its whole record.
Json essence_of(const Run& run) {
  return {run.attempt,          run.state,       run.message, run.members,         run.ticket,
          run.is_asked_to_stop, run.is_troubled, run.outcome, run.report.is_null()};
}

/// Files of other names have vanished with the sandbox.
void expect_outputs(Run& run, const Archive& archive, Instant now) {
  const auto files = archive.outputs(run.id);
  for (const std::string& name : run.pipeline.outputs) {
    OutputName output(name);
    if (std::ranges::any_of(files, [&](const auto& file) { return output.covers(file.first); }))
      continue;
    return run.end(State::failed,
                   fmt::format("no stage has written {}, and files of other names are not kept",
                               granule::files::in_quotes(name)),
                   now);
  }
}

}  // namespace

Runs::Runs(Database& database, Hosts& hosts, Archive& archive, Instant now)
    : database_(database), hosts_(hosts), archive_(archive) {
  for (Run& run : archive.load_open()) {
    run.since = now;
    run.news.emplace_back("the manager has restarted");
    for (const std::string& name : run.host_names()) hosts.at(name).run = run.id;
    open_[run.id].run = run;
  }
}

std::int64_t Runs::submit(Pipeline pipeline, Instant now) {
  if (open_.size() >= limits::open_runs)
    throw HttpError(409, fmt::format("{} runs are waiting or running already", limits::open_runs));
  Run run{.pipeline = std::move(pipeline), .submitted = calendar_time(), .since = now};
  database_.atomically([&] {
    run.id = archive_.new_id();
    archive_.save(run);
  });
  open_[run.id].run = run;
  advance(now);
  return run.id;
}

void Runs::stop(std::int64_t id, bool by_force, Instant now) {
  if (!open_.contains(id)) return;
  open_.at(id).run.stop(by_force, now);
  advance(now);
}

void Runs::hear(const Host& host, std::optional<grid::RunStatus> status, Instant now) {
  if (!host.run) return;
  Open& open = open_.at(*host.run);
  Run& run = open.run;
  int rank = run.rank_of(host.name).value();
  Member& member = run.members[rank];
  if (status && status->id == run.id && status->attempt == run.attempt) {
    if (status->log.size() > grid::most_log_lines_in_a_status || status->lines_before < 0)
      throw HttpError(400, "the status has too many log lines");
    std::int64_t count = std::ssize(status->log);
    std::int64_t known = std::clamp<std::int64_t>(member.lines - status->lines_before, 0, count);
    if (known < count) {
      database_.atomically([&] {
        archive_.log(run.id, host.name, std::span(status->log).subspan(known));
        member.lines = std::min(status->lines_before, INT64_MAX - count) + count;
        archive_.save(run);
      });
    }
    run.hear(rank, std::move(*status), now);
    if (run.outcome == State::done) expect_outputs(run, archive_, now);
  } else if (run.outcome) {
    member.has_let_go = true;
  }
  settle(open, now);
  if (run.is_over() || run.state == State::queued) advance(now);
}

void Runs::advance(Instant now) {
  for (auto& [id, open] : open_) settle(open, now);
  if (!is_holding_ && !hosts_.are_gathering(now)) start_queued(now);
  std::erase_if(open_, [](const auto& entry) { return entry.second.run.is_over(); });
}

/// First come, first served: a run that waits for hosts by name keeps later runs off them.
void Runs::start_queued(Instant now) {
  std::set<std::string> promised;
  for (auto& [id, open] : open_) {
    Run& run = open.run;
    if (run.state != State::queued) continue;
    Placement placement = place(run.pipeline, hosts_.all(), promised, run.attempt > 1);
    if (placement.hosts.empty()) {
      run.wait(placement, now);
      for (const PipelineStage& stage : run.pipeline.stages) {
        if (placement.problems.empty()) promised.insert(stage.host);
      }
    } else {
      archive_.clear_files(id, true);
      run.start(placement, hosts_, now);
      for (const std::string& name : placement.hosts) hosts_.at(name).run = id;
    }
    settle(open, now);
  }
}

void Runs::settle(Open& open, Instant now) {
  Run& run = open.run;
  std::vector<std::string> names = run.host_names();
  bool was_over = run.is_over();
  run.watch(hosts_, now);
  if (!was_over && (run.is_over() || run.members.empty())) {
    for (const std::string& name : names) hosts_.at(name).run.reset();
  }

  Json essence = essence_of(run);
  if (essence == open.stored) return;
  database_.atomically([&] {
    archive_.log(run.id, "", run.news);
    archive_.save(run);
  });
  run.news.clear();
  open.stored = std::move(essence);
  if (!run.is_over()) return;
  archive_.clear_files(run.id, false);
  if (open.preview.number == 0) return;
  std::filesystem::create_directories(archive_.preview(run.id).parent_path());
  save_file(archive_.preview(run.id), open.preview.jpeg);
}

grid::Orders Runs::orders_for(const Host& host) const {
  if (!host.run) return {version_for(host)};
  const Run& run = open_.at(*host.run).run;
  return {version_for(host), run.order_for(run.rank_of(host.name).value())};
}

std::int64_t Runs::version_for(const Host& host) const {
  if (!host.run || open_.at(*host.run).run.outcome) return 1;
  const Run& run = open_.at(*host.run).run;
  int steps = static_cast<int>(run.state != State::preparing) +
              static_cast<int>(!run.ticket.is_null()) + static_cast<int>(run.is_asked_to_stop);
  return (run.id * 1000 + run.attempt) * 10 + steps;
}

Run Runs::find(std::int64_t id) {
  return open_.contains(id) ? open_.at(id).run : archive_.load(id);
}

const Run& Runs::run_of(const Host& host, std::int64_t id) const {
  if (host.run != id || open_.at(id).run.outcome)
    throw HttpError(409, fmt::format("this host has no part in run {} now", id));
  return open_.at(id).run;
}

void Runs::admit_file(std::int64_t id, const std::string& name) {
  Open& open = open_.at(id);
  auto covers_it = [&](const std::string& output) { return OutputName(output).covers(name); };
  if (!grid::is_file_name(name) || std::ranges::none_of(open.run.pipeline.outputs, covers_it))
    throw HttpError(403, "the pipeline has no output " + granule::files::in_quotes(name));
  if (open.files.size() >= grid::most_output_files && !open.files.contains(name))
    throw HttpError(409,
                    fmt::format("there are more than {} output files", grid::most_output_files));
  open.files.insert(name);
}

void Runs::show(std::int64_t id, std::string jpeg) {
  Preview& preview = open_.at(id).preview;
  preview = {preview.number + 1, std::move(jpeg)};
}

const Preview* Runs::preview(std::int64_t id) const {
  auto found = open_.find(id);
  return found == open_.end() || found->second.preview.number == 0 ? nullptr
                                                                   : &found->second.preview;
}

}  // namespace app::manager
