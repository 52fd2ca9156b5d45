#pragma once

#include <fmt/format.h>

#include <granule/measure/stream_report.hpp>

#include "common/command.hpp"
#include "files/folder.hpp"
#include "grid/secrets.hpp"
#include "manager/manager.hpp"
#include "support/catch.hpp"

namespace test {

using app::grid::Json;
using app::grid::Phase;
using namespace app::manager;
using namespace std::chrono_literals;

inline Json manifest_of(const std::string& name, const char* kind, const char* input,
                        const char* output) {
  return {{"name", name},
          {"kind", kind},
          {"input", input},
          {"output", output},
          {"architecture", "test"},
          {"granule", app::version_number()},
          {"sha256", app::grid::sha256_of(name)}};
}

/// A pipeline of the fixture's stages. Each is a name, or "name@host".
inline Json route(std::initializer_list<std::string> stages) {
  Json pipeline = {{"stages", Json::array()}};
  for (const std::string& stage : stages) {
    std::size_t at = stage.find('@');
    pipeline["stages"].push_back({{"url", stage.substr(0, at) + ".so"}});
    if (at != std::string::npos) pipeline["stages"].back()["host"] = stage.substr(at + 1);
  }
  return pipeline;
}

/// A manager with a few stages to serve, whose hosts and clock the test plays.
struct Grid {
  Grid() {
    Json count = manifest_of("count", "source", "", "int");
    count["parameters"] = Json::parse(R"([
      {"name": "to", "type": "integer", "default": 10, "min": 1, "max": 99},
      {"name": "loud", "type": "boolean", "default": false},
      {"name": "seed", "type": "input", "default": "data.txt"}])");
    Json save = manifest_of("save", "sink", "int", "");
    save["parameters"] = Json::parse(R"([{"name": "file", "type": "output", "default": "out"}])");
    for (const Json& manifest : {count, save, manifest_of("twice", "map", "int", "int"),
                                 manifest_of("spell", "map", "int", "text")}) {
      serve(manifest);
    }
    served.write("data.txt", "data");
    restart();
  }

  void serve(const Json& manifest) const {
    std::string name = manifest["name"];
    served.write(name + ".so", name);
    served.write(name + ".so.json", manifest.dump());
  }

  void restart() {
    manager.reset();
    manager.emplace(state.path(), std::vector<std::filesystem::path>{served.path()},
                    app::grid::DownloadRules{{"127.0.0.1"}});
    now = Clock::now();
  }

  static std::string key_of(const std::string& name) { return app::grid::sha256_of(name); }

  void join(std::initializer_list<std::string> names) {
    for (const std::string& name : names) {
      manager->hosts.join({name, key_of(name)});
      statuses[name] = {.instance = "first",
                        .machine = {.address = fmt::format("10.0.0.{}", statuses.size() + 1),
                                    .architecture = "test",
                                    .version = app::version_number()}};
      beat(name);
    }
  }

  /// Sends the host's status.
  void beat(const std::string& name) {
    Host& host = manager->hosts.at(name);
    manager->hosts.hear(host, statuses.at(name), now);
    manager->runs.hear(host, statuses.at(name).run, now);
  }

  std::optional<app::grid::RunOrder> order(const std::string& name) {
    return manager->runs.orders_for(manager->hosts.at(name)).run;
  }

  /// The hosts say that they have come this far with their orders.
  void reach(Phase phase, std::initializer_list<std::string> names) {
    for (const std::string& name : names) {
      auto ordered = order(name).value();
      auto& status = statuses.at(name).run = {ordered.id, ordered.attempt, phase};
      if (phase == Phase::ended && ordered.rank == 0) {
        manager->archive.add_piece(ordered.id, "out", 0, 0, "");
        granule::StreamReport report{.all_time = 1,
                                     .stopped = ordered.step == app::grid::Step::stop};
        report.stages.resize(ordered.stages.size());
        status->report = Json::parse(granule::to_json(report));
      }
      beat(name);
    }
  }

  /// Lets time pass, while these hosts report and drop what they are not ordered to do.
  void pass(Clock::duration time, std::initializer_list<std::string> alive) {
    for (Instant end = now + time; now < end;) {
      now += 250ms;
      for (const std::string& name : alive) {
        if (!order(name)) statuses.at(name).run.reset();
        beat(name);
      }
      manager->hosts.notice_silence(now);
      manager->runs.advance(now);
    }
  }

  /// What is wrong with the text of a pipeline, as one line.
  std::string problems_of_text(const std::string& text) {
    std::vector<Problem> problems;
    last_read = read_pipeline(text, manager->catalog, problems);
    return describe(problems);
  }
  std::string problems_of(const Json& pipeline) { return problems_of_text(pipeline.dump()); }

  std::int64_t submit(const Json& pipeline) {
    REQUIRE(problems_of(pipeline).empty());
    return manager->runs.submit(last_read, now);
  }

  std::int64_t start(const Json& pipeline, std::initializer_list<std::string> hosts) {
    std::int64_t id = submit(pipeline);
    reach(Phase::ready, hosts);
    reach(Phase::running, hosts);
    return id;
  }

  Json summary(std::int64_t id) { return manager->runs.find(id).summary(); }
  std::string state_of(std::int64_t id) { return summary(id)["state"]; }
  std::string message_of(std::int64_t id) { return summary(id)["message"]; }

  Folder state;
  Folder served;
  std::optional<Manager> manager;
  Instant now;
  std::map<std::string, app::grid::Status> statuses;
  Pipeline last_read;
};

}  // namespace test
