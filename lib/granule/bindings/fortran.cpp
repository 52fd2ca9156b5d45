// What granule.f90 calls. Each function turns handles, descriptors and callbacks into those of C.

#include <fmt/format.h>

#include <granule/bindings/agent.hpp>
#include <granule/bindings/fortran_array.hpp>
#include <granule/bindings/sort.hpp>

namespace {

using granule::bindings::before_collective;
using granule::bindings::expect;
using granule::bindings::FortranArray;
using Descriptor = const CFI_cdesc_t*;
using enum FortranArray::Intent;

// An integer handle and a `type(MPI_Comm)` are the same in memory.
MPI_Comm comm_of(const MPI_Fint* handle) {
  return granule::mpi_is_running() ? MPI_Comm_f2c(*handle) : MPI_COMM_NULL;
}

// `call` returns the status of a C function, or throws if it cannot get that far.
template <class Call>
int call_on(const MPI_Fint* handle, Call call) {
  int status = GRANULE_SUCCESS;
  int refusal = granule::bindings::guarded([&] { status = call(comm_of(handle)); });
  return refusal != GRANULE_SUCCESS ? refusal : status;
}

template <class Call>
int call_on(granule_agent* const* agent, Call call) {
  int status = GRANULE_SUCCESS;
  int refusal = granule::bindings::with_agent(*agent, [&](granule::Agent&) { status = call(); });
  return refusal != GRANULE_SUCCESS ? refusal : status;
}

FortranArray array_of(MPI_Comm comm, Descriptor descriptor, FortranArray::Intent intent) {
  return before_collective(comm, [&] { return FortranArray(descriptor, intent); });
}

void expect_length(std::size_t length, const char* name, std::size_t needed) {
  if (length == needed) return;
  throw granule::Error(fmt::format("`{}` has length {}, and needs {}", name, length, needed));
}

// The arrays of a run or a map.
struct Ends {
  Ends(MPI_Comm comm, Descriptor given_items, Descriptor given_results)
      : items(array_of(comm, given_items, in)), results(array_of(comm, given_results, inout)) {
    before_collective(comm, [&] {
      granule::expect_usable(comm);
      if (granule::rank_in(comm) == 0) expect_length(results.count(), "results", items.count());
    });
  }

  FortranArray items;
  FortranArray results;
};

MPI_Datatype key_type_of(MPI_Comm comm, Descriptor keys, const FortranArray& array) {
  return before_collective(comm, [&] {
    expect(keys->rank == 1, "`keys` must have one dimension");
    expect(array.type() != MPI_DATATYPE_NULL, "keys must be integers or reals of 4 or 8 bytes");
    return array.type();
  });
}

// Fortran passes every argument by reference.
using Kernel = void (*)(granule_agent** agent, const std::int64_t* count, const void* block,
                        void* results, int* status);

struct MapCallbacks {
  void (*function)(const void* item, void* result, int* status);
  void (*progress)(const std::int64_t* done, const std::int64_t* total);
  bool* failed;
};

}  // namespace

