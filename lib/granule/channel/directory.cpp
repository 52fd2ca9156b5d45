#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <granule/channel/directory.hpp>
#include <granule/core/error.hpp>
#include <granule/core/post/enclosing_call.hpp>
#include <granule/core/post/side_door.hpp>

namespace granule::channel {
namespace {

constexpr double patience_before_asking = 0.2;
// A rank that is busy, and has made no channel, does not answer a farewell.
constexpr double patience_at_closing = 10;

// The hub of all standalone channels that pass through one communicator.
struct Branch {
  explicit Branch(const post::SideDoor& door)
      : comm(door.comm), mailbox(door.comm, door.first_tag) {}

  // Answers that came after the communicator was freed could turn up on a new one.
  void close() {
    if (!mpi_is_running()) return hub.shut_down();  // SimGrid ends before it calls back.
    double start = platform::now();
    hub.wait_until([&] {
      hub.close_all();  // Letters may still bring new ends.
      double waited = platform::now() - start;
      return waited > patience_at_closing ||
             std::ranges::all_of(hub.awaited_peers(), [&](int peer) {
               return waited > patience_before_asking && post::has_left(comm, peer);
             });
    });
    bool all_answered = hub.is_quiet();
    hub.shut_down();
    mailbox.discard_abandoned();
    if (all_answered) mailbox.finish_detached();
    mailbox.stop_listening();
  }

  MPI_Comm comm;
  post::Mailbox mailbox;
  Hub hub{mailbox, {}};
  /// How many connections have been made, by their direction, peer, communicator and tag.
  std::map<std::array<std::uint64_t, 4>, std::uint64_t> made;
};

class Directory {
 public:
  static Directory& instance() {
    // Never destroyed, since MPI_Finalize may be called from another static's destructor.
    static auto* directory = new Directory;
    return *directory;
  }

  Connection connect(const post::SideDoor& door, int tag, Direction direction) {
    std::scoped_lock lock(mutex_);
    std::shared_ptr<Branch>& branch = branches_[door.comm];
    if (branch == nullptr) {
      branch = std::make_shared<Branch>(door);
      if (door.comm != MPI_COMM_SELF) check_mpi(MPI_Comm_set_attr(door.comm, key_, this));
    }
    auto word = [](auto value) { return static_cast<std::uint64_t>(value); };
    std::uint64_t number =
        branch->made[{word(direction), word(door.peer), door.identity, word(tag)}]++;
    std::array name{door.identity, word(tag), number};
    std::string_view bytes(reinterpret_cast<const char*>(name.data()), sizeof name);
    return {{branch, &branch->hub}, door.comm, door.peer, std::hash<std::string_view>{}(bytes)};
  }

 private:
  Directory() {
    check_mpi(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_free, &key_, nullptr));
    // MPI_Finalize deletes the attributes of MPI_COMM_SELF first, while all of MPI still works.
    check_mpi(MPI_Comm_set_attr(MPI_COMM_SELF, key_, this));
  }

  // It is called from C, so no exception may leave it.
  static int on_free(MPI_Comm comm, int /*key*/, void* directory, void* /*state*/) noexcept {
    try {
      static_cast<Directory*>(directory)->close_branches_of(comm);
      return MPI_SUCCESS;
    } catch (...) {
      return MPI_ERR_OTHER;
    }
  }

  void close_branches_of(MPI_Comm comm) {
    std::vector<std::shared_ptr<Branch>> closing;
    {
      std::scoped_lock lock(mutex_);
      std::erase_if(branches_, [&](const auto& entry) {
        bool ends = comm == MPI_COMM_SELF || comm == entry.first;
        if (ends) closing.push_back(entry.second);
        return ends;
      });
    }
    for (const auto& branch : closing) branch->close();
    std::scoped_lock lock(mutex_);
    std::ranges::copy_if(closing, std::back_inserter(unanswered_),
                         [](const auto& branch) { return !branch->hub.is_quiet(); });
  }

  int key_ = MPI_KEYVAL_INVALID;
  std::mutex mutex_;
  std::map<MPI_Comm, std::shared_ptr<Branch>> branches_;
  /// MPI may yet read what these have sent.
  std::vector<std::shared_ptr<Branch>> unanswered_;
};

}  // namespace

bool Connection::wait_for_peer(const std::function<bool()>& done) const {
  if (done()) return true;
  double start = platform::now();
  hub->wait_until([&] {
    if (done()) return true;
    post::EnclosingCall::throw_if_failed();
    return platform::now() - start > patience_before_asking && post::has_left(comm, peer);
  });
  if (!done()) hub->poll();  // For what it sent before it left.
  return done();
}

Connection connect(MPI_Comm comm, int peer, int tag, Direction direction) {
  expect_usable(comm);
  if (peer < 0 || peer >= size_of(comm)) {
    throw Error(fmt::format("there is no rank {}: the ranks are 0 to {}", peer, size_of(comm) - 1));
  }
  return Directory::instance().connect(post::side_door_to(comm, peer), tag, direction);
}

}  // namespace granule::channel
