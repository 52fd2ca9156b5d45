#include "reproduce/testbed.hpp"

namespace app::reproduce::testbed {
namespace {

std::string cluster(int hosts, double speed, const std::string& links) {
  return fmt::format(R"(<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="testbed" prefix="host" suffix="" radical="1-{}" speed="{}f" {}/>
</platform>
)",
                     hosts, speed, links);
}

// A host's own link stands for its processor's part in TCP, and for its disk if the data is there.
std::string vaxstations(int hosts, bool on_disk) {
  double seconds_per_byte = (tcp_byte + tcp_packet / packet_payload) / instructions_per_second;
  if (on_disk) seconds_per_byte += 1 / disk_bytes_per_second;
  return cluster(
      hosts, instructions_per_second,
      fmt::format(R"(bw="{}Bps" lat="{}s" sharing_policy="SHARED" bb_bw="{}Bps" bb_lat="0s")",
                  1 / seconds_per_byte, tcp_packet / instructions_per_second, ethernet_rate(10e6)));
}

// A message crosses two links.
std::string personal_computers(int hosts, double added_latency) {
  return cluster(hosts, 350e6,
                 fmt::format(R"(bw="{}Bps" lat="{}s")", ethernet_rate(100e6),
                             (fast_ethernet_latency + added_latency) / 2));
}

}  // namespace

std::string platform_for(const Trial& trial, int hosts) {
  if (trial.problem == Problem::video) return personal_computers(hosts, trial.latency);
  return vaxstations(hosts, trial.problem == Problem::sentences);
}

}  // namespace app::reproduce::testbed
