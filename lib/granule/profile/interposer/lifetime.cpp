#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <granule/profile/abandoned_folder.hpp>
#include <granule/profile/interposer/gathering.hpp>
#include <granule/profile/interposer/lifetime.hpp>
#include <granule/profile/interposer/recorder.hpp>
#include <string>
#include <utility>
#include <vector>

namespace granule::profile {
namespace {

/// A watcher whose output is stuck must not keep the program waiting for ever.
constexpr int patience_in_milliseconds = 30'000;
/// As for every error of `granule`.
constexpr int status_of_refusal = 2;

/// Read at load time, because a program may clear its environment.
const char* ledger_path = nullptr;
int watcher = -1;

void do_without_watcher() {
  std::fputs(
      "granule profile: its process beside this rank was killed, so there may be no report\n",
      stderr);
  const std::string path = ledger_path;
  remove_if_abandoned(path.substr(0, path.rfind('/')));
}

void connect_to_watcher() {
  sockaddr_un address{.sun_family = AF_UNIX};
  std::snprintf(address.sun_path, sizeof address.sun_path, "%s%s", ledger_path, socket_suffix);
  watcher = ::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (::connect(watcher, reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) {
    ::close(std::exchange(watcher, -1));
    do_without_watcher();
  }
}

/// Returns when the watcher has done its part.
void hand_over_to_watcher() {
  if (watcher < 0) return;
  ::shutdown(watcher, SHUT_WR);
  pollfd answer{.fd = watcher, .events = POLLIN};
  while (::poll(&answer, 1, patience_in_milliseconds) < 0 && errno == EINTR) {
  }
  char done = 0;
  const bool is_killed = answer.revents != 0 && ::read(watcher, &done, 1) != 1;
  ::close(std::exchange(watcher, -1));
  if (is_killed) do_without_watcher();
}

/// Null if there is none, or if it belongs to a process that started this one.
Ledger* take_ledger() {
  if (ledger_path == nullptr) return nullptr;
  int file = ::open(ledger_path, O_RDWR | O_CLOEXEC);
  if (file < 0) return nullptr;
  void* memory = ::mmap(nullptr, sizeof(Ledger), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  ::close(file);
  if (memory == MAP_FAILED) return nullptr;
  auto* ledger = static_cast<Ledger*>(memory);
  return std::atomic_ref(ledger->is_taken).exchange(true) ? nullptr : ledger;
}

void note_other_mpi(Ledger& ledger) {
  ledger.tally.state = State::other_mpi;
  // One of the few functions that all MPIs declare alike. MPICH's answer may be the longest.
  GRANULE_FIND(get_version, MPI_Get_library_version);
  std::vector<char> version(8192);
  if (get_version != nullptr) Mpi::ask(get_version, version.data());
  std::copy_n(version.begin(), ledger.other_mpi.size() - 1, ledger.other_mpi.begin());
}

/// Returns the recorder if it was still measuring. A signal handler may get here at any moment, so
/// this takes no lock.
Recorder* end_measuring(State state, int code) {
  Recorder* recorder = active_recorder.exchange(nullptr);
  if (recorder == nullptr) return nullptr;
  Tally& tally = recorder->ledger.tally;
  tally.stop_at(recorder->ledger.clock);
  tally.code = code;
  std::atomic_ref(tally.state).store(state);
  return recorder;
}

bool is_the_launched_process() {
  return std::string_view(ledger_path).ends_with('/' + std::to_string(::getpid()));
}

void at_exit(int status, void* /*unused*/) {
  end_measuring(State::exited, status);
  // If it never started MPI, the watcher's word on that should come before the shell's prompt.
  if (is_the_launched_process() && take_ledger() != nullptr) connect_to_watcher();
  hand_over_to_watcher();
}

void in_forked_child() {
  active_recorder = nullptr;
  if (watcher >= 0) ::close(std::exchange(watcher, -1));
}

// A handler that is added this early runs after all destructors, which may still finalize MPI.
[[gnu::constructor]] void at_load() {
  ledger_path = std::getenv(ledger_variable);
  if (ledger_path != nullptr) ::on_exit(at_exit, nullptr);
}

}  // namespace

void begin_measuring() {
  Ledger* ledger = take_ledger();
  if (ledger == nullptr) return;
  ::pthread_atfork(nullptr, nullptr, in_forked_child);
  connect_to_watcher();
  if (!Mpi::is_loaded()) {
    note_other_mpi(*ledger);
    return hand_over_to_watcher();
  }
  auto* recorder = new Recorder{*ledger};
  Tally& tally = ledger->tally;
  tally.rank = Mpi::ask(recorder->mpi.comm_rank, recorder->mpi.world);
  tally.ranks = Mpi::ask(recorder->mpi.comm_size, recorder->mpi.world);
  if (ledger->gathers && !all_ranks_are_measured(*recorder)) {
    tally.state = State::ranks_missing;
    hand_over_to_watcher();
    recorder->mpi.abort(recorder->mpi.world, status_of_refusal);
  }
  tally.timeline = Timeline(ledger->clock.now());
  std::atomic_ref(tally.state).store(State::running);
  active_recorder = recorder;
}

void before_finalize() {
  const Recorder* recorder = end_measuring(State::finalized, 0);
  if (recorder != nullptr && recorder->ledger.gathers) gather_tallies(*recorder, ledger_path);
  hand_over_to_watcher();
}

void before_abort(int code) {
  if (end_measuring(State::aborted, code) != nullptr) hand_over_to_watcher();
}

}  // namespace granule::profile
