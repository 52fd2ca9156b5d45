// Seeded changes to sound requests. A request may be refused, but the manager must never be at
// fault.

#include <random>

#include "manager/door.hpp"
#include "manager/fixture.hpp"

namespace test {
namespace {

/// Replaces a value somewhere in `json`.
void mutate(Json& json, std::mt19937& random) {
  static const Json oddities = Json::parse(R"([null, true, 0, -1, 1, 3, 0.5, 1e308, -1e308,
    9223372036854775807, -9223372036854775808, 18446744073709551615, "", "a", "b", "\u0000", "..",
    "ready", "running", "ended", "failed", "host", "count.so", [], [[]], {}, {"url": 1}])");
  if (json.is_structured() && !json.empty() && random() % 8 != 0)
    return mutate(*std::next(json.begin(), static_cast<long>(random() % json.size())), random);
  json = oddities[random() % oddities.size()];
}

}  // namespace

TEST_CASE_METHOD(Grid, "no pipeline, manifest, status or path breaks the manager") {
  manager->user_token_digest = app::grid::sha256_of("user");
  join({"a", "b"});
  std::map<int, int> counts;
  auto call = [&](const char* method, const std::string& target, const std::string& token,
                  const Json& body) {
    Request request{.method = method, .token = token, .host = "localhost", .body = body.dump()};
    manager->known_callers.forget_the_quiet(Instant::max());
    Response response;
    try {
      request.aim_at(target);
      response = admit(*manager, request).respond(request);
    } catch (const std::exception&) {
      response = response_to_exception();
    }
    CAPTURE(target, request.body, response.body);
    REQUIRE(response.status < 500);
    ++counts[response.status];
  };

  std::mt19937 random(1);
  REQUIRE(problems_of(route({"count@a", "twice", "save@b"})).empty());
  const Json sound_pipeline = last_read.to_file();
  const Json sound_manifest = Json::parse(contents(served / "count.so.json"));
  for (int round = 0; round < 1500; ++round) {
    Json pipeline = sound_pipeline;
    Json manifest = sound_manifest;
    mutate(round % 2 == 0 ? pipeline : manifest, random);
    served.write("count.so.json", manifest.dump());
    call("POST", order("a") ? "/api/check" : "/api/runs", "user", pipeline);

    std::string name = random() % 2 == 0 ? "a" : "b";
    app::grid::Status sound = statuses[name];
    if (auto ordered = order(name)) {
      app::grid::Progress progress{
          round * 0.1, std::vector<app::grid::StageProgress>(3), {{1, 1, 0, 1}}};
      sound.run = {
          ordered->id, ordered->attempt, static_cast<Phase>(random() % 5), {}, "", {}, progress,
          {},          {"line"}};
    }
    Json status = sound;
    mutate(status, random);
    call("POST", "/api/host/status", key_of(name), status);

    std::string target = fmt::format("/api/runs/{}", manager->hosts.at(name).run.value_or(1));
    call("GET", target, "user", {});
    target += "/logs?after=1";
    target[random() % target.size()] = "/?&=%0-9.x"[random() % 10];
    call("GET", target, "user", {});
  }
  CHECK(counts[201] > 10);
  CHECK(counts[204] > 100);
  CHECK(counts[400] > 100);
}

}  // namespace test
