/* Granule for C99 and later: sorts, run, map and meters. See docs/c-and-fortran.md.
 *
 * A function that returns int returns a granule_status, unless it says otherwise. One that takes a
 * communicator is collective, and if it fails on any rank it fails on all. */
#ifndef GRANULE_GRANULE_H
#define GRANULE_GRANULE_H

/* NOLINTBEGIN(modernize-*, readability-identifier-naming) */

#include <stddef.h>

#ifdef __cplusplus
#include <granule/core/mpi.hpp>
extern "C" {
#else
#include <mpi.h>
#endif

/* Errors */

typedef enum granule_status {
  GRANULE_SUCCESS = 0,
  GRANULE_ERROR_USAGE = 1,    /* A wrong argument or call, or an error of MPI's. */
  GRANULE_ERROR_CALLBACK = 2, /* A callback returned something else than 0. */
  GRANULE_ERROR_REMOTE = 3,   /* Another rank failed. */
  GRANULE_ERROR_SYSTEM = 4    /* No memory, or a file could not be used. */
} granule_status;

/* These describe the calling thread's last error. */
const char* granule_error_message(void);
/* The rank that failed, if the error came from another rank or from an item of a map. Else -1. */
int granule_error_rank(void);
/* The item of a map that failed, from 0. Else -1. */
ptrdiff_t granule_error_item(void);

/* Gives a callback's failure a message: `return granule_fail("no convergence");` */
int granule_fail(const char* message);

/* Reports. Times are in seconds. */

/* The figures of docs/reports.md. Free it with granule_report_free. */
typedef struct granule_report {
  int ranks;
  int agents;
  double all_time;
  double agent_time;
  double interaction_time;
  double macro;
  double micro;
  double speedup;
  double efficiency;
  /* On rank 0, these also hold each rank's row and regions. */
  char* text;
  char* json;
} granule_report;

/* Frees the strings. It is safe after a call that failed, too. */
void granule_report_free(granule_report* report);

/* Sorting. The arrays of all ranks are sorted as one sequence, stably, and each keeps its count. */

typedef enum granule_order { GRANULE_ASCENDING = 0, GRANULE_DESCENDING = 1 } granule_order;

/* `type` is any of MPI's integers or reals of 4 or 8 bytes. NaNs go last. */
int granule_sort(MPI_Comm comm, void* keys, size_t count, MPI_Datatype type, granule_order order);

/* The same, and `payload_size` bytes of `payload` move with each key. */
int granule_sort_by_key(MPI_Comm comm, void* keys, size_t count, MPI_Datatype type,
                        granule_order order, void* payload, size_t payload_size);

/* Returns less than 0 if `a` comes before `b`, as for qsort. */
typedef int (*granule_comparator)(const void* a, const void* b, void* context);

/* Sorts records of `size` bytes. `compare` is given `context`. */
int granule_sort_records(MPI_Comm comm, void* records, size_t count, size_t size,
                         granule_comparator compare, void* context);

/* Agents, numbered from 0. Sizes are in bytes. All communication counts as interaction. */

/* A kernel's link to the other agents. It is valid until its run or its meter ends. */
typedef struct granule_agent granule_agent;

/* In place of an agent, skips that side of a send or a shift. */
#define GRANULE_NOBODY (-1)

/* These six are local, cannot fail, and return what they name. */
int granule_agent_index(const granule_agent* agent);
int granule_agent_count(const granule_agent* agent);
/* The items of the input before this agent's block. */
size_t granule_agent_offset(const granule_agent* agent);
/* The agents with the neighbouring items, or GRANULE_NOBODY. */
int granule_agent_previous(const granule_agent* agent);
int granule_agent_next(const granule_agent* agent);
/* The agents alone, for sorts and for calls of MPI. */
MPI_Comm granule_agent_comm(const granule_agent* agent);

/* Not collective. A ring of sends or shifts cannot deadlock. A receive must have the size that was
 * sent. */
int granule_send(granule_agent* agent, int to, const void* data, size_t size);
int granule_receive(granule_agent* agent, int from, void* into, size_t size);
int granule_shift(granule_agent* agent, int to, const void* data, size_t size, int from, void* into,
                  size_t into_size);

/* The next five are collective: all agents call them, in the same order. */

/* Returns once all agents have called it. */
int granule_barrier(granule_agent* agent);
/* Replaces `data` with the root agent's. */
int granule_broadcast(granule_agent* agent, void* data, size_t size, int root);
/* Combines in place, in agent order, so the bits repeat. All give one count, type and
 * operation. */
int granule_all_reduce(granule_agent* agent, void* values, size_t count, MPI_Datatype type,
                       MPI_Op operation);
/* Fills `into` with every agent's `data`, in order. `size` is one agent's part. */
int granule_all_gather(granule_agent* agent, const void* data, size_t size, void* into);
/* Sends part a of `data` to agent a, and receives part a of `into` from it. `size` is one part. */
int granule_all_to_all(granule_agent* agent, const void* data, size_t size, void* into);

/* Local timers for a named region, and for calls of MPI that should count as interaction. */
int granule_start(granule_agent* agent, const char* region);
int granule_stop(granule_agent* agent, const char* region);
int granule_start_interaction(granule_agent* agent);
int granule_stop_interaction(granule_agent* agent);

/* Meters, for data that is already distributed. All but granule_meter_agent are collective. */

typedef struct granule_meter granule_meter;

/* Waits for all ranks, and starts the clock. Every rank is an agent. */
int granule_meter_create(MPI_Comm comm, granule_meter** meter);
/* This rank's agent. */
granule_agent* granule_meter_agent(granule_meter* meter);
/* Reports on the time since the start, and may be called again. */
int granule_meter_report(granule_meter* meter, granule_report* report);
/* Ends the meter and its agent. */
void granule_meter_free(granule_meter* meter);

/* Run and map. Rank 0, the host, has `count` items and room for as many results; elsewhere those
 * three arguments are ignored. The sizes must be the same on all ranks. `results` may be `items`
 * if the two sizes are equal. `options` and `report` may be null, and options that are 0 take
 * their defaults. */

/* Fills in a result for each of the `count` items of its block, and returns 0. */
typedef int (*granule_kernel)(granule_agent* agent, const void* block, size_t count, void* results,
                              void* context);

typedef struct granule_run_options {
  int dedicated_host; /* The host only distributes and gathers. The same on all ranks. */
  size_t unit;        /* Blocks are cut at multiples of this many items. */
} granule_run_options;

/* Gives each agent a block of consecutive items. */
int granule_run(MPI_Comm comm, const void* items, size_t count, size_t item_size, void* results,
                size_t result_size, granule_kernel kernel, void* context,
                const granule_run_options* options, granule_report* report);

/* Fills in the result, and returns 0. */
typedef int (*granule_function)(const void* item, void* result, void* context);

/* Only the host's are used. Its callbacks get the map's `context`. */
typedef struct granule_map_options {
  int keep_going; /* An item that fails gets a result of zeros, and the others still run. */
  /* Hears of each item that fails under keep_going. */
  void (*on_failure)(size_t index, const char* message, void* context);
  const char* journal; /* A file from which a later call with the same items resumes. */
  /* Called about ten times a second while results come, and at the end. */
  void (*progress)(size_t done, size_t total, void* context);
  int dedicated_host; /* The host runs no items. It needs two ranks. */
} granule_map_options;

/* Hands out independent items on demand. */
int granule_map(MPI_Comm comm, const void* items, size_t count, size_t item_size, void* results,
                size_t result_size, granule_function function, void* context,
                const granule_map_options* options, granule_report* report);

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-*, readability-identifier-naming) */

#endif
