#pragma once

#include <granule/lines.hpp>
#include <string>
#include <vector>

#include "files/folder.hpp"

namespace test {

using Words = std::vector<std::string>;

/// Options of sort, and the contents of its input files.
struct Trial {
  Words options;
  std::vector<std::string> inputs;

  /// Writes the inputs in `folder`, and returns the options followed by their paths.
  Words write_in(const Folder& folder) const;
};

/// Random options that GNU sort accepts, and up to `most_lines` lines that are hard for them.
Trial random_trial(unsigned seed, std::size_t most_lines);

/// What the installed sort does in the C locale.
struct Verdict {
  int status;
  std::string output;
  std::string errors;
};
Verdict gnu_sort(const Words& arguments);

/// The job that `granule sort` would do for these arguments.
granule::lines::Job job_for(Words arguments);

/// What `sort_files` or `merge_files` writes.
using Action = std::function<void(const granule::lines::Job&, const granule::files::File&)>;
std::string output_of(const granule::lines::Job& job,
                      const Action& action = granule::lines::sort_files);

/// "none" if the texts are the same, or else the place where they part, short enough to print.
std::string difference(std::string_view ours, std::string_view theirs);

}  // namespace test
