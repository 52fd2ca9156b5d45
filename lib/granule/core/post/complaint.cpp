#include <fmt/format.h>
#include <fmt/ranges.h>

#include <granule/core/post/complaint.hpp>

namespace granule::post {

void print_complaint(int thrower, std::string_view message, int waiter, const char* outcome,
                     std::span<const int> missing) {
  constexpr std::size_t most_ranks_named = 16;
  std::size_t named = std::min(missing.size(), most_ranks_named);
  fmt::print(stderr, "granule: rank {} threw: {}\ngranule: rank {} {} for rank{} {}{}\n", thrower,
             message, waiter, outcome, missing.size() == 1 ? "" : "s",
             fmt::join(missing.first(named), ", "),
             named < missing.size() ? fmt::format(" and {} more", missing.size() - named) : "");
}

}  // namespace granule::post
