#include "manager/pipeline.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/command.hpp"
#include "grid/download.hpp"
#include "manager/fields.hpp"
#include "manager/limits.hpp"
#include "manager/output_name.hpp"

namespace app::manager {
namespace {

using granule::files::in_quotes;

std::string read_name(Fields& fields, const std::string& fallback) {
  std::string name = fields.text("name");
  if (name.size() > limits::name_bytes)
    Fields::refuse("name", fmt::format("may have {} bytes", limits::name_bytes));
  return name.empty() ? fallback : name;
}

/// Goes on after a problem, so that the user sees them all at once.
class Reader {
 public:
  Reader(Catalog& catalog, std::vector<Problem>& problems, const std::stop_token& stop)
      : catalog_(catalog), problems_(problems), stop_(stop) {}

  Pipeline read(std::string_view text) {
    Json stages = Json::array();
    attempt([&] { read_top(text, stages); });
    for (const Json& stage : stages) {
      index_ = static_cast<int>(pipeline_.stages.size());
      pipeline_.stages.emplace_back();
      std::optional<Manifest> before = std::exchange(manifest_, std::nullopt);
      attempt([&] { read_stage(stage); });
      if (!manifest_) continue;
      attempt([&] { check_build(); });
      attempt([&] { check_place(before, pipeline_.stages.size() == stages.size()); });
    }
    return std::move(pipeline_);
  }

 private:
  void attempt(const std::function<void()>& step) {
    try {
      step();
    } catch (const std::invalid_argument& error) {
      problems_.push_back({index_, error.what()});
    }
  }

  void read_top(std::string_view text, Json& stages) {
    if (text.size() > limits::pipeline_bytes)
      throw std::invalid_argument(
          fmt::format("a pipeline may have {} bytes", limits::pipeline_bytes));
    Json file = grid::parse_json(text);
    grid::refuse_repeated_keys(text);
    Fields fields(file, "a pipeline");
    fields.expect_first_format();
    pipeline_.name = read_name(fields, "pipeline");
    pipeline_.retries = fields.count("retries", 0, limits::retries);
    pipeline_.spares = fields.count("spares", 0, limits::hosts);
    Json listed = fields.get("stages", Json::array());
    fields.expect_no_others();
    if (listed.empty()) throw std::invalid_argument("the pipeline has no stages");
    if (listed.size() > limits::stages_in_a_pipeline) {
      throw std::invalid_argument(
          fmt::format("a pipeline may have {} stages", limits::stages_in_a_pipeline));
    }
    stages = std::move(listed);
  }

  void read_stage(const Json& json) {
    auto& [order, host] = pipeline_.stages.back();
    Fields fields(json, "a stage");
    order.url = checked_url(fields.required_text("url"));
    order.sha256 = checked_digest(fields.text("sha256"));
    order.name = read_name(fields, "");
    host = fields.text("host");
    order.movable = fields.get("movable", host.empty());
    Json parameters = fields.get("parameters", Json::object());
    attempt([&] { fields.expect_no_others(); });

    // Servers that are silent must not hold a request for a time-out each.
    if (Clock::now() > deadline_) throw std::invalid_argument("no time was left for its manifest");
    manifest_ = catalog_.find(order.url, order.sha256, stop_);
    order.kind = manifest_->kind;
    order.movable &= order.kind == "map" || order.kind == "filter" || order.kind == "scan";
    if (order.name.empty()) order.name = manifest_->name;
    attempt([&] { pin_code(order); });
    read_parameters(parameters, order);
  }

  /// Reading a large file takes none of the manifests' time.
  std::string digest_of_served(const std::string& name) {
    Instant start = Clock::now();
    std::string digest = catalog_.code_server().digest_of(name);
    deadline_ += Clock::now() - start;
    return digest;
  }

  void pin_code(grid::StageOrder& order) {
    const std::string& built = manifest_->sha256;
    if (grid::is_served(order.url)) {
      // Hosts would run what they have cached under the manifest's digest.
      if (digest_of_served(order.url) != built)
        Fields::refuse(order.url, "is not the file that its manifest describes; build both again");
      if (order.sha256.empty()) order.sha256 = built;
    }
    if (order.sha256.empty()) Fields::refuse("sha256", "is missing; the manifest gives " + built);
    if (order.sha256 != built) Fields::refuse("sha256", "differs from the manifest's " + built);
  }

