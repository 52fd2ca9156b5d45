#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>

#include "host/descriptors.hpp"
#include "host/inside/layout.hpp"
#include "host/scratch.hpp"
#include "host/settings.hpp"

namespace app::host {

/// What runs in a sandbox, and what it finds there besides the system's libraries.
struct Contents {
  std::vector<std::string> command;
  std::string hostname = "sandbox";
  std::map<std::string, std::string> environment;
  /// Read-only files, by their path inside: the path of each outside.
  std::map<std::string, std::string> files;
  /// Likewise: the text of each.
  std::map<std::string, std::string> texts;
};

/// A command under bubblewrap. Its processes end with this object, and with this process.
class Sandbox {
 public:
  /// Throws, with bubblewrap's reason, if the command cannot be confined.
  Sandbox(const Contents& contents, const Allowance& allowance);
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox() { end(); }

  /// All that is printed inside.
  const File& log() const { return log_; }
  /// The end of it that is written to.
  const File& log_inlet() const { return log_inlet_; }
  /// It turns readable when the last process has gone.
  const File& lifeline() const { return lifeline_; }
  /// The outputs can still be read after `end`.
  const File& handle(inside::Handle which) const { return handles_[which]; }
  const Scratch& scratch() const { return scratch_; }

  /// Call it often: a sandbox that nobody watches ends itself.
  void keep_alive() const;
  /// Kills what is left, waits until it has gone, and returns the command's exit status.
  int end();

 private:
  Scratch scratch_;
  File log_;
  File log_inlet_;
  File lifeline_;
  std::vector<File> handles_;
  pid_t process_ = 0;
  int wait_status_ = 0;
};

/// Whether runs can see `path`, which must be canonical.
bool is_visible_to_runs(const std::filesystem::path& path, const Allowance& allowance);

}  // namespace app::host
