#include <fmt/format.h>

#include <cstdlib>
#include <granule/core/office.hpp>
#include <granule/core/post/enclosing_call.hpp>
#include <granule/core/thread_level.hpp>
#include <mutex>
#include <numeric>
#include <utility>

namespace granule {
namespace {

constexpr double spreading_time = 0.25;  // Seconds.

// Attribute callbacks are called from C, so no exception may leave them.
template <class Action>
int as_mpi_status(Action action) noexcept {
  try {
    action();
    return MPI_SUCCESS;
  } catch (...) {
    return MPI_ERR_OTHER;
  }
}

// Hangs doors on communicators, and closes the offices that are left when MPI ends.
class Doors {
 public:
  static Doors& instance() {
    // Never destroyed, since MPI_Finalize may be called from another static's destructor.
    static auto* doors = new Doors;
    return *doors;
  }

  const Door* find(MPI_Comm comm) const {
    Door* door = nullptr;
    int found = 0;
    check_mpi(MPI_Comm_get_attr(comm, key_, static_cast<void*>(&door), &found));
    return found != 0 ? door : nullptr;
  }

  void hang(MPI_Comm comm, const Door& door) {
    check_mpi(MPI_Comm_set_attr(comm, key_, new Door(door)));
    if (door.lent) return;
    std::scoped_lock lock(mutex_);
    std::erase_if(offices_, [](const auto& office) { return office.expired(); });
    offices_.push_back(door.office);
  }

  void stop_lingering() {
    std::scoped_lock lock(mutex_);
    for (const auto& entry : offices_) {
      if (auto office = entry.lock()) office->stop_lingering();
    }
  }

 private:
  Doors() {
    check_mpi(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_free, &key_, nullptr));
    // MPI_Finalize deletes the attributes of MPI_COMM_SELF first, while all of MPI still works.
    int hook = MPI_KEYVAL_INVALID;
    check_mpi(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_finalize, &hook, nullptr));
    check_mpi(MPI_Comm_set_attr(MPI_COMM_SELF, hook, this));
  }

  static int on_free(MPI_Comm /*comm*/, int /*key*/, void* value, void* /*state*/) {
    std::unique_ptr<Door> door(static_cast<Door*>(value));
    return door->lent ? MPI_SUCCESS : as_mpi_status([&] { door->office->close(); });
  }

  static int on_finalize(MPI_Comm /*comm*/, int /*key*/, void* doors, void* /*state*/) {
    return as_mpi_status([&] { static_cast<Doors*>(doors)->close_all(); });
  }

  // Only the world's office may wait for all its ranks: some may have freed another's communicator.
  void close_all() {
    stop_lingering();
    const Door* world = platform::simulated() ? nullptr : find(MPI_COMM_WORLD);
    for (const auto& entry : offices_) {
      auto office = entry.lock();
      if (office && (world == nullptr || office != world->office)) office->close();
    }
    if (world != nullptr) world->office->close(true);
  }

  int key_ = MPI_KEYVAL_INVALID;
  std::mutex mutex_;
  std::vector<std::weak_ptr<Office>> offices_;
};

MPI_Comm duplicate_of(MPI_Comm comm) {
  // MPI_Comm_dup burns its core while it waits for a late rank.
  MPI_Request all_here = MPI_REQUEST_NULL;
  check_mpi(MPI_Ibarrier(comm, &all_here));
  platform::Wait().complete(all_here);
  MPI_Comm duplicate = MPI_COMM_NULL;
  check_mpi(MPI_Comm_dup(comm, &duplicate));
  check_mpi(MPI_Comm_set_errhandler(duplicate, MPI_ERRORS_RETURN));
  return duplicate;
}

}  // namespace

Door Office::door_of(MPI_Comm comm) {
  expect_usable(comm);
  const Door* known = Doors::instance().find(comm);
  std::shared_ptr<const post::Mailbox> own;
  if (known != nullptr) own = {known->office, &known->office->mailbox_};
  post::EnclosingCall::muster_before_call(comm, own);
  if (known != nullptr) {
    known->office->stop_lingering();
    return *known;
  }
  Door door{std::make_shared<Office>(duplicate_of(comm))};
  Doors::instance().hang(comm, door);
  return door;
}

int Office::enter() {
  for (int depth = 0; depth < post::Lane::depths; ++depth) {
    if (depths_.test(depth)) continue;
    depths_.set(depth);
    return depth;
  }
  throw Error(fmt::format("Granule calls nest at most {} deep", post::Lane::depths));
}

