#include "reproduce/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <granule/files/file.hpp>
#include <ranges>
#include <set>

#include "common/command.hpp"
#include "common/options.hpp"

namespace app::reproduce {
namespace {

// The paper's figures have a letter for each size.
constexpr std::size_t longest_list = 26;

int parse_amount(const std::string& option, std::string_view text, int highest) {
  int factor = text.ends_with('k') || text.ends_with('K') ? 1000
               : text.ends_with('M')                      ? 1'000'000
                                                          : 1;
  if (factor > 1) text.remove_suffix(1);
  return factor * parse_integer(option, text, 1, highest / factor);
}

Option list_option(const char* name, const char* help, std::vector<int>& into, int highest) {
  auto apply = [option = fmt::format("--{}", name), &into, highest](const std::string& list) {
    std::set<int> values;
    for (auto item : std::views::split(list, ','))
      values.insert(parse_amount(option, {item.begin(), item.end()}, highest));
    if (values.empty() || values.size() > longest_list)
      throw UsageError(fmt::format("{} takes 1 to {} numbers", option, longest_list));
    into.assign(values.begin(), values.end());
  };
  return {0, name, "N,...", help, apply};
}

void check(const Arguments& arguments) {
  if (arguments.folder.empty()) throw UsageError("name a folder for the results with -o");
  if (arguments.simulate && under_launcher()) throw UsageError("a simulation runs without mpirun");
  if (!arguments.simulate && !under_launcher())
    throw UsageError("give --simulate, or start it with mpirun to measure real ranks");
  if (arguments.simulate && arguments.repeats > 0)
    throw UsageError("a simulation repeats exactly, so it takes no --repeats");
  bool shapes_sorts = !arguments.agents.empty() || !arguments.sizes.empty() ||
                      !arguments.text_sizes.empty() || !arguments.input_path.empty() ||
                      !arguments.platform_path.empty();
  if (arguments.paper == Paper::stream && shapes_sorts) {
    throw UsageError(
        "--agents, --sizes, --text-sizes, --input and --platform are for granularity only");
  }
}

}  // namespace

std::optional<Arguments> parse_arguments(int argc, char** argv) {
  Arguments arguments;
  auto set = [](bool& flag) { return [&flag](const std::string& /*value*/) { flag = true; }; };
  auto store = [](std::string& text) {
    return [&text](const std::string& value) { text = value; };
  };
  CommandLine command{
      "Usage: granule reproduce granularity|stream --simulate -o DIR\n"
      "       mpirun -n N granule reproduce granularity|stream -o DIR\n"
      "Reruns a paper's experiments, on a model of its machines or on real ranks.",
      {{'o', "output", "DIR", "write index.html, the figures and the CSV here",
        store(arguments.folder)},
       {0, "simulate", "", "run under SimGrid", set(arguments.simulate)},
       {0, "platform", "FILE", "simulate this SimGrid platform, not the paper's",
        store(arguments.platform_path)},
       {0, "quick", "", "make a few small runs, in seconds", set(arguments.quick)},
       list_option("agents", "the numbers of agents (8,12,...,28)", arguments.agents, 1024),
       list_option("sizes", "experiment 1's counts of integers (5k,10k,...,50k)", arguments.sizes,
                   1'000'000'000),
       list_option("text-sizes", "experiment 2's bytes of text (1M,2M,3M,10M,20M,42M)",
                   arguments.text_sizes, 1'000'000'000),
       {0, "input", "FILE", "take the text from FILE's lines", store(arguments.input_path)},
       {0, "repeats", "N", "make each real run N times (5; for stream, 1)",
        [&](const std::string& value) {
          arguments.repeats = parse_integer("--repeats", value, 1, 1000);
        }}},
      "The figures need gnuplot, and a simulation needs smpirun."};
  auto operands = parse(command, argc, argv);
  if (!operands) return std::nullopt;
  if (*operands == std::vector<std::string>{"stream"}) {
    arguments.paper = Paper::stream;
  } else if (*operands != std::vector<std::string>{"granularity"}) {
    throw UsageError("name one paper: granularity or stream");
  }
  arguments.simulate |= !arguments.platform_path.empty();
  check(arguments);
  return arguments;
}

}  // namespace app::reproduce
