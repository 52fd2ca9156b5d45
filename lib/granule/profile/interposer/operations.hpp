#pragma once

#include <mpi.h>

#include <granule/profile/ledger.hpp>
#include <unordered_map>

namespace granule::profile {

/// What a later call needs to know of a request or of a matched message.
struct Operation {
  /// The call that made it, which is credited with what it moves.
  FunctionId origin{};
  Purpose purpose = Purpose::interaction;
  bool receives = false;
  /// The sender that would make a receive talk with the host.
  int host = MPI_UNDEFINED;
  /// What a persistent request sends each time.
  Traffic sent;
};

/// Operations by their handles. MPI reuses a handle once it is free, and its entry is reused too.
/// So there are as many as were ever open at once, and a steady program allocates nothing.
class Operations {
 public:
  using Handle = std::uintptr_t;

  void begin(Handle handle, const Operation& operation, Ticks now) {
    Entry& entry = entries_[handle];
    entry = {operation, now, entry.open + 1, true};
  }

  void add_persistent(Handle handle, const Operation& operation) {
    entries_[handle] = {.operation = operation, .is_persistent = true};
  }

  /// Null unless `add_persistent` was told of it.
  const Operation* restart(Handle handle) {
    Entry* entry = find(handle);
    if (entry == nullptr || !entry->is_persistent) return nullptr;
    entry->open = 1;
    return &entry->operation;
  }

  /// For a call that was given `handle` at the time `given`. Null if none was open.
  const Operation* finish(Handle handle, Ticks given) {
    Entry* entry = find(handle);
    if (entry == nullptr) return nullptr;
    // Another thread may have got the handle from MPI since, and begun something else with it.
    if (entry->begun <= given) entry->is_newest_open = false;
    if (entry->open <= (entry->is_newest_open ? 1 : 0)) return nullptr;
    --entry->open;
    return &entry->operation;
  }

  void forget(Handle handle, Ticks given) {
    finish(handle, given);
    if (Entry* entry = find(handle)) entry->is_persistent = false;
  }

 private:
  struct Entry {
    Operation operation;
    Ticks begun = 0;
    /// Sends that are complete from the start may all have one handle.
    int open = 0;
    bool is_newest_open = false;
    bool is_persistent = false;
  };

  Entry* find(Handle handle) {
    auto found = entries_.find(handle);
    return found == entries_.end() ? nullptr : &found->second;
  }

  std::unordered_map<Handle, Entry> entries_;
};

}  // namespace granule::profile
