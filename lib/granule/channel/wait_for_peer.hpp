#pragma once

#include <granule/channel/hub.hpp>
#include <granule/core/post/enclosing_call.hpp>

namespace granule::channel {

/// Waits for a channel's other end. Inside a run, that rank may have thrown before it made its end.
void wait_for_peer(Hub& hub, auto done) {
  hub.wait_until([&] {
    if (done()) return true;
    post::EnclosingCall::throw_if_failed();
    return false;
  });
}

}  // namespace granule::channel
