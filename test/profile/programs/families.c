// Calls each family of MPI with known sizes, and prints what arrived. Where MPI ignores an
// argument, it is given a bad one.

#include <mpi.h>
#include <stdio.h>

enum { most = 256 };
static int rank, size, next, previous;
static int out[most], in[most];
static long checksum;

static void digest(void) {
  for (int index = 0; index < most; ++index) checksum = (checksum * 31 + in[index]) % 1000003;
}

static void point_to_point(MPI_Comm comm) {
  MPI_Request requests[40];
  MPI_Status status;
  MPI_Sendrecv(out, 3, MPI_INT, next, 0, in, most, MPI_INT, MPI_ANY_SOURCE, 0, comm, &status);
  checksum += status.MPI_SOURCE;
  MPI_Sendrecv(out, 3, MPI_INT, MPI_PROC_NULL, 0, in, 3, MPI_INT, MPI_PROC_NULL, 0, comm, &status);

  for (int part = 0; part < 20; ++part) {
    MPI_Irecv(in + 10 * part, 10, MPI_INT, previous, 1, comm, &requests[part]);
    MPI_Isend(out, 2, MPI_INT, next, 1, comm, &requests[20 + part]);
  }
  int index = 0, count = 0, indices[40], flag = 0;
  MPI_Waitany(40, requests, &index, MPI_STATUS_IGNORE);
  MPI_Testsome(40, requests, &count, indices, MPI_STATUSES_IGNORE);
  MPI_Waitsome(10, requests, &count, indices, MPI_STATUSES_IGNORE);
  MPI_Testany(40, requests, &index, &flag, &status);
  MPI_Waitall(40, requests, MPI_STATUSES_IGNORE);
  MPI_Waitany(40, requests, &index, MPI_STATUS_IGNORE);
  MPI_Waitsome(40, requests, &count, indices, MPI_STATUSES_IGNORE);
  digest();

  MPI_Recv_init(in, most, MPI_INT, previous, 2, comm, &requests[0]);
  MPI_Send_init(out, 5, MPI_INT, next, 2, comm, &requests[1]);
  for (int round = 0; round < 3; ++round) {
    MPI_Startall(2, requests);
    for (flag = 0; !flag;) MPI_Testall(2, requests, &flag, MPI_STATUSES_IGNORE);
  }
  MPI_Wait(&requests[0], &status);
  MPI_Request_free(&requests[0]);
  MPI_Request_free(&requests[1]);

  MPI_Message message;
  MPI_Issend(out, 7, MPI_INT, next, 3, comm, &requests[0]);
  MPI_Probe(previous, 3, comm, MPI_STATUS_IGNORE);
  for (flag = 0; !flag;) MPI_Improbe(previous, 3, comm, &flag, &message, &status);
  MPI_Imrecv(in, most, MPI_INT, &message, &requests[1]);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);

  MPI_Irecv(in, most, MPI_INT, previous, 4, comm, &requests[0]);
  MPI_Cancel(&requests[0]);
  MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
  digest();
}

static void collectives(MPI_Comm comm) {
  int counts[most], places[most], ones[most], offsets[most];
  MPI_Datatype types[most];
  for (int peer = 0; peer < size; ++peer) {
    counts[peer] = peer + 1, places[peer] = 10 * peer, ones[peer] = 1;
    offsets[peer] = 8 * peer, types[peer] = MPI_DOUBLE;
  }
  const MPI_Datatype none = MPI_DATATYPE_NULL;
  MPI_Request request;
  MPI_Bcast(in, 4, MPI_INT, size - 1, comm);
  MPI_Reduce(out, in, 2, MPI_INT, MPI_SUM, 0, comm);
  MPI_Iallreduce(MPI_IN_PLACE, in, 3, MPI_INT, MPI_MAX, comm, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  if (rank == 0) {
    MPI_Scatter(out, 2, MPI_INT, MPI_IN_PLACE, 9, none, 0, comm);
    MPI_Gatherv(MPI_IN_PLACE, 9, none, in, counts, places, MPI_INT, 0, comm);
  } else {
    MPI_Scatter(NULL, 9, none, in, 2, MPI_INT, 0, comm);
    MPI_Gatherv(out, rank + 1, MPI_INT, NULL, NULL, NULL, none, 0, comm);
  }
  MPI_Allgather(MPI_IN_PLACE, 9, none, in, 2, MPI_INT, comm);
  MPI_Alltoallw(out, ones, offsets, types, in, ones, offsets, types, comm);
  MPI_Reduce_scatter(out, in, counts, MPI_INT, MPI_SUM, comm);
  digest();

  MPI_Comm line;
  const int periodic = 0;
  MPI_Cart_create(comm, 1, &size, &periodic, 0, &line);
  MPI_Neighbor_allgather(out, 3, MPI_INT, in, 3, MPI_INT, line);
  MPI_Comm_free(&line);
  digest();
}

// Between the first two ranks and the others.
static void across_groups(MPI_Comm comm) {
  MPI_Comm side, bridge;
  MPI_Comm_split(comm, rank < 2, rank, &side);
  MPI_Intercomm_create(side, 0, comm, rank < 2 ? 2 : 0, 0, &bridge);
  if (rank < 2) {
    MPI_Gather(NULL, 9, MPI_INT, in, 1, MPI_INT, rank == 0 ? MPI_ROOT : MPI_PROC_NULL, bridge);
  } else {
    MPI_Gather(out, 1, MPI_INT, NULL, 9, MPI_DATATYPE_NULL, 0, bridge);
  }
  digest();
}

static void one_sided(MPI_Comm comm) {
  int* shared = NULL;
  MPI_Win window;
  MPI_Win_allocate(sizeof out, sizeof(int), MPI_INFO_NULL, comm, &shared, &window);
  MPI_Win_fence(0, window);
  MPI_Put(out, 6, MPI_INT, next, 0, 6, MPI_INT, window);
  MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
  MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window);
  MPI_Get(in, 2, MPI_INT, 0, 0, 2, MPI_INT, window);
  MPI_Fetch_and_op(NULL, in + 2, MPI_INT, 0, 3, MPI_NO_OP, window);
  MPI_Win_unlock(0, window);
  MPI_Win_free(&window);
  digest();
}

static void files(MPI_Comm comm) {
  MPI_File file;
  MPI_Request request;
  MPI_File_open(comm, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
  MPI_File_write_at_all(file, 32 * rank, out, 8, MPI_INT, MPI_STATUS_IGNORE);
  MPI_Barrier(comm); /* Open MPI 5 deadlocks if a read starts while another rank still writes. */
  MPI_File_iread_at(file, 32 * rank, in, 4, MPI_INT, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_File_close(&file);
  digest();
}

static void mistakes(MPI_Comm comm) {
  MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  checksum += MPI_Ssend(out, 1, MPI_DATATYPE_NULL, next, 0, comm) != MPI_SUCCESS;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm comm;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &size);
  next = (rank + 1) % size;
  previous = (rank + size - 1) % size;
  for (int index = 0; index < most; ++index) out[index] = 1000 * rank + index;
  point_to_point(comm);
  collectives(comm);
  if (size > 2) across_groups(comm);
  one_sided(comm);
  files(comm);
  mistakes(comm);
  printf("%d: %ld\n", rank, checksum);
  MPI_Finalize();
  return 0;
}
