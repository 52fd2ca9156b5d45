#include "reproduce/trial.hpp"

#include <array>

namespace app::reproduce {

const char* name_of(Problem problem) {
  constexpr std::array names{"1", "2", "heat", "k-means", "word-count", "video"};
  return names.at(static_cast<std::size_t>(problem));
}

const char* name_of(Method method) {
  constexpr std::array names{"published", "quadratic",      "tuned",       "sample",
                             "example",   "growing-window", "two-buffers", "blocking"};
  return names.at(static_cast<std::size_t>(method));
}

}  // namespace app::reproduce
