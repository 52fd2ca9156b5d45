// What `granule profile` adds to a call. Run it under that command: it reaches MPI through the
// interposer, through a shim that only reads the cycle counter twice, and directly.

#include <dlfcn.h>
#include <mpi.h>

#include <array>
#include <granule/core/error.hpp>
#include <granule/profile/clock.hpp>
#include <thread>

#include "support/compare.hpp"

namespace {

constexpr int rounds = 101;
constexpr int repeats = 5'000;

enum class Route { profiled, shim, direct };

const auto cycle_counter = granule::profile::Clock::start();
volatile granule::profile::Ticks shim_time = 0;

/// MPI's own function, from the library that holds one which nobody interposes.
void* find_in_mpi(const char* name) {
  Dl_info library{};
  ::dladdr(::dlsym(RTLD_NEXT, "PMPI_Comm_rank"), &library);
  return ::dlsym(::dlopen(library.dli_fname, RTLD_LAZY), name);
}

template <Route route, class... Parameters>
auto by_route(int (*exported)(Parameters...), const char* name) {
  auto direct = reinterpret_cast<decltype(exported)>(find_in_mpi(name));
  if (direct == exported) throw granule::Error("run this under granule profile");
  return [=](Parameters... arguments) {
    if constexpr (route == Route::shim) {
      auto start = cycle_counter.now();
      direct(arguments...);
      shim_time = shim_time + cycle_counter.now() - start;
    } else {
      (route == Route::profiled ? exported : direct)(arguments...);
    }
  };
}

#define BY_ROUTE(function) by_route<route>(function, #function)

// Each returns one round of calls on `comm`, in which this rank talks to `peer`.

template <Route route>
auto failed_probe(MPI_Comm comm, int peer) {
  return [=, probe = BY_ROUTE(MPI_Iprobe), found = 0]() mutable {
    probe(peer, 0, comm, &found, MPI_STATUS_IGNORE);
  };
}

template <Route route>
auto exchange(MPI_Comm comm, int peer) {
  return [=, sendrecv = BY_ROUTE(MPI_Sendrecv), out = 0.0, in = 0.0]() mutable {
    sendrecv(&out, 1, MPI_DOUBLE, peer, 0, &in, 1, MPI_DOUBLE, peer, 0, comm, MPI_STATUS_IGNORE);
  };
}

template <Route route>
auto halo(MPI_Comm comm, int peer) {
  return [=, receive = BY_ROUTE(MPI_Irecv), send = BY_ROUTE(MPI_Isend),
          wait = BY_ROUTE(MPI_Waitall), out = 0.0, in = 0.0]() mutable {
    std::array<MPI_Request, 2> requests{};
    receive(&in, 1, MPI_DOUBLE, peer, 0, comm, &requests[0]);
    send(&out, 1, MPI_DOUBLE, peer, 0, comm, &requests[1]);
    wait(2, requests.data(), MPI_STATUSES_IGNORE);
  };
}

template <Route route>
auto all_reduce(MPI_Comm comm, int /*peer*/) {
  return [=, reduce = BY_ROUTE(MPI_Allreduce), out = 0.0, in = 0.0]() mutable {
    reduce(&out, &in, 1, MPI_DOUBLE, MPI_SUM, comm);
  };
}

template <Route route>
auto gather(MPI_Comm comm, int /*peer*/) {
  return [=, call = BY_ROUTE(MPI_Gather), out = 0.0, in = std::array<double, 2>()]() mutable {
    call(&out, 1, MPI_DOUBLE, in.data(), 1, MPI_DOUBLE, 0, comm);
  };
}

// Once a second thread has called MPI, the profiler takes a real lock. So this case comes last.
template <Route route>
auto halo_with_threads(MPI_Comm comm, int peer) {
  std::thread(failed_probe<route>(comm, peer)).join();
  return halo<route>(comm, peer);
}

bench::Contender repeating(const char* name, auto round) {
  return {name, [round]() mutable {
            for (int repeat = 0; repeat < repeats; ++repeat) round();
          }};
}

void add(const std::string& name, int calls, auto profiled, auto shim, auto direct) {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (bool is_alone : {true, false}) {
    MPI_Comm comm = is_alone ? MPI_COMM_SELF : MPI_COMM_WORLD;
    int peer = is_alone ? 0 : 1 - rank;
    bench::add_case(name + (is_alone ? "/self" : "/pair"), rounds, [=](benchmark::State& state) {
      bench::compare(state,
                     {repeating("profiled", profiled(comm, peer)),
                      repeating("shim", shim(comm, peer)), repeating("direct", direct(comm, peer))},
                     repeats * calls);
      state.counters["above_shim"] = state.counters["profiled"] - state.counters["shim"];
    });
  }
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ADD(round, calls) \
  add(#round, calls, round<Route::profiled>, round<Route::shim>, round<Route::direct>)
// NOLINTEND(bugprone-macro-parentheses)

void bench::add_cases() {
  ADD(failed_probe, 1);
  ADD(exchange, 1);
  ADD(halo, 3);
  ADD(all_reduce, 1);
  ADD(gather, 1);
  ADD(halo_with_threads, 3);
}