void Office::leave(int depth) {
  depths_.reset(depth);
  // The next call at this depth may be among other ranks, so it must start from nothing.
  std::int64_t balance = std::exchange(mailbox_.balance(depth), 0);
  if (depths_.any()) mailbox_.balance(outermost()) += balance;
}

MPI_Comm Office::lend(const Door& door, MPI_Comm comm, Group& group, int skipped) {
  std::pair key(door.first, skipped);
  if (auto known = lent_.find(key); known != lent_.end()) return known->second;
  std::vector<int> members(group.size());
  std::iota(members.begin(), members.end(), door.first);
  mailbox_.muster(members, group.lane().collective());  // Splitting cannot be interrupted.
  MPI_Comm part = MPI_COMM_NULL;
  check_mpi(MPI_Comm_split(comm, group.rank() < skipped ? MPI_UNDEFINED : 0, 0, &part));
  if (part != MPI_COMM_NULL)
    Doors::instance().hang(part, {door.office, door.first + skipped, true});
  return lent_[key] = part;
}

void Office::free_lent() {
  for (auto& [key, comm] : std::exchange(lent_, {})) {
    if (comm != MPI_COMM_NULL) check_mpi(MPI_Comm_free(&comm));
  }
}

void Office::agree(const Group& group, std::span<std::byte> value, std::uint32_t type) {
  Group closing = group.carrying(post::Traffic::closing);
  int depth = closing.lane().depth();
  std::int64_t unreceived = mailbox_.balance(depth);
  std::int64_t unreceived_elsewhere = 0;
  proposed_.resize(value.size());
  auto write = [&](codec::Writer& writer) {
    writer.put(unreceived);
    writer.write(value.data(), value.size());
  };
  auto read = [&](codec::Reader& reader) {
    unreceived_elsewhere = reader.get<std::int64_t>();
    reader.read(proposed_.data(), proposed_.size());
  };
  auto join = [&](Group::Side side) {
    unreceived = unreceived_elsewhere + (side == Group::Side::whole ? 0 : unreceived);
    if (side != Group::Side::upper) std::ranges::copy(proposed_, value.begin());
  };
  closing.overlap([&] {
    closing.fold_erased(post::Purpose::all_reduce, {type, write}, {type, read}, join);
    if (unreceived != 0) mailbox_.throw_unreceived(depth, outermost());
  });
}

void Office::conclude(int depth, std::span<std::byte> value, std::uint32_t type) {
  Group all(mailbox_, {depth, post::Traffic::closing}, 0);
  mailbox_.set_progress(post::Progress::closing);
  all.overlap([&] {
    mailbox_.finish_detached();
    agree(all, value, type);
  });
  mailbox_.next_epoch();
}

void Office::conclude_quietly(int depth) noexcept {
  try {
    conclude(depth);
  } catch (...) {
    mailbox_.fail(std::current_exception());
  }
}

std::exception_ptr Office::settle() {
  std::exception_ptr failure = mailbox_.settle();
  free_lent();  // The caller's own messages may have been left on them.
  return failure;
}

void Office::linger() noexcept {
  // A simulated wait cannot wake to look at the clock.
  if (platform::simulated() || mailbox_.size() == 1) return;
  // If MPI is broken, the next call will say so.
  as_mpi_status([&] {
    if (!threads_may_call_mpi()) {
      double end = platform::now() + spreading_time;
      return mailbox_.linger_until([&] { return platform::now() > end; });
    }
    // A program may exit without MPI_Finalize, and MPI then takes itself apart.
    [[maybe_unused]] static int hooked = std::atexit([] { Doors::instance().stop_lingering(); });
    porter_ = std::jthread([this](const std::stop_token& stop) {
      as_mpi_status([&] { mailbox_.linger_until([&] { return stop.stop_requested(); }); });
    });
  });
}

// Returns whether all ranks are finalizing. If not, the call that they are in has failed.
bool Office::see_off() {
  enum class Farewell : char {};  // No other call sends one.
  Group all(mailbox_, {0, post::Traffic::closing}, 0);
  mailbox_.set_progress(post::Progress::finalizing);
  try {
    all.all_reduce(Farewell{}, [](Farewell lower, Farewell /*upper*/) { return lower; });
    return true;
  } catch (const Error&) {
    return false;
  }
}

void Office::close(bool finalizing) {
  if (!is_open()) return;
  stop_lingering();
  mailbox_.set_error_timeout(post::without_abort);
  if (depths_.any()) conclude_quietly(outermost());
  if (mailbox_.failure()) settle();
  while (finalizing && !see_off()) settle();
  mailbox_.stop_listening();
  free_lent();
  check_mpi(MPI_Comm_free(&duplicate_));
}

}  // namespace granule
