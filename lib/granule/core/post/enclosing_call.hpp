#pragma once

#include <granule/core/post/mailbox.hpp>

namespace granule::post {

/// While it lives, this thread runs the caller's code inside a Granule call on `mailbox`.
class EnclosingCall {
 public:
  enum class Kind {
    kernel,
    /// Its engine and progress thread have the mailbox to themselves.
    pipeline,
  };

  EnclosingCall(Mailbox& mailbox, Kind kind);
  EnclosingCall(const EnclosingCall&) = delete;
  EnclosingCall& operator=(const EnclosingCall&) = delete;
  ~EnclosingCall();

  /// For waits on some other mailbox. Throws if a run around them has failed on any rank.
  static void throw_if_failed();
  static bool is_in_pipeline_on(const Mailbox& mailbox);

  /// Collective over `comm`, before a call on it. Inside a kernel, it musters the ranks of `comm`
  /// on the run's mailbox, so that none is left waiting for one that has thrown. `own` is the
  /// mailbox of `comm`, if it has one yet.
  static void muster_before_call(MPI_Comm comm, const std::shared_ptr<const Mailbox>& own);

 private:
  /// The ranks of another mailbox as this call's numbers them, or none if some are strangers.
  struct Roster {
    std::weak_ptr<const Mailbox> mailbox;
    std::vector<int> members;
  };

  const std::vector<int>& members_of(MPI_Comm comm, const std::shared_ptr<const Mailbox>& own);

  Mailbox& mailbox_;
  Kind kind_;
  EnclosingCall* outer_ = nullptr;
  std::vector<Roster> rosters_;
};

}  // namespace granule::post