extern "C" {

int granule_fortran_sort(const MPI_Fint* handle, Descriptor keys, granule_order order) {
  return call_on(handle, [&](MPI_Comm comm) {
    FortranArray array = array_of(comm, keys, inout);
    return granule_sort(comm, array.data(), array.count(), key_type_of(comm, keys, array), order);
  });
}

int granule_fortran_sort_by_key(const MPI_Fint* handle, Descriptor keys, granule_order order,
                                Descriptor payload) {
  return call_on(handle, [&](MPI_Comm comm) {
    FortranArray array = array_of(comm, keys, inout);
    FortranArray carried = array_of(comm, payload, inout);
    before_collective(comm, [&] { expect_length(carried.count(), "payload", array.count()); });
    return granule_sort_by_key(comm, array.data(), array.count(), key_type_of(comm, keys, array),
                               order, carried.data(), carried.item_size());
  });
}

int granule_fortran_sort_records(const MPI_Fint* handle, Descriptor records,
                                 granule_comparator less) {
  return call_on(handle, [&](MPI_Comm comm) {
    FortranArray array = array_of(comm, records, inout);
    return granule::bindings::sort_records(comm, array.data(), array.count(), array.item_size(),
                                           granule::bindings::Comparator::in_fortran(less));
  });
}

int granule_fortran_run(const MPI_Fint* handle, Descriptor items, Descriptor results, Kernel kernel,
                        const granule_run_options* options, granule_report* report) {
  auto call_kernel = [](granule_agent* agent, const void* block, std::size_t count, void* into,
                        void* context) {
    int status = 0;
    auto length = static_cast<std::int64_t>(count);
    (*static_cast<Kernel*>(context))(&agent, &length, block, into, &status);
    return status;
  };
  return call_on(handle, [&](MPI_Comm comm) {
    Ends ends(comm, items, results);
    return granule_run(comm, ends.items.data(), ends.items.count(), ends.items.item_size(),
                       ends.results.data(), ends.results.item_size(), call_kernel,
                       static_cast<void*>(&kernel), options, report);
  });
}

int granule_fortran_map(const MPI_Fint* handle, Descriptor items, Descriptor results,
                        MapCallbacks* callbacks, std::size_t failed_count, int keep_going,
                        const char* journal, int dedicated_host, granule_report* report) {
  auto call_function = [](const void* item, void* result, void* context) {
    int status = 0;
    static_cast<MapCallbacks*>(context)->function(item, result, &status);
    return status;
  };
  granule_map_options options{
      .keep_going = keep_going, .journal = journal, .dedicated_host = dedicated_host};
  if (callbacks->failed != nullptr) {
    options.on_failure = [](std::size_t index, const char* /*message*/, void* context) {
      static_cast<MapCallbacks*>(context)->failed[index] = true;
    };
  }
  if (callbacks->progress != nullptr) {
    options.progress = [](std::size_t done, std::size_t total, void* context) {
      std::array counts{static_cast<std::int64_t>(done), static_cast<std::int64_t>(total)};
      static_cast<MapCallbacks*>(context)->progress(&counts[0], &counts[1]);
    };
  }
  return call_on(handle, [&](MPI_Comm comm) {
    Ends ends(comm, items, results);
    if (callbacks->failed != nullptr && granule::rank_in(comm) == 0) {
      before_collective(comm, [&] { expect_length(failed_count, "failed", ends.items.count()); });
    }
    return granule_map(comm, ends.items.data(), ends.items.count(), ends.items.item_size(),
                       ends.results.data(), ends.results.item_size(), call_function, callbacks,
                       &options, report);
  });
}

// The module declares the rest as they are, with no procedure in between.

void granule_fortran_meter_create(const MPI_Fint* comm, granule_meter** meter, int* status) {
  *status = granule_meter_create(comm_of(comm), meter);
}

void granule_fortran_agent_comm(granule_agent* const* agent, MPI_Fint* comm) {
  *comm = MPI_Comm_c2f(granule_agent_comm(*agent));
}

void granule_fortran_send(granule_agent* const* agent, int to, Descriptor data, int* status) {
  *status = call_on(agent, [&] {
    FortranArray sent(data, in);
    return granule_send(*agent, to, sent.data(), sent.bytes());
  });
}

void granule_fortran_receive(granule_agent* const* agent, int from, Descriptor into, int* status) {
  *status = call_on(agent, [&] {
    FortranArray filled(into, inout);
    return granule_receive(*agent, from, filled.data(), filled.bytes());
  });
}

void granule_fortran_shift(granule_agent* const* agent, int to, Descriptor data, int from,
                           Descriptor into, int* status) {
  *status = call_on(agent, [&] {
    FortranArray sent(data, in);
    FortranArray filled(into, inout);
    return granule_shift(*agent, to, sent.data(), sent.bytes(), from, filled.data(),
                         filled.bytes());
  });
}

void granule_fortran_broadcast(granule_agent* const* agent, Descriptor data, int root,
                               int* status) {
  *status = call_on(agent, [&] {
    FortranArray shared(data, inout);
    return granule_broadcast(*agent, shared.data(), shared.bytes(), root);
  });
}

void granule_fortran_all_reduce(granule_agent* const* agent, Descriptor values,
                                const MPI_Fint* operation, int* status) {
  *status = call_on(agent, [&] {
    FortranArray array(values, inout);
    expect(array.type() != MPI_DATATYPE_NULL,
           "`values` must be numbers or logicals, of a usual kind");
    return granule_all_reduce(*agent, array.data(), array.scalars(), array.type(),
                              MPI_Op_f2c(*operation));
  });
}

void granule_fortran_all_gather(granule_agent* const* agent, Descriptor data, Descriptor into,
                                int* status) {
  *status = call_on(agent, [&] {
    FortranArray sent(data, in);
    FortranArray filled(into, inout);
    expect(filled.bytes() == sent.bytes() * granule_agent_count(*agent),
           "`into` must hold the `data` of every agent");
    return granule_all_gather(*agent, sent.data(), sent.bytes(), filled.data());
  });
}

void granule_fortran_all_to_all(granule_agent* const* agent, Descriptor data, Descriptor into,
                                int* status) {
  *status = call_on(agent, [&] {
    FortranArray sent(data, in);
    FortranArray filled(into, inout);
    expect_length(sent.count(), "data", granule_agent_count(*agent));
    expect(filled.bytes() == sent.bytes(), "`into` must be as large as `data`");
    return granule_all_to_all(*agent, sent.data(), sent.item_size(), filled.data());
  });
}

}  // extern "C"
