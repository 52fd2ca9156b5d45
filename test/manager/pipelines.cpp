#include "manager/fixture.hpp"
#include "manager/output_name.hpp"
#include "support/web_server.hpp"

namespace test {

TEST_CASE_METHOD(Grid, "a pipeline gets its names, digests and defaults from the manifests") {
  REQUIRE(problems_of(route({"count@ada", "twice", "save"})).empty());
  Json file = last_read.to_file();
  const Json& count = file["stages"][0];
  CHECK(count["name"] == "count");
  CHECK(count["sha256"] == app::grid::sha256_of("count"));
  CHECK(count["parameters"]["to"] == 10);
  CHECK(count["parameters"]["seed"]["sha256"] == app::grid::sha256_of("data"));
  CHECK(count["movable"] == false);
  CHECK(file["stages"][1]["movable"] == true);

  SECTION("and reads back the same, however it was saved") {
    Json saved = file;
    std::string digest = count["sha256"];
    std::ranges::transform(digest, digest.begin(), ::toupper);
    saved["stages"][0]["sha256"] = digest;
    saved["stages"][0]["url"] = " count.so ";
    saved["stages"][0]["parameters"]["to"] = 10.0;
    REQUIRE(problems_of_text("\xEF\xBB\xBF\r\n" + saved.dump(2) + "\r\n\r\n").empty());
    CHECK(last_read.to_file().dump() == file.dump());
  }
  SECTION("but not once its data has changed") {
    served.write("data.txt", "other data");
    CHECK_THAT(problems_of(file), contains("'data.txt' has changed"));
  }
  SECTION("even if that has kept its size and its time") {
    served.write("new.txt", "DATA");
    std::filesystem::last_write_time(served / "new.txt",
                                     std::filesystem::last_write_time(served / "data.txt"));
    std::filesystem::rename(served / "new.txt", served / "data.txt");
    CHECK_THAT(problems_of(file), contains("'data.txt' has changed"));
  }
  SECTION("or its code has, without its manifest") {
    served.write("twice.so", "built again");
    CHECK_THAT(problems_of(route({"count", "twice", "save"})),
               contains("stage 2: 'twice.so' is not the file that its manifest describes"));
  }
}

TEST_CASE_METHOD(Grid, "a stage that writes a file stays on one host") {
  Json manifest = manifest_of("note", "map", "int", "int");
  manifest["parameters"] = Json::parse(R"([{"name": "file", "type": "output", "default": "n"}])");
  serve(manifest);
  REQUIRE(problems_of(route({"count", "note", "save"})).empty());
  CHECK_FALSE(last_read.stages[1].order.movable);
}

TEST_CASE("an output's name may stand for numbered files") {
  const OutputName frames("f%04d.png");
  for (const char* file : {"f0001.png", "f123456.png", "f%04d.png"}) CHECK(frames.covers(file));
  for (const char* file : {"f.png", "f1.jpg", "g1.png", "f1x.png", "f1/../2.png", "f", ""})
    CHECK_FALSE(frames.covers(file));
  CHECK(OutputName("100%%-%d").covers("100%-7"));
  CHECK_FALSE(OutputName("%%d").covers("%7"));
  CHECK_FALSE(OutputName("1%d1").covers("1"));
  CHECK(OutputName("50%").covers("50%"));

  for (const char* other : {"f%d.png", "f7.png", "f0%d.png"})
    CHECK(OutputName(other).clashes_with(frames));
  CHECK_FALSE(OutputName("g%d.png").clashes_with(frames));
}

TEST_CASE_METHOD(Grid, "stages that do not fit are refused from their manifests alone") {
  CHECK(problems_of(route({"count", "spell", "save"})) ==
        "stage 3: it takes items of type 'int', but the stage before it writes 'text'");
  CHECK_THAT(problems_of(route({"twice", "save"})), contains("must start with a source"));
  CHECK_THAT(problems_of(route({"count", "twice"})), contains("must end in a sink"));
  CHECK_THAT(problems_of(route({"count", "count", "save"})), contains("a source must come first"));
  CHECK_THAT(problems_of(route({"count", "save", "save"})),
             contains("a sink must come last") && contains("'out' is written twice"));

  auto with = [&](const char* key, const Json& value) {
    Json manifest = manifest_of("odd", "map", "int", "int");
    manifest[key] = value;
    serve(manifest);
    return problems_of(route({"count", "odd", "save"}));
  };
  CHECK_THAT(with("granule", "0.0.1"), contains("stage 2: it was built with Granule '0.0.1'"));
  CHECK_THAT(with("architecture", "vax"),
             contains("stage 2: it was built for the architecture 'vax'"));
  CHECK_THAT(with("format", 2), contains("knows only format 1"));
  CHECK_THAT(with("kind", "loop"), contains("'kind' must be one of"));
  CHECK_THAT(with("parameters", Json::parse(R"([{"name": "n", "type": "text", "help": {}}])")),
             contains("'help' must be a JSON string"));
  CHECK(with("may_end", true).empty());
  CHECK(problems_of(route({"count", "odd"})).empty());

  Json wide = manifest_of("wide", "map", "int", "int");
  wide["output_size"] = 8;
  serve(wide);
  CHECK(with("input_size", 4).empty());
  CHECK(problems_of(route({"count", "wide", "odd", "save"})) ==
        "stage 3: its 'int' has 4 bytes, but that of the stage before it has 8");
}

TEST_CASE_METHOD(Grid, "a slip in a pipeline file is named") {
  auto with = [&](const char* pointer, const Json& value) {
    Json pipeline = route({"count", "save"});
    pipeline[Json::json_pointer(pointer)] = value;
    return problems_of(pipeline);
  };
  CHECK_THAT(with("/retrys", 1), contains("'retrys' is unknown; there are: format, name, retries"));
  CHECK_THAT(with("/retries", -1), contains("'retries' must be a whole number from 0 to 100"));
  CHECK_THAT(with("/stages/0/Host", "a"), contains("stage 1: 'Host' is unknown"));
  CHECK_THAT(with("/stages/0/host", 3), contains("'host' must be a JSON string"));
  CHECK_THAT(with("/stages/0/url", "file:///count.so"), contains("not an HTTP, HTTPS or FTP URL"));
  CHECK_THAT(with("/stages/0/url", "../count.so"), contains("not an HTTP, HTTPS or FTP URL"));
  CHECK_THAT(with("/stages/0/sha256", "abc"), contains("64 hexadecimal digits"));
  CHECK_THAT(with("/stages/0/sha256", std::string(64, '0')),
             contains("differs from the manifest's"));
  CHECK_THAT(with("/stages/0/parameters/to", 100), contains("'to' must be at most 99"));
  CHECK_THAT(with("/stages/0/parameters/to", 1.5), contains("'to' must be a whole number"));
  CHECK_THAT(with("/stages/0/parameters/to", "3"), contains("'to' must be a number"));
  CHECK_THAT(with("/stages/0/parameters/loud", 1), contains("'loud' must be true or false"));
  CHECK_THAT(with("/stages/0/parameters/from", 1), contains("'from' is unknown"));
  CHECK_THAT(with("/stages/0/parameters/seed", "/data.txt"), contains("--serve FOLDER"));
  served.write("Screencast 10:30.txt", "data");
  CHECK(with("/stages/0/parameters/seed", "Screencast 10:30.txt").empty());
  CHECK_THAT(with("/stages/0/parameters/seed", "gone.txt"), contains("serves no file 'gone.txt'"));
  CHECK_THAT(with("/stages/1/parameters/file", "../token"), contains("must be a file's name"));
  CHECK_THAT(with("/stages", std::vector<Json>(65)), contains("may have 64 stages"));
  CHECK_THAT(problems_of_text("{\n\"stages\": [,]}"), contains("line 2"));
  CHECK(problems_of_text(R"({"stages": [{}, {"host": "a", "parameters": {}, "host": "b"}]})") ==
        "'host' is given twice");
}

TEST_CASE_METHOD(Grid, "a stage from another server needs its digest, and its manifest only once") {
  Json pipeline = route({"count", "twice", "save"});
  {
    WebServer server(WebServer::found(manifest_of("far", "map", "int", "int").dump()));
    pipeline["stages"][1]["url"] = server.url();
    CHECK_THAT(problems_of(pipeline),
               contains("the manifest gives " + app::grid::sha256_of("far")));
  }
  pipeline["stages"][1]["sha256"] = app::grid::sha256_of("far");
  CHECK(problems_of(pipeline).empty());
}

TEST_CASE_METHOD(Grid, "stages that name no host get the idle ones with most to spare") {
  auto placed = [&](const Json& pipeline) {
    REQUIRE(problems_of(pipeline).empty());
    return place(last_read, manager->hosts.all());
  };
  using Names = std::vector<std::string>;
  CHECK(describe(placed(route({"count", "save"})).problems) == "no host has joined");

  join({"a", "b", "c"});
  statuses["a"].machine.load = 0.8;
  beat("a");
  CHECK(placed(route({"count", "save"})).hosts == Names{"b", "c"});
  CHECK(placed(route({"count", "twice", "twice", "save"})).ranks == std::vector{0, 1, 2, 2});
  CHECK(placed(route({"count", "twice", "save"})).hosts == Names{"a", "b", "c"});
  CHECK(placed(route({"count@c", "twice", "save@c"})).ranks == std::vector{0, 1, 0});
  CHECK(placed(route({"count@a", "twice@b", "twice", "save@c"})).ranks == std::vector{0, 1, 1, 2});
  Json with_spares = route({"count@c", "save@c"});
  with_spares["spares"] = 5;
  CHECK(placed(with_spares).hosts == Names{"c", "b", "a"});

  statuses["b"].machine.architecture = "vax";
  statuses["c"].machine.problem = "it cannot confine";
  pass(1s, {"a", "b", "c"});
  CHECK(placed(route({"count", "save"})).hosts == Names{"a"});
  CHECK_THAT(describe(placed(route({"count@b", "twice@c", "save@d"})).problems),
             contains("'b' has the architecture 'vax'") &&
                 contains("'c' refuses runs: it cannot confine") && contains("'d' has not joined"));
}

}  // namespace test
