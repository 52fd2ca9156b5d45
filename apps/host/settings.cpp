#include "host/settings.hpp"

#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <granule/files/file.hpp>
#include <iostream>
#include <span>
#include <thread>

#include "common/command.hpp"
#include "common/options.hpp"

namespace app::host {
namespace {

Settings default_settings() {
  utsname system{};
  ::uname(&system);
  const std::string_view name = system.nodename;
  const std::uint64_t memory = ::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE);
  return {.name = std::string(name.substr(0, name.find('.'))),
          .allowance = {.memory = memory / 2,
                        .processes = 256 + 8 * std::thread::hardware_concurrency()}};
}

Option size_option(const std::string& name, std::string help, int least, std::uint64_t& bytes) {
  return {0, name, "MIB", std::move(help), [name, least, &bytes](const std::string& text) {
            bytes = parse_integer("--" + name, text, least, 1 << 30) * mebibyte;
          }};
}

std::string shared_folder(const std::string& path) {
  if (!std::filesystem::is_directory(path))
    throw UsageError("--share takes a folder, not " + granule::files::in_quotes(path));
  return std::filesystem::absolute(path).lexically_normal();
}

CommandLine command_line(Settings& settings) {
  Allowance& allowance = settings.allowance;
  return {
      "Usage: granule host [OPTION...] JOIN-STRING\n"
      "Lends this machine to a grid's manager, and runs its stages confined.\n",
      {{0, "name", "NAME", "join under this name (default: the machine's)",
        [&](const std::string& name) { settings.name = name; }},
       {0, "state", "DIR", "keep the host's key, downloads and runs' files here",
        [&](const std::string& folder) { settings.state = folder; }},
       {0, "address", "IPV4", "bind MPI to this (default: the one that reaches the manager)",
        [&](const std::string& address) {
          grid::scope_of(address);
          settings.address = address;
        }},
       {0, "allow-public", "", "let MPI, which is not encrypted, use public addresses",
        [&](const std::string&) { settings.allow_public = true; }},
       {0, "allow-download", "ADDRESS[:PORT]", "let downloads reach this local or private service",
        [&](const std::string& endpoint) { settings.downloads.allow(endpoint); }},
       {0, "share", "DIR", "let runs read this folder, such as one with libraries",
        [&](const std::string& folder) { allowance.folders.push_back(shared_folder(folder)); }},
       size_option("memory", "limit a run's memory (default: half the machine's)", 128,
                   allowance.memory),
       size_option("scratch", "keep a run's files in this much memory, not on the disk", 1,
                   allowance.scratch_in_memory),
       {0, "processes", "N", "limit a run's processes and threads (default: 256, and 8 a core)",
        [&](const std::string& count) {
          allowance.processes = parse_integer("--processes", count, 32, 1 << 20);
        }},
       size_option("cache", "limit the downloads that are kept (default: 20480)", 1,
                   settings.cache)},
      "The manager prints JOIN-STRING when it starts. With -, it is read from standard input.\n"};
}

std::string take_join_string(const std::string& operand, std::span<char*> arguments) {
  if (operand == "-") {
    std::string word;
    std::cin >> word;
    return word;
  }
  for (char* argument : arguments) {
    if (argument == operand) std::fill_n(argument, operand.size(), '\0');
  }
  return operand;
}

}  // namespace

std::optional<Settings> parse_settings(int argc, char** argv) try {
  Settings settings = default_settings();
  const auto operands = parse(command_line(settings), argc, argv);
  if (!operands) return std::nullopt;
  if (operands->size() != 1) throw UsageError("give the join string that the manager printed");
  settings.joining = grid::parse_access(take_join_string(operands->front(), {argv, argv + argc}));
  return settings;
} catch (const std::invalid_argument& error) {
  throw UsageError(error.what());
}

}  // namespace app::host
