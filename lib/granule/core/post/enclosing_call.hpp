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

 private:
  Mailbox& mailbox_;
  Kind kind_;
  EnclosingCall* outer_ = nullptr;
};

}  // namespace granule::post
