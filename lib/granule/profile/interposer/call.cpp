#include <granule/profile/interposer/call.hpp>
#include <granule/profile/interposer/members.hpp>
#include <mutex>
#include <optional>
#include <utility>

namespace granule::profile {
namespace {

/// A call with several parts is talk with the host only if all of them are.
Purpose combine(std::optional<Purpose> so_far, Purpose part) {
  if (!so_far || part == Purpose::interaction) return part;
  return *so_far;
}

}  // namespace

Call::Call(Recorder& recorder, FunctionId id, const Arguments& arguments, Scratch& scratch)
    : recorder_(recorder), id_(id), arguments_(arguments), scratch_(scratch) {
  keep_handles();
  provide_statuses();
  is_under_way = true;
  start_ = recorder_.ledger.clock.now();
  std::lock_guard guard(recorder_.lock);
  mark_ = tally_.timeline.enter(start_);
  tally_.latest_call = id_;
  if (!tally_.timeline.is_paused()) ++tally_[id_].calls;
}

Call::~Call() {
  Ticks end = recorder_.ledger.clock.now();
  hold_lock();
  CallTally& own = tally_[id_];
  own.time += tally_.timeline.leave(end, mark_, purpose_, outcome_);
  if (outcome_ != Outcome::failed_poll && !tally_.timeline.is_paused()) {
    own.sent += volume_.sent;
    own.received += volume_.received;
  }
  recorder_.lock.unlock();
  is_under_way = false;
}

void Call::hold_lock() {
  if (!std::exchange(holds_lock_, true)) recorder_.lock.lock();
}

// Null pointers and negative lengths are left for MPI to complain of.
void Call::keep_handles() {
  if (arguments_.has(Role::requests)) {
    const auto* requests = arguments_.get<const MPI_Request*>(Role::requests);
    int length = arguments_.has(Role::length) ? arguments_.get<int>(Role::length) : 1;
    if (requests == nullptr || length <= 0) return;
    requests_ = std::span(scratch_.requests.for_count(length), length);
    // A poll most often has one, and a call of memcpy takes as long as all the rest.
    requests_[0] = requests[0];
    if (length > 1) std::copy_n(requests + 1, length - 1, &requests_[1]);
  } else if (arguments_.has(Role::matched)) {
    if (const auto* message = arguments_.get<const MPI_Message*>(Role::matched))
      matched_ = *message;
  }
}

// Only a status tells how much came, and from whom.
void Call::provide_statuses() {
  const bool is_array = arguments_.has(Role::statuses);
  const Role role = is_array ? Role::statuses : Role::status;
  if (!arguments_.has(role)) return;
  statuses_ = arguments_.get<MPI_Status*>(role);
  if (statuses_ != MPI_STATUS_IGNORE) return;  // MPI_STATUSES_IGNORE has the same value.
  MPI_Status* own = scratch_.statuses.for_count(is_array ? requests_.size() : 1);
  arguments_.set(role, own);
  statuses_ = own;
}

bool Call::poll_has_failed() const {
  if (arguments_.has(Role::flag)) return *arguments_.get<int*>(Role::flag) == 0;
  return arguments_.has(Role::completed) && *arguments_.get<int*>(Role::completed) == 0;
}

int Call::dedicated_host() const {
  if (!recorder_.ledger.dedicated_host) return MPI_UNDEFINED;
  return arguments_.has(Role::window) ? host_in_window(mpi_, arguments_.get<MPI_Win>(Role::window))
                                      : members_of(mpi_, arguments_.get<MPI_Comm>(Role::comm)).host;
}

void Call::examine_results() {
  if (poll_has_failed()) {
    outcome_ = Outcome::failed_poll;
    return;
  }
  const Function& function = arguments_.function;
  switch (function.kind) {
    case Kind::other:
      return;
    case Kind::point_to_point:
      return examine_point_to_point();
    case Kind::probe:
      return examine_probe();
    case Kind::start:
      return examine_starts();
    case Kind::completion:
      return examine_completions();
    case Kind::release:
      hold_lock();
      return recorder_.operations.forget(key_of(requests_.front()), start_);
    case Kind::file:
      volume_ = {size_of(mpi_, arguments_, function.out), size_of(mpi_, arguments_, function.in)};
      return;
    case Kind::one_sided:
      examine_one_sided();
      break;
    default:
      examine_collective();
  }
  if (arguments_.has(Role::request) && purpose_ != Purpose::interaction) {
    remember(Role::request, {.origin = id_, .purpose = purpose_});
  }
}

void Call::examine_point_to_point() {
  auto peer = [&](Role role) {
    return arguments_.has(role) ? arguments_.get<int>(role) : MPI_PROC_NULL;
  };
  const int to = peer(Role::to);
  Operation operation{.origin = id_};
  if (arguments_.has(Role::matched)) {
    hold_lock();
    const Operation* probed = recorder_.operations.finish(key_of(matched_), start_);
    if (probed == nullptr) return;
    operation.receives = true;
    operation.host = probed->host;
  } else {
    operation.receives = peer(Role::from) != MPI_PROC_NULL;
    // To send to an agent is interaction, whatever the call receives.
    if (int host = dedicated_host(); to == host || to == MPI_PROC_NULL) operation.host = host;
  }
  if (to != MPI_PROC_NULL) operation.sent = size_of(mpi_, arguments_, arguments_.function.out);
  if (to == operation.host && !operation.receives) operation.purpose = Purpose::gathering;

  if (arguments_.has(Role::persistent)) return remember(Role::persistent, operation);
  volume_.sent = operation.sent;
  purpose_ = operation.purpose;
  if (arguments_.has(Role::request)) {
    if (operation.receives || purpose_ != Purpose::interaction) remember(Role::request, operation);
  } else if (operation.receives) {
    hold_lock();
    purpose_ = settle(operation, *statuses_);
  }
}

void Call::examine_probe() {
  const int source = statuses_->MPI_SOURCE;
  if (source == MPI_PROC_NULL) return;
  const int host = dedicated_host();
  if (source == host) purpose_ = Purpose::distributing;
  if (arguments_.has(Role::message)) remember(Role::message, {.host = host});
}

void Call::examine_one_sided() {
  const bool writes = arguments_.has(Role::to);
  const int target = arguments_.get<int>(writes ? Role::to : Role::from);
  if (target == MPI_PROC_NULL) return;
  if (target == dedicated_host()) purpose_ = writes ? Purpose::gathering : Purpose::distributing;
  volume_.received = size_of(mpi_, arguments_, arguments_.function.in);
  if (arguments_.has(Role::op) && arguments_.get<MPI_Op>(Role::op) == mpi_.no_op) return;
  volume_.sent = size_of(mpi_, arguments_, arguments_.function.out);
}

void Call::examine_collective() {
  outcome_ = Outcome::unrelated;
  const Members members = members_of(mpi_, arguments_.get<MPI_Comm>(Role::comm));
  volume_ = collective_volume(mpi_, arguments_, members);
  const Kind kind = arguments_.function.kind;
  const bool may_be_with_host = kind == Kind::scatter || kind == Kind::gather ||
                                (recorder_.ledger.dedicated_host && arguments_.has(Role::root));
  if (!may_be_with_host) return;
  const int root = arguments_.get<int>(Role::root);
  const bool is_with_host = root == MPI_ROOT ? tally_.rank == 0 : root == members.host;
  if (!is_with_host) return;
  const bool is_outward = kind == Kind::scatter || kind == Kind::broadcast;
  purpose_ = is_outward ? Purpose::distributing : Purpose::gathering;
}

void Call::examine_starts() {
  std::optional<Purpose> purpose;
  hold_lock();
  for (MPI_Request request : requests_) {
    const Operation* operation = recorder_.operations.restart(key_of(request));
    purpose = combine(purpose, operation != nullptr ? operation->purpose : Purpose::interaction);
    if (operation != nullptr) volume_.sent += operation->sent;
  }
  purpose_ = purpose.value_or(Purpose::interaction);
}

void Call::examine_completions() {
  const int* indices =
      arguments_.has(Role::indices) ? arguments_.get<int*>(Role::indices) : nullptr;
  int count = indices == nullptr ? static_cast<int>(requests_.size()) : 1;
  if (arguments_.has(Role::completed)) count = *arguments_.get<int*>(Role::completed);
  outcome_ = Outcome::idle;
  // MPI_UNDEFINED, as a count or as an index, says that no request was active.
  if (count == MPI_UNDEFINED || (indices != nullptr && indices[0] == MPI_UNDEFINED)) return;

  std::optional<Purpose> purpose;
  hold_lock();
  for (int done = 0; done < count; ++done) {
    MPI_Request request = requests_[indices != nullptr ? indices[done] : done];
    if (request == mpi_.null_request) continue;
    outcome_ = Outcome::answer;
    const Operation* operation = recorder_.operations.finish(key_of(request), start_);
    purpose = combine(
        purpose, operation != nullptr ? settle(*operation, statuses_[done]) : Purpose::interaction);
  }
  purpose_ = purpose.value_or(Purpose::interaction);
}

Purpose Call::settle(const Operation& operation, const MPI_Status& status) {
  if (!operation.receives || !mpi_.has_message(status)) return operation.purpose;
  if (!tally_.timeline.is_paused()) tally_[operation.origin].received += {mpi_.bytes_in(status), 1};
  return status.MPI_SOURCE == operation.host ? Purpose::distributing : Purpose::interaction;
}

void Call::remember(Role role, const Operation& operation) {
  const Operations::Handle handle = role == Role::message
                                        ? key_of(*arguments_.get<MPI_Message*>(role))
                                        : key_of(*arguments_.get<MPI_Request*>(role));
  hold_lock();
  if (role == Role::persistent) return recorder_.operations.add_persistent(handle, operation);
  recorder_.operations.begin(handle, operation, start_);
}

}  // namespace granule::profile
