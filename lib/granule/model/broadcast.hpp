#pragma once

#include <granule/core/session.hpp>

namespace granule {

/// Collective. Replaces `value` with the root's, unless it is const, and returns that.
template <class T>
detail::Shared<T> broadcast(MPI_Comm comm, T&& value, int root = 0) {
  detail::Shared<T> shared = std::forward<T>(value);
  collectively(comm, [&](Group& group) { group.broadcast(shared, root); });
  return shared;
}

}  // namespace granule
