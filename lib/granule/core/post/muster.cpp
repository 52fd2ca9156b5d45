#include <granule/core/post/muster.hpp>

namespace granule::post {

void Muster::hear(const Letter& signal) {
  Purpose purpose = signal.label().purpose;
  if (purpose == Purpose::report) reported_.insert(signal.from());
  if (purpose == Purpose::go) answer_ = Answer::go;
  if (purpose == Purpose::refusal) answer_ = Answer::refusal;
}

void Muster::report_to(int first) {
  answer_ = Answer::none;
  transport_.signal(first, Purpose::report);
}

void Muster::let_go(std::span<const int> others) {
  for (int rank : others) {
    reported_.erase(rank);
    transport_.signal(rank, Purpose::go);
  }
}

void Muster::refuse_all() {
  for (int rank : reported_) transport_.signal(rank, Purpose::refusal);
  reported_.clear();
}

}  // namespace granule::post
