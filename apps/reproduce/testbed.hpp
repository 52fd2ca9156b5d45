#pragma once

// The papers' machines, in numbers. docs/reproduce.md derives each. None is fitted to a result.

#include "reproduce/trial.hpp"

namespace app::reproduce::testbed {

// The first paper: VAXstation 2000s on one Ethernet.
inline constexpr double instructions_per_second = 1e6;
inline constexpr double integer_comparison = 50;  // Instructions, as are the next three.
inline constexpr double sentence_comparison = 100;
inline constexpr double tcp_packet = 1000;
inline constexpr double tcp_byte = 1;
inline constexpr double sentence_bytes = 40;
inline constexpr double disk_bytes_per_second = 5e6 / 8 / 2;

// The second paper: three PCs on switched Ethernet.
inline constexpr double stage_time = 2262.33 / 500 / 3;
inline constexpr int frame_bytes = 320 * 240 * 4;
inline constexpr double fast_ethernet_latency = 100e-6;

inline constexpr double packet_payload = 1460;
/// The bytes of payload a second, once headers and gaps are paid for.
constexpr double ethernet_rate(double bits_per_second) {
  return bits_per_second / 8 * packet_payload / 1538;
}

/// The SimGrid platform file on which a trial runs.
std::string platform_for(const Trial& trial, int hosts);

}  // namespace app::reproduce::testbed
