// Usage: worked apart|barrier|preparing collectives|messages|requests
//
// Acts out the paper's worked cases. The last two ranks are agents that work 0.2 s and 0.6 s.

#include <mpi.h>
#include <string.h>
#include <unistd.h>

static int rank;
static int size;
static int data[3];

static void distribute(const char* way, MPI_Comm comm, int host) {
  int own = 0;
  if (strcmp(way, "collectives") == 0) {
    MPI_Scatter(data, 1, MPI_INT, &own, 1, MPI_INT, host, comm);
  } else if (rank == 0) {
    for (int agent = 0; agent < host; ++agent) MPI_Send(data, 1, MPI_INT, agent, 0, comm);
  } else if (strcmp(way, "messages") == 0) {
    MPI_Message message;
    MPI_Mprobe(MPI_ANY_SOURCE, 0, comm, &message, MPI_STATUS_IGNORE);
    MPI_Mrecv(&own, 1, MPI_INT, &message, MPI_STATUS_IGNORE);
  } else {
    MPI_Request request;
    MPI_Irecv(&own, 1, MPI_INT, MPI_ANY_SOURCE, 0, comm, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
}

static void gather(const char* way, MPI_Comm comm, int host) {
  if (strcmp(way, "collectives") == 0) {
    MPI_Request request;
    MPI_Igather(&rank, 1, MPI_INT, data, 1, MPI_INT, host, comm, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  } else if (rank != 0) {
    MPI_Ssend(&rank, 1, MPI_INT, host, 0, comm);
  } else {
    // The slow agent first, so that the other has to wait for the host.
    for (int agent = 0; agent < host; ++agent) {
      MPI_Recv(data, 1, MPI_INT, agent, 0, comm, MPI_STATUS_IGNORE);
    }
  }
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  // Here the host is the last rank, and has to be recognized.
  MPI_Pcontrol(0);
  MPI_Comm reversed;
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
  MPI_Pcontrol(1);

  if (rank == 0 && strcmp(argv[1], "preparing") == 0) usleep(200000);
  distribute(argv[2], reversed, size - 1);
  if (rank >= size - 2) usleep(rank == size - 1 ? 600000 : 200000);
  if (strcmp(argv[1], "barrier") == 0) MPI_Barrier(MPI_COMM_WORLD);
  gather(argv[2], reversed, size - 1);
  MPI_Finalize();
  return 0;
}
