#pragma once

#include <granule/core/group.hpp>
#include <granule/lines/text.hpp>

namespace granule::lines {

/// Sends `text` to the rank `to`, and passes what the rank `from` sends to `sink`. Either rank may
/// be `nobody`. Only a block in each direction is in memory at once.
void shift_text(Group& group, int to, const Text& text, int from, const Sink& sink);

inline void send_text(Group& group, int to, const Text& text) {
  shift_text(group, to, text, nobody, {});
}

inline void receive_text(Group& group, int from, const Sink& sink) {
  shift_text(group, nobody, {}, from, sink);
}

}  // namespace granule::lines
