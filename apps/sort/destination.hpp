#pragma once

#include <granule/lines.hpp>
#include <optional>

#include "common/draft_guard.hpp"

namespace app {

/// Where a result goes: standard output, or a draft that `commit` puts in a file's place.
class Destination {
 public:
  /// Without a `path` it is standard output. A draft `for_other_machines` gets a name.
  Destination(const std::optional<std::string>& path, bool for_other_machines) {
    if (!path) {
      standard_output_ = granule::files::File::standard_output();
      return;
    }
    replacement_.emplace(*path);
    guard_.emplace(for_other_machines ? replacement_->name_draft() : replacement_->draft_name());
  }

  const granule::files::File& file() const {
    return replacement_ ? replacement_->file() : standard_output_;
  }

  granule::lines::Output output() const {
    if (!replacement_) return {&standard_output_};
    return {&file(), replacement_->is_draft(), replacement_->draft_name()};
  }

  void commit() { replacement_ ? replacement_->commit() : standard_output_.flush(); }

 private:
  granule::files::File standard_output_;
  std::optional<DraftGuard> guard_;
  std::optional<granule::files::Replacement> replacement_;
};

}  // namespace app
