// Usage: granule-manifest STAGE.so SHA256
//
// Writes STAGE.so.json. It runs the stage's code, so only the author's own build calls it.

#include <fmt/format.h>
#include <sys/utsname.h>

#include <array>
#include <cmath>
#include <filesystem>
#include <granule/files/replacement.hpp>
#include <granule/plugin/load.hpp>
#include <granule/stream/engine/plan.hpp>
#include <nlohmann/json.hpp>

namespace granule::plugin {
namespace {

using Json = nlohmann::ordered_json;

constexpr int manifest_format = 1;

Json describe(const Parameter& parameter) {
  constexpr std::array types{"integer", "number", "boolean", "text", "input", "output"};
  Json json{{"name", parameter.name},
            {"type", types.at(static_cast<std::size_t>(parameter.type))},
            {"help", parameter.help}};
  if (parameter.default_value) {
    std::visit([&](const auto& value) { json["default"] = value; }, *parameter.default_value);
  }
  auto add_limit = [&](const char* key, std::optional<double> limit) {
    if (!limit || !std::isfinite(*limit)) return;
    bool is_whole = *limit == std::trunc(*limit) && std::abs(*limit) < 0x1p63;
    json[key] = is_whole ? Json(static_cast<std::int64_t>(*limit)) : Json(*limit);
  };
  add_limit("min", parameter.min);
  add_limit("max", parameter.max);
  return json;
}

Json manifest_of(const std::filesystem::path& path, const std::string& sha256) {
  Definition stage = load(path);
  Json parameters = Json::array();
  for (const Parameter& parameter : stage.parameters.all()) {
    parameters.push_back(describe(parameter));
  }
  utsname machine{};
  ::uname(&machine);
  return {{"format", manifest_format},
          {"name", path.stem().string()},
          {"description", stage.description},
          {"kind", stream::engine::name_of(stage.kind)},
          {"input", stage.input.name},
          {"output", stage.output.name},
          {"input_size", stage.input.size},
          {"output_size", stage.output.size},
          {"may_end", stage.may_end},
          {"parameters", parameters},
          {"architecture", machine.machine},
          {"granule", GRANULE_PLUGIN_VERSION},
          {"sha256", sha256}};
}

}  // namespace
}  // namespace granule::plugin

int main(int argc, char** argv) {
  if (argc != 3) {
    fmt::print(stderr, "Usage: granule-manifest STAGE.so SHA256\n");
    return 2;
  }
  try {
    std::string text = granule::plugin::manifest_of(argv[1], argv[2]).dump(2);
    granule::files::Replacement manifest(fmt::format("{}.json", argv[1]));
    manifest.file().write(text + '\n');
    manifest.commit();
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}: {}\n", argv[1], error.what());
    return 2;
  }
}
