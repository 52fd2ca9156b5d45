// Usage: waiting threads|polls|vain|pause|callbacks
//
// Rank 0 waits in some way for rank 1, which works 0.2 s.

#include <mpi.h>

#include <chrono>
#include <string>
#include <thread>
#include <vector>

using namespace std::chrono_literals;
using std::this_thread::sleep_for;

namespace {

void receive(int tag) { MPI_Recv(nullptr, 0, MPI_INT, 1, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE); }

void work_and_send(int messages) {
  sleep_for(200ms);
  for (int tag = 0; tag < messages; ++tag) MPI_Send(nullptr, 0, MPI_INT, 0, tag, MPI_COMM_WORLD);
}

// The threads then compete for the same handles.
void in_threads() {
  std::vector<std::thread> threads;
  for (int tag = 0; tag < 4; ++tag) {
    threads.emplace_back([tag] {
      receive(tag);
      for (int round = 0, value = 0; round < 1000; ++round) {
        MPI_Request request;
        MPI_Irecv(&value, 1, MPI_INT, 0, tag, MPI_COMM_SELF, &request);
        MPI_Send(&round, 1, MPI_INT, 0, tag, MPI_COMM_SELF);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
}

// As in many a farm, it also tests its sends, of which none is open.
void by_polling() {
  MPI_Request sending = MPI_REQUEST_NULL;
  for (int found = 0, sent = 0; found == 0; sleep_for(1ms)) {
    MPI_Test(&sending, &sent, MPI_STATUS_IGNORE);
    MPI_Iprobe(1, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
  }
  receive(0);
}

// Nothing ever answers these polls.
void in_vain() {
  const auto end = std::chrono::steady_clock::now() + 200ms;
  for (int found = 0; std::chrono::steady_clock::now() < end;) {
    MPI_Iprobe(1, 1, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
  }
  MPI_Gather(MPI_IN_PLACE, 0, MPI_INT, nullptr, 0, MPI_INT, 0, MPI_COMM_SELF);
  receive(0);
}

void while_paused() {
  MPI_Pcontrol(0);
  receive(0);
  MPI_Pcontrol(1);
}

void in_a_callback() {
  MPI_Comm comm;
  MPI_Comm_dup(MPI_COMM_SELF, &comm);
  int key = 0;
  auto on_deletion = [](MPI_Comm, int, void*, void*) { return receive(0), MPI_SUCCESS; };
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_deletion, &key, nullptr);
  MPI_Comm_set_attr(comm, key, nullptr);
  MPI_Comm_free(&comm);
}

}  // namespace

int main(int argc, char** argv) {
  const std::string way = argv[1];
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 1) {
    if (way == "pause") MPI_Pcontrol(0);
    work_and_send(way == "threads" ? 4 : 1);
    MPI_Pcontrol(1);
  } else if (way == "threads") {
    in_threads();
  } else if (way == "polls") {
    by_polling();
  } else if (way == "vain") {
    in_vain();
  } else if (way == "pause") {
    while_paused();
  } else {
    in_a_callback();
  }
  if (way == "pause") sleep_for(200ms);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}
