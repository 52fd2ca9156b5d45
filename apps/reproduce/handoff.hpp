#pragma once

// How the command and the simulation that it starts pass values: by files in the latter's folder.

#include <fstream>
#include <granule/core/codec.hpp>

#include "reproduce/trial.hpp"

namespace app::reproduce::handoff {

inline constexpr const char* sweep_file = "sweep";
inline constexpr const char* results_file = "results";
/// The simulation prints it after each trial.
inline constexpr char trial_mark = '\x06';

void save(const std::string& path, const auto& value) {
  granule::codec::Writer writer;
  granule::codec::encode(writer, value);
  std::ofstream(path).write(reinterpret_cast<const char*>(writer.body().data()),
                            std::ssize(writer.body()));
}

template <class T>
T load(const std::string& path) {
  std::ifstream file(path);
  const std::string bytes(std::istreambuf_iterator<char>(file), {});
  granule::codec::Reader reader(std::as_bytes(std::span(bytes)));
  return granule::codec::decode<T>(reader);
}

}  // namespace app::reproduce::handoff
