#pragma once

#include <functional>
#include <string_view>

namespace granule::plugin {

/// Shows a JPEG to whoever watches the run. It does not wait for them, and a later picture replaces
/// one that has not been sent yet. Outside a run it does nothing.
void show_preview(std::string_view jpeg);

/// For the program that loads stages, while none of them runs. Null drops the previews again.
void send_previews_to(std::function<void(std::string_view jpeg)> viewer);

}  // namespace granule::plugin
