#include "host/mpi_job.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <poll.h>

#include <cstdio>
#include <limits>

#include "common/program.hpp"
#include "host/gate.hpp"
#include "host/network.hpp"

namespace app::host {
namespace {

/// In a file, because mpirun would pass its own environment on to every other host.
constexpr std::string_view mpi_settings = R"(
oob_tcp_if_include = {0}
btl_tcp_if_include = {0}
btl_tcp_port_min_v4 = {1}
btl_tcp_port_range_v4 = {2}
oob_tcp_disable_ipv6_family = 1
btl_tcp_disable_family = 6
pml = ob1
btl = tcp,self
coll = basic,libnbc,self,tuned
osc = sm
routed = direct
regx = naive
plm_rsh_agent = /bin/true
plm_rsh_no_tree_spawn = 1
hwloc_base_binding_policy = none
)";

std::string node_name(std::size_t rank) { return fmt::format("rank{}", rank); }

std::int64_t ticket_field(const grid::Json& ticket, const char* name, std::int64_t most) {
  const grid::Json value = ticket.is_object() ? ticket.value(name, grid::Json()) : grid::Json();
  if (!value.is_number_integer() || value < 1 || value > most)
    throw std::invalid_argument(fmt::format("the MPI job's ticket has no valid {}", name));
  return value;
}

std::vector<std::string> mpirun_command(const std::string& nodes) {
  // If it resolved the names, it would start the ranks of this machine's other hosts itself.
  return {"orterun", "--mca",        "if_base_do_not_resolve",
          "1",       "--report-uri", "+",
          "--stdin", "none",         "--host",
          nodes,     inside::agent,  "rank"};
}

std::vector<std::string> orted_command(const grid::RunOrder& order, const std::string& nodes) {
  const auto job = ticket_field(order.ticket, "job", std::numeric_limits<std::uint32_t>::max());
  const auto port = ticket_field(order.ticket, "port", std::numeric_limits<std::uint16_t>::max());
  std::string ranks = "0";
  for (std::size_t rank = 1; rank < order.hosts.size(); ++rank) ranks += fmt::format(",{}", rank);
  const std::map<std::string, std::string> parameters{
      {"ess", "env"},
      {"ess_base_jobid", std::to_string(job)},
      {"ess_base_vpid", std::to_string(order.rank)},
      {"ess_base_num_procs", std::to_string(order.hosts.size())},
      {"orte_node_regex", nodes + "@" + ranks},
      {"orte_hnp_uri", fmt::format("{}.0;tcp://{}:{}", job, order.hosts[0].address, port)}};
  std::vector<std::string> command{"orted"};
  for (const auto& [name, value] : parameters) command.insert(command.end(), {"-mca", name, value});
  return command;
}

}  // namespace

void add_mpi_job(Contents& contents, const grid::RunOrder& order) {
  std::vector<std::string> names;
  std::string& addresses = contents.texts["/etc/hosts"] = "127.0.0.1 localhost\n";
  for (const grid::Peer& peer : order.hosts) {
    names.push_back(node_name(names.size()));
    addresses += fmt::format("{} {}\n", peer.address, names.back());
  }
  const std::string nodes = fmt::to_string(fmt::join(names, ","));
  contents.hostname = names.at(order.rank);
  contents.command = order.rank == 0 ? mpirun_command(nodes) : orted_command(order, nodes);

  const std::string settings_file = "/granule/mpi.conf";
  contents.texts[settings_file] =
      fmt::format(mpi_settings, interface_with(order.hosts[order.rank].address), first_mpi_port,
                  last_mpi_port - first_mpi_port + 1);
  contents.environment = {{"OMPI_MCA_mca_base_param_files", settings_file},
                          {"PMIX_MCA_gds", "hash"},
                          // There is no /sys to explore, and hwloc's plugins are slow to load.
                          {"HWLOC_COMPONENTS", "no_os,stop"},
                          {"HWLOC_PLUGINS_PATH", "/nowhere"}};
}

grid::Json ticket_in(const std::string& line) {
  unsigned job = 0;
  unsigned port = 0;
  if (std::sscanf(line.c_str(), "%10u.0;tcp://%*[0-9.,]:%5u", &job, &port) != 2) return nullptr;
  return {{"job", job}, {"port", port}};
}

std::string obstacle_to_running(const Allowance& allowance) try {
  Sandbox sandbox({.command = {"orterun", "--version"}}, allowance);
  const File& requests = sandbox.handle(inside::gate_handle);
  Gate gate(sandbox, std::vector<grid::Peer>{{"", "127.0.0.1"}}, 0);
  // The gate hangs up when the command has ended.
  for (pollfd asking{requests.descriptor(), POLLIN};
       ::poll(&asking, 1, inside::longest_silence_ms) > 0 && asking.revents == POLLIN;) {
    gate.answer();
  }
  if (sandbox.end() == 0) return "";
  return "needs Open MPI 4: " + gist_of(read_available(sandbox.log()));
} catch (const std::exception& error) {
  return error.what();
}

}  // namespace app::host
