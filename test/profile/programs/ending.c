// Usage: ending WAY
//
// After ten barriers the last rank ends in that way, while the others wait for it in MPI
// or, if the way is "late", in MPI_Finalize.

#include <errno.h>
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static const char* way;
static volatile sig_atomic_t signals_caught;

static int is(const char* name) { return strcmp(way, name) == 0; }

static void count_signal(int number) { signals_caught += number == SIGUSR1; }

static void announce(void) {
  printf("%d\n", getpid());
  fflush(stdout);
}

static long peak_kilobytes_after(int rounds) {
  for (int round = 0, value = 0; round < rounds; ++round) {
    MPI_Request requests[2];
    MPI_Irecv(&value, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[0]);
    MPI_Isend(&round, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  }
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

// Only the last rank returns, once all others are inside a call that it never answers.
static void meet_at_last_rank(int rank, int last) {
  if (rank != last) {
    MPI_Sendrecv_replace(NULL, 0, MPI_INT, last, 0, last, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  for (int peer = 0; peer < last; ++peer) {
    MPI_Recv(NULL, 0, MPI_INT, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  usleep(100000);
}

static void end_badly(void) {
  if (is("abort")) MPI_Abort(MPI_COMM_WORLD, 7);
  if (is("exit")) exit(5);
  if (is("crash")) abort();
  if (is("kill")) raise(SIGKILL);
  announce();
  for (;;) pause();
}

int main(int argc, char** argv) {
  way = argv[1];
  if (is("childless")) return wait(NULL) == -1 && errno == ECHILD ? 0 : 1;
  int rank = 0, size = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (is("fork")) {
    if (fork() == 0) exit(0);
    wait(NULL);
  }
  MPI_Comm copy;
  if (is("duplicate")) MPI_Comm_dup(MPI_COMM_WORLD, &copy);
  for (int round = 0; round < 10; ++round) MPI_Barrier(MPI_COMM_WORLD);

  if (is("return")) return 0;
  if (is("signal")) {
    signal(SIGUSR1, count_signal);
    announce();
    while (signals_caught == 0) usleep(1000);
  } else if (is("long")) {
    long early = peak_kilobytes_after(1000);
    printf("%ld\n", peak_kilobytes_after(1000000) - early);
  } else if (is("late")) {
    // It cannot hear when the others have reached MPI_Finalize, so it gives them plenty of time.
    if (rank == size - 1) sleep(1), abort();
  } else if (!is("fail") && !is("fork") && !is("duplicate")) {
    meet_at_last_rank(rank, size - 1);
    end_badly();
  }
  MPI_Finalize();
  return is("fail") && rank == size - 1 ? 3 : 0;
}
