#pragma once

namespace app::profile {

/// Ignores again the signals that were ignored when this process started, as under nohup. Some
/// MPIs' libraries catch them as they load, and a program started from here would then die of them.
void restore_ignored_signals();

}  // namespace app::profile
