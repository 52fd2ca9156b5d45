#include "manager/output_name.hpp"

namespace app::manager {

constexpr std::string_view decimal_digits = "0123456789";

OutputName::OutputName(std::string name) : name_(std::move(name)) {
  for (std::size_t at = 0; at < name_.size(); ++at) {
    std::size_t letter = name_.find_first_not_of(decimal_digits, at + 1);
    if (name_[at] == '%' && !is_numbered_ && letter != std::string::npos && name_[letter] == 'd') {
      is_numbered_ = true;
      at = letter;
      continue;
    }
    if (name_.compare(at, 2, "%%") == 0) ++at;
    (is_numbered_ ? after_ : before_) += name_[at];
  }
}

bool OutputName::covers(std::string_view file) const {
  if (file == name_) return true;
  if (!is_numbered_ || !file.starts_with(before_)) return false;
  file.remove_prefix(before_.size());
  if (!file.ends_with(after_)) return false;
  file.remove_suffix(after_.size());
  return !file.empty() && file.find_first_not_of(decimal_digits) == std::string_view::npos;
}

bool OutputName::clashes_with(const OutputName& other) const {
  auto covers_one_of = [](const OutputName& wide, const OutputName& narrow) {
    return wide.covers(narrow.is_numbered_ ? narrow.before_ + "1" + narrow.after_ : narrow.name_);
  };
  return covers_one_of(*this, other) || covers_one_of(other, *this);
}

}  // namespace app::manager
