#pragma once

// Every MPI function that is timed: its name, its `Kind`, and a `Role` for each of its parameters.
// What is left out returns at once without another rank's help, and counts as work.

#include <mpi.h>

// clang-format off

// A function and its non-blocking twin, which takes a request in place of any status.
#define GRANULE_PAIR(F, blocking, started, kind, roles) \
  F(blocking, kind, roles) F(started, kind, roles " request")
#define GRANULE_STATUS_PAIR(F, blocking, started, kind, roles) \
  F(blocking, kind, roles " status") F(started, kind, roles " request")
#define GRANULE_SEND(F, blocking, started) \
  GRANULE_PAIR(F, blocking, started, point_to_point, "out count type to _ comm") \
  F(blocking##_init, point_to_point, "out count type to _ comm persistent")

#define GRANULE_POINT_TO_POINT(F) \
  GRANULE_SEND(F, Send, Isend) \
  GRANULE_SEND(F, Bsend, Ibsend) \
  GRANULE_SEND(F, Rsend, Irsend) \
  GRANULE_SEND(F, Ssend, Issend) \
  GRANULE_STATUS_PAIR(F, Recv, Irecv, point_to_point, "_ _ _ from _ comm") \
  GRANULE_STATUS_PAIR(F, Mrecv, Imrecv, point_to_point, "_ _ _ matched") \
  F(Recv_init,        point_to_point, "_ _ _ from _ comm persistent") \
  F(Sendrecv,         point_to_point, "out count type to _ _ _ _ from _ comm status") \
  F(Sendrecv_replace, point_to_point, "out count type to _ from _ comm status") \
  F(Buffer_detach,    other,          "_ _") \
  F(Probe,            probe,          "from _ comm status") \
  F(Iprobe,           probe,          "from _ comm flag status") \
  F(Mprobe,           probe,          "from _ comm message status") \
  F(Improbe,          probe,          "from _ comm flag message status")

#define GRANULE_REQUESTS(F) \
  F(Start,              start,      "requests") \
  F(Startall,           start,      "length requests") \
  F(Wait,               completion, "requests status") \
  F(Waitall,            completion, "length requests statuses") \
  F(Waitany,            completion, "length requests indices status") \
  F(Waitsome,           completion, "length requests completed indices statuses") \
  F(Test,               completion, "requests flag status") \
  F(Testall,            completion, "length requests flag statuses") \
  F(Testany,            completion, "length requests indices flag status") \
  F(Testsome,           completion, "length requests completed indices statuses") \
  F(Request_free,       release,    "requests") \
  F(Request_get_status, other,      "_ flag _") \
  F(Cancel,             other,      "_")

#define GRANULE_COLLECTIVES(F) \
  GRANULE_PAIR(F, Barrier,    Ibarrier,    other,      "comm") \
  GRANULE_PAIR(F, Bcast,      Ibcast,      broadcast,  "both count type root comm") \
  GRANULE_PAIR(F, Reduce,     Ireduce,     reduce,     "out in count type _ root comm") \
  GRANULE_PAIR(F, Allreduce,  Iallreduce,  all_reduce, "out in count type _ comm") \
  GRANULE_PAIR(F, Scan,       Iscan,       all_reduce, "out in count type _ comm") \
  GRANULE_PAIR(F, Exscan,     Iexscan,     all_reduce, "out in count type _ comm") \
  GRANULE_PAIR(F, Scatter,    Iscatter,    scatter,    "out count type in count type root comm") \
  GRANULE_PAIR(F, Scatterv,   Iscatterv,   scatter,    "out counts _ type in count type root comm") \
  GRANULE_PAIR(F, Gather,     Igather,     gather,     "out count type in count type root comm") \
  GRANULE_PAIR(F, Gatherv,    Igatherv,    gather,     "out count type in counts _ type root comm") \
  GRANULE_PAIR(F, Allgather,  Iallgather,  all_gather, "out count type in count type comm") \
  GRANULE_PAIR(F, Allgatherv, Iallgatherv, all_gather, "out count type in counts _ type comm") \
  GRANULE_PAIR(F, Alltoall,   Ialltoall,   all_to_all, "out count type in count type comm") \
  GRANULE_PAIR(F, Alltoallv,  Ialltoallv,  all_to_all, "out counts _ type in counts _ type comm") \
  GRANULE_PAIR(F, Alltoallw,  Ialltoallw,  all_to_all, "out counts _ types in counts _ types comm") \
  GRANULE_PAIR(F, Reduce_scatter,       Ireduce_scatter,       reduce_scatter,   "out in counts type _ comm") \
  GRANULE_PAIR(F, Reduce_scatter_block, Ireduce_scatter_block, reduce_scatter,   "out in count type _ comm") \
  GRANULE_PAIR(F, Neighbor_allgather,   Ineighbor_allgather,   neighbour_gather, "out count type in count type comm") \
  GRANULE_PAIR(F, Neighbor_allgatherv,  Ineighbor_allgatherv,  neighbour_gather, "out count type in counts _ type comm") \
  GRANULE_PAIR(F, Neighbor_alltoall,    Ineighbor_alltoall,    neighbour_to_all, "out count type in count type comm") \
  GRANULE_PAIR(F, Neighbor_alltoallv,   Ineighbor_alltoallv,   neighbour_to_all, "out counts _ type in counts _ type comm") \
  GRANULE_PAIR(F, Neighbor_alltoallw,   Ineighbor_alltoallw,   neighbour_to_all, "out counts _ types in counts _ types comm")

#define GRANULE_COMMUNICATORS(F) \
  GRANULE_PAIR(F, Comm_dup, Comm_idup, other, "_ _") \
  F(Comm_dup_with_info,         other, "_ _ _") \
  F(Comm_create,                other, "_ _ _") \
  F(Comm_create_group,          other, "_ _ _ _") \
  F(Comm_split,                 other, "_ _ _ _") \
  F(Comm_split_type,            other, "_ _ _ _ _") \
  F(Comm_set_info,              other, "_ _") \
  F(Comm_free,                  other, "_") \
  F(Intercomm_create,           other, "_ _ _ _ _ _") \
  F(Intercomm_merge,            other, "_ _ _") \
  F(Cart_create,                other, "_ _ _ _ _ _") \
  F(Cart_sub,                   other, "_ _ _") \
  F(Graph_create,               other, "_ _ _ _ _ _") \
  F(Dist_graph_create,          other, "_ _ _ _ _ _ _ _ _") \
  F(Dist_graph_create_adjacent, other, "_ _ _ _ _ _ _ _ _ _") \
  F(Comm_spawn,                 other, "_ _ _ _ _ _ _ _") \
  F(Comm_spawn_multiple,        other, "_ _ _ _ _ _ _ _ _") \
  F(Comm_accept,                other, "_ _ _ _ _") \
  F(Comm_connect,               other, "_ _ _ _ _") \
  F(Comm_join,                  other, "_ _") \
  F(Comm_disconnect,            other, "_")

#define GRANULE_ONE_SIDED(F) \
  GRANULE_PAIR(F, Put,            Rput,            one_sided, "out count type to _ _ _ window") \
  GRANULE_PAIR(F, Get,            Rget,            one_sided, "in count type from _ _ _ window") \
  GRANULE_PAIR(F, Accumulate,     Raccumulate,     one_sided, "out count type to _ _ _ _ window") \
  GRANULE_PAIR(F, Get_accumulate, Rget_accumulate, one_sided, "out count type in count type from _ _ _ op window") \
  F(Fetch_and_op,        one_sided, "out in type from _ op window") \
  F(Compare_and_swap,    one_sided, "out _ in type from _ window") \
  F(Win_lock,            one_sided, "_ from _ window") \
  F(Win_unlock,          one_sided, "from window") \
  F(Win_flush,           one_sided, "from window") \
  F(Win_flush_local,     one_sided, "from window") \
  F(Win_lock_all,        other,     "_ _") \
  F(Win_unlock_all,      other,     "_") \
  F(Win_flush_all,       other,     "_") \
  F(Win_flush_local_all, other,     "_") \
  F(Win_sync,            other,     "_") \
  F(Win_fence,           other,     "_ _") \
  F(Win_post,            other,     "_ _ _") \
  F(Win_start,           other,     "_ _ _") \
  F(Win_complete,        other,     "_") \
  F(Win_wait,            other,     "_") \
  F(Win_test,            other,     "_ flag") \
  F(Win_create,          other,     "_ _ _ _ _ _") \
  F(Win_create_dynamic,  other,     "_ _ _") \
  F(Win_allocate,        other,     "_ _ _ _ _ _") \
  F(Win_allocate_shared, other,     "_ _ _ _ _ _") \
  F(Win_attach,          other,     "_ _ _") \
  F(Win_detach,          other,     "_ _") \
  F(Win_set_info,        other,     "_ _") \
  F(Win_free,            other,     "_")

// Each way of reading is a way of writing too.
#define GRANULE_FILE_ACCESS(F, verb, data) \
  GRANULE_STATUS_PAIR(F, File_##verb,          File_i##verb,          file, "_ " data) \
  GRANULE_STATUS_PAIR(F, File_##verb##_all,    File_i##verb##_all,    file, "_ " data) \
  GRANULE_STATUS_PAIR(F, File_##verb##_shared, File_i##verb##_shared, file, "_ " data) \
  GRANULE_STATUS_PAIR(F, File_##verb##_at,     File_i##verb##_at,     file, "_ _ " data) \
  GRANULE_STATUS_PAIR(F, File_##verb##_at_all, File_i##verb##_at_all, file, "_ _ " data) \
  F(File_##verb##_ordered,       file, "_ " data " status") \
  F(File_##verb##_ordered_begin, file, "_ " data) \
  F(File_##verb##_all_begin,     file, "_ " data) \
  F(File_##verb##_at_all_begin,  file, "_ _ " data) \
  F(File_##verb##_ordered_end,   file, "_ _ _") \
  F(File_##verb##_all_end,       file, "_ _ _") \
  F(File_##verb##_at_all_end,    file, "_ _ _")

#define GRANULE_FILES(F) \
  GRANULE_FILE_ACCESS(F, read, "in count type") \
  GRANULE_FILE_ACCESS(F, write, "out count type") \
  F(File_open,                file, "_ _ _ _ _") \
  F(File_close,               file, "_") \
  F(File_delete,              file, "_ _") \
  F(File_sync,                file, "_") \
  F(File_seek,                file, "_ _ _") \
  F(File_seek_shared,         file, "_ _ _") \
  F(File_get_position_shared, file, "_ _") \
  F(File_get_size,            file, "_ _") \
  F(File_set_size,            file, "_ _") \
  F(File_preallocate,         file, "_ _") \
  F(File_set_view,            file, "_ _ _ _ _ _") \
  F(File_set_info,            file, "_ _") \
  F(File_set_atomicity,       file, "_ _")

#if MPI_VERSION >= 4
#define GRANULE_MPI_4(F) \
  F(Isendrecv,         point_to_point, "out count type to _ _ _ _ from _ comm request") \
  F(Isendrecv_replace, point_to_point, "out count type to _ from _ comm request") \
  F(Pready,            other,          "_ _") \
  F(Pready_range,      other,          "_ _ _") \
  F(Pready_list,       other,          "_ _ _") \
  F(Parrived,          other,          "_ _ flag")
#else
#define GRANULE_MPI_4(F)
#endif

/// Expands `F(name, kind, roles)` for each function.
#define GRANULE_MPI_FUNCTIONS(F) \
  GRANULE_POINT_TO_POINT(F) GRANULE_REQUESTS(F) GRANULE_COLLECTIVES(F) GRANULE_COMMUNICATORS(F) \
  GRANULE_ONE_SIDED(F) GRANULE_FILES(F) GRANULE_MPI_4(F)

// clang-format on