  void read_parameters(const Json& given, grid::StageOrder& order) {
    Fields fields(given, "parameters");
    for (const Parameter& parameter : manifest_->parameters) {
      attempt([&] {
        Json value = parameter.checked(fields.any(parameter.name));
        if (parameter.type == "input") {
          order.inputs.push_back(parameter.name);
          pin_input(value);
        }
        if (parameter.type == "output") {
          // Each host would write a file of its own, and only one could be kept.
          order.movable = false;
          add_output(value);
        }
        order.parameters[parameter.name] = std::move(value);
      });
    }
    fields.expect_no_others();
  }

  void pin_input(Json& input) {
    std::string url = input["url"];
    if (!grid::is_served(url)) return;
    std::string digest = digest_of_served(url);
    if (std::string given = input["sha256"]; !given.empty() && given != digest)
      Fields::refuse(url, "has changed: its SHA-256 is now " + digest);
    input["sha256"] = digest;
  }

  void add_output(const std::string& name) {
    for (const std::string& other : pipeline_.outputs) {
      if (OutputName(name).clashes_with(OutputName(other)))
        Fields::refuse(name, "is written twice");
    }
    pipeline_.outputs.push_back(name);
  }

  void check_build() {
    if (manifest_->version != version_number()) {
      throw std::invalid_argument(fmt::format("it was built with Granule {}, and this is {}",
                                              in_quotes(manifest_->version), version_number()));
    }
    if (pipeline_.architecture.empty()) pipeline_.architecture = manifest_->architecture;
    if (manifest_->architecture != pipeline_.architecture) {
      throw std::invalid_argument(
          fmt::format("it was built for the architecture {}, and the stages before it for {}",
                      in_quotes(manifest_->architecture), in_quotes(pipeline_.architecture)));
    }
  }

  void check_place(const std::optional<Manifest>& before, bool is_last) const {
    auto expect = [](bool holds, const std::string& otherwise) {
      if (!holds) throw std::invalid_argument(otherwise);
    };
    bool is_source = manifest_->kind == "source";
    expect(is_source || index_ != 0, "the pipeline must start with a source");
    expect(!is_source || index_ == 0, "a source must come first");
    expect(manifest_->kind != "sink" || is_last, "a sink must come last");
    expect(manifest_->may_end || !is_last, "its items go nowhere: the pipeline must end in a sink");
    if (!before || before->kind == "sink") return;
    expect(before->output == manifest_->input,
           fmt::format("it takes items of type {}, but the stage before it writes {}",
                       in_quotes(manifest_->input), in_quotes(before->output)));
    if (before->output_size == 0 || manifest_->input_size == 0) return;
    expect(before->output_size == manifest_->input_size,
           fmt::format("its {} has {} bytes, but that of the stage before it has {}",
                       in_quotes(manifest_->input), manifest_->input_size, before->output_size));
  }

  Catalog& catalog_;
  std::vector<Problem>& problems_;
  const std::stop_token& stop_;
  Instant deadline_ = Clock::now() + std::chrono::seconds(25);
  Pipeline pipeline_;
  /// Of the stage that is being read.
  std::optional<int> index_;
  std::optional<Manifest> manifest_;
};

}  // namespace

std::string describe(const std::vector<Problem>& problems) {
  std::vector<std::string> parts;
  parts.reserve(problems.size());
  for (const auto& [stage, message] : problems)
    parts.push_back(stage ? fmt::format("stage {}: {}", *stage + 1, message) : message);
  return fmt::format("{}", fmt::join(parts, "; "));
}

Json Pipeline::to_file() const {
  Json listed = Json::array();
  for (const auto& [order, host] : stages) {
    listed.push_back({{"name", order.name},
                      {"url", order.url},
                      {"sha256", order.sha256},
                      {"movable", order.movable},
                      {"parameters", order.parameters}});
    if (!host.empty()) listed.back()["host"] = host;
  }
  return {
      {"format", 1}, {"name", name}, {"retries", retries}, {"spares", spares}, {"stages", listed}};
}

Pipeline read_pipeline(std::string_view text, Catalog& catalog, std::vector<Problem>& problems,
                       const std::stop_token& stop) {
  return Reader(catalog, problems, stop).read(text);
}

}  // namespace app::manager
