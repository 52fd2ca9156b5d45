#pragma once

#include <cstddef>
#include <functional>

namespace granule::lines {

/// Does one task. No two calls at once have the same `worker`, which is below the thread count.
using Task = std::function<void(std::size_t task, std::size_t worker)>;

/// Does tasks 0 to `count` - 1, starting them in order, on up to `threads` threads including this
/// one. After a task throws no more are started, and the first exception is thrown here.
void for_each_task(std::size_t count, std::size_t threads, const Task& task);

/// Like `for_each_task`, and also calls `deliver` for each finished task, in order and one call at
/// a time. A task starts only when the one `window` before it has been delivered.
void for_each_task_in_order(std::size_t count, std::size_t threads, std::size_t window,
                            const Task& task, const std::function<void(std::size_t)>& deliver);

}  // namespace granule::lines
