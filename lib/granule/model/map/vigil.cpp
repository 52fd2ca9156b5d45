#include <granule/core/post/complaint.hpp>
#include <granule/core/post/mailbox.hpp>
#include <granule/model/map/vigil.hpp>

namespace granule::mapping {

void Vigil::begin(int thrower, std::string message) {
  if (began_at_) return;
  began_at_ = platform::now();
  thrower_ = group_.address_of(thrower);
  message_ = std::move(message);
}

void Vigil::wait_for(const std::set<int>& ranks) {
  if (!began_at_ || ranks.empty()) return;
  auto complain = [&](const char* outcome) {
    std::vector<int> missing(ranks.begin(), ranks.end());
    for (int& rank : missing) rank = group_.address_of(rank);
    post::print_complaint(thrower_, message_, thrower_, outcome, missing);
  };
  Seconds waited(platform::now() - *began_at_);
  if (waited > timeout_) {
    complain(post::gives_up);
    MPI_Abort(MPI_COMM_WORLD, 2);
  }
  if (waited > post::patience && !std::exchange(has_complained_, true)) complain(post::is_waiting);
}

}  // namespace granule::mapping
