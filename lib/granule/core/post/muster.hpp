#pragma once

#include <granule/core/post/transport.hpp>
#include <set>

namespace granule::post {

/// A barrier that all its members pass, or none, even while an error spreads. What follows it may
/// therefore be something that cannot be interrupted, such as `MPI_Comm_split`.
///
/// Each member reports to the first, and waits for an answer whatever else it hears. The first
/// answers every report once: with "go" when all have come, or with a refusal once it has failed.
class Muster {
 public:
  enum class Answer { none, go, refusal };

  explicit Muster(Transport& transport) : transport_(transport) {}

  /// Ignores the signals that are not its own.
  void hear(const Letter& signal);

  // On the other members.
  void report_to(int first);
  Answer answer() const { return answer_; }

  // On the first.
  bool has_reported(int rank) const { return reported_.contains(rank); }
  void let_go(std::span<const int> others);
  void refuse_all();

 private:
  Transport& transport_;
  std::set<int> reported_;
  Answer answer_ = Answer::none;
};

}  // namespace granule::post
