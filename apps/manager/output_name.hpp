#pragma once

#include <string>
#include <string_view>

namespace app::manager {

/// The value of an output parameter: the name of one file or, as in "frame%04d.png", of many that
/// are numbered.
class OutputName {
 public:
  explicit OutputName(std::string name);

  bool covers(std::string_view file) const;
  /// Whether the two may name one file.
  bool clashes_with(const OutputName& other) const;

 private:
  std::string name_;
  bool is_numbered_ = false;
  /// What stands around the number.
  std::string before_;
  std::string after_;
};

}  // namespace app::manager
