#pragma once

#include <array>
#include <granule/profile/interposer/arguments.hpp>
#include <granule/profile/interposer/recorder.hpp>
#include <granule/profile/interposer/volume.hpp>
#include <memory>
#include <span>

namespace granule::profile {

/// Room for one array. Unlike a small vector it has no size to keep, so a short one costs nothing.
template <class T>
class Room {
 public:
  T* for_count(std::size_t count) {
    if (count <= near_.size()) [[likely]] {
      return near_.data();
    }
    far_ = std::make_unique_for_overwrite<T[]>(count);
    return far_.get();
  }

 private:
  std::array<T, 64> near_;
  std::unique_ptr<T[]> far_;
};

/// Times one call of MPI for as long as it lives, and works out what the call did.
class Call {
 public:
  /// MPI is given addresses in this. Kept apart, it leaves the rest free to stay in registers.
  struct Scratch {
    Room<MPI_Request> requests;
    Room<MPI_Status> statuses;
  };

  /// May replace MPI_STATUS_IGNORE among the arguments with statuses in `scratch`.
  Call(Recorder& recorder, FunctionId id, const Arguments& arguments, Scratch& scratch);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call();

  /// Call it if MPI returned no error, and so found the arguments good.
  void examine_results();

  /// Whether this thread is inside one already. MPI and callbacks make calls of their own.
  [[gnu::tls_model("initial-exec")]] static inline thread_local bool is_under_way = false;

 private:
  /// Takes the recorder's lock for the rest of the call, which must not wait for MPI any more.
  void hold_lock();
  void keep_handles();
  void provide_statuses();
  bool poll_has_failed() const;
  /// The rank of a dedicated host, as this call would address it. MPI_UNDEFINED if there is none.
  int dedicated_host() const;

  void examine_point_to_point();
  void examine_probe();
  void examine_one_sided();
  void examine_collective();
  void examine_starts();
  void examine_completions();
  /// Credits a receive that has ended with `status`, and returns what the operation was for.
  Purpose settle(const Operation& operation, const MPI_Status& status);
  /// Keeps `operation` under the handle that the call has put in `role`.
  void remember(Role role, const Operation& operation);

  Recorder& recorder_;
  Tally& tally_ = recorder_.ledger.tally;
  const Mpi& mpi_ = recorder_.mpi;
  const FunctionId id_;
  const Arguments arguments_;
  Scratch& scratch_;
  /// As they were before MPI set them to null.
  std::span<MPI_Request> requests_;
  MPI_Message matched_{};
  const MPI_Status* statuses_ = nullptr;

  Ticks start_ = 0;
  Ticks mark_ = 0;
  Purpose purpose_ = Purpose::interaction;
  Outcome outcome_ = Outcome::answer;
  bool holds_lock_ = false;
  Volume volume_;
};

}  // namespace granule::profile
