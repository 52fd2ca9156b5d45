#pragma once

#include <deque>
#include <granule/lines/engine.hpp>

namespace granule::lines {

/// Opens an input, which is standard input for "-".
files::File open_input(const std::string& path);

/// Throws for the first of `paths` that cannot be read, without opening any.
void check_readable(const std::vector<std::string>& paths);

/// Text together with what it lies in.
struct HeldText {
  struct NamedFile {
    files::File file;
    std::string path;
  };

  Text text;
  std::deque<NamedFile> files;
  std::unique_ptr<Spool> spool;
};

/// The lines of all the inputs as one text. Large regular files are left where they are, as far as
/// descriptors allow; the rest is copied to a spool.
HeldText read_inputs(const std::vector<std::string>& paths, Engine& engine);

/// Divides `input` into buckets, which take over its spool.
Buckets partition_input(HeldText input, const Splitters& splitters, Engine& engine);
/// The same, by splitters of its own.
Buckets partition_input(HeldText input, Engine& engine);

}  // namespace granule::lines
