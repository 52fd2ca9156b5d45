// Streams items from rank 0 to rank 1. With GRANULE_BENCH_TCP set, nothing here uses shared memory;
// MPI must be told the same.

#include <boost/mpi/communicator.hpp>
#include <cstdlib>
#include <granule/stream.hpp>

#include "items.hpp"
#include "pipelines.hpp"
#include "socket.hpp"
#include "support/compare.hpp"
#include "zeromq.hpp"

namespace bench {
namespace {

namespace stream = granule::stream;

constexpr int rounds = 9;
const bool over_tcp = std::getenv("GRANULE_BENCH_TCP") != nullptr;
const granule::ChannelOptions options{.shared_memory = !over_tcp};

bool sends() { return granule::rank_in(MPI_COMM_WORLD) == 0; }

void expect_stamp(const auto& item, std::uint64_t number) {
  if (stamp_of(item) != number) throw std::runtime_error("an item was lost or damaged");
}

/// Every contender sends `count` items like `item`, and checks each that arrives. The one object is
/// sent again and again, unless items are `fresh`: then each is made by copying it.
template <class T>
struct Job {
  T item;
  std::uint64_t count;
  bool fresh = false;

  void each_sent(auto send) const {
    T own = item;
    for (std::uint64_t number = 0; number < count; ++number) {
      stamp(own, number);
      fresh ? send(T(own)) : send(std::as_const(own));
    }
  }

  void each_received(auto receive_into) const {
    T own = item;
    for (std::uint64_t number = 0; number < count; ++number) {
      receive_into(own);
      expect_stamp(own, number);
    }
  }
};

template <class T>
Contender with_channel(const Job<T>& job) {
  return {"channel", [job] {
            if (sends()) {
              granule::Sender<T> out(MPI_COMM_WORLD, 1, options);
              job.each_sent([&](auto&& item) { out.write(std::forward<decltype(item)>(item)); });
            } else {
              granule::Receiver<T> in(MPI_COMM_WORLD, 0);
              job.each_received([&](T& item) { in.read(item); });
            }
          }};
}

template <class T>
Contender with_pipeline(const Job<T>& job) {
  return {"pipeline", [job] {
            auto source = [&](stream::Output<T>& out) {
              job.each_sent([&](auto&& item) { out.write(std::forward<decltype(item)>(item)); });
            };
            auto sink = [number = std::uint64_t{0}](const T& item) mutable {
              expect_stamp(item, number++);
            };
            (stream::source(source) | stream::sink(sink)).run(MPI_COMM_WORLD, {.channel = options});
          }};
}

template <class T>
Contender with_boost(const Job<T>& job) {
  return {"boost", [job] {
            boost::mpi::communicator world;
            sends() ? job.each_sent([&](const T& item) { world.send(1, 0, item); })
                    : job.each_received([&](T& item) { world.recv(0, 0, item); });
          }};
}

template <class T>
Contender with_mpi(const Job<T>& job) {
  auto words = [](auto& item) {
    if constexpr (std::is_same_v<T, Array>) {
      return std::span(item);
    } else {
      return std::span(&item, 1);
    }
  };
  return {"mpi", [job, words] {
            auto send = [&](const T& item) {
              MPI_Send(words(item).data(), static_cast<int>(words(item).size()), MPI_UINT64_T, 1, 0,
                       MPI_COMM_WORLD);
            };
            auto receive = [&](T& item) {
              MPI_Recv(words(item).data(), static_cast<int>(words(item).size()), MPI_UINT64_T, 0, 0,
                       MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            };
            sends() ? job.each_sent(send) : job.each_received(receive);
          }};
}

// The barrier that follows a run would spin on the core that ZeroMQ's own thread needs to finish.
void rest_until_all_are_done() {
  MPI_Request all_done = MPI_REQUEST_NULL;
  MPI_Ibarrier(MPI_COMM_WORLD, &all_done);
  granule::platform::Wait().complete(all_done);
}

template <class T>
Contender with_zeromq(const Job<T>& job) {
  return {"zeromq", [job, sockets = std::make_shared<ZeroMq>(over_tcp)] {
            Buffer buffer;
            sends() ? job.each_sent([&](const T& item) { sockets->send(pack(item, buffer)); })
                    : job.each_received([&](T& item) { unpack(sockets->receive(), item); });
            rest_until_all_are_done();
          }};
}

// Its messages are used where they lie, on both sides, so they all have the same stamp.
Contender with_zeromq(const Job<Array>& job) {
  return {"zeromq", [job, sockets = std::make_shared<ZeroMq>(over_tcp)] {
            Bytes bytes = std::as_bytes(std::span(job.item));
            for (std::uint64_t number = 0; number < job.count; ++number) {
              if (sends()) {
                sockets->send_lasting(bytes);
              } else if (sockets->receive().size() != bytes.size()) {
                throw std::runtime_error("an item was cut short");
              }
            }
            rest_until_all_are_done();
          }};
}

/// What the machine allows: a bare socket, or else one core's copy with no other rank involved.
Contender with_bare_hands(const Job<Array>& job) {
  if (!over_tcp) {
    return {"memcpy", [job] {
              if (!sends()) return;
              Array copy = job.item;
              job.each_sent([&](const Array& item) {
                copy = item;
                benchmark::DoNotOptimize(copy.data());
              });
            }};
  }
  return {"socket", [job, socket = std::make_shared<Socket>()] {
            auto send = [&](const Array& item) { socket->send(std::as_bytes(std::span(item))); };
            auto receive = [&](Array& item) {
              socket->receive(std::as_writable_bytes(std::span(item)));
            };
            sends() ? job.each_sent(send) : job.each_received(receive);
          }};
}

/// The rates differ a thousandfold, so each contender has a count of its own. Times are for one
/// item.
template <class T>
Contender enter(Contender (*with)(const Job<T>&), const T& item, std::uint64_t count,
                bool fresh = false) {
  Contender contender = with({item, count, fresh});
  contender.items = static_cast<double>(count);
  return contender;
}

void add_small_items() {
  add_case("8 bytes", rounds, [](benchmark::State& state) {
    std::uint64_t item = 0;
    std::uint64_t unbatched = over_tcp ? 10'000 : 300'000;
    compare(state, {enter(with_channel, item, 10'000'000), enter(with_pipeline, item, 10'000'000),
                    enter(with_mpi, item, unbatched), enter(with_boost, item, unbatched),
                    enter(with_zeromq, item, 300'000)});
  });
  add_case("100-byte struct", rounds, [](benchmark::State& state) {
    Record item = a_record();
    compare(state, {enter(with_channel, item, 1'000'000), enter(with_pipeline, item, 1'000'000),
                    enter(with_boost, item, over_tcp ? 10'000 : 50'000),
                    enter(with_zeromq, item, 200'000)});
  });
}

void add_large_items(const std::string& name, std::size_t bytes) {
  std::uint64_t count = std::min<std::uint64_t>((over_tcp ? 400'000'000 : 1'800'000'000) / bytes,
                                                over_tcp ? 1'000 : 5'000);
  add_case(name + " vector", rounds, [=](benchmark::State& state) {
    Array item(bytes / sizeof(std::uint64_t), 1);
    Contender in_struct = enter(with_channel, Frame{"a frame", item}, count);
    in_struct.name = "channel_struct";
    Contender boost_struct = enter(with_boost, Frame{"a frame", item}, count / 16);
    boost_struct.name = "boost_struct";
    compare(state, {enter(with_channel, item, count), in_struct, enter(with_mpi, item, count),
                    enter(with_boost, item, count / 4), boost_struct,
                    enter(with_zeromq, item, count / 4), enter(with_bare_hands, item, count)});
  });
  add_case(name + " vector, made afresh", rounds, [=](benchmark::State& state) {
    Array item(bytes / sizeof(std::uint64_t), 1);
    compare(state, {enter(with_channel, item, count, true), enter(with_pipeline, item, count, true),
                    enter(with_mpi, item, count, true), enter(with_bare_hands, item, count, true)});
  });
}

}  // namespace

void add_cases() {
  add_pipelines();
  if (granule::size_of(MPI_COMM_WORLD) != 2) return;
  add_small_items();
  add_large_items("100 kB", 100'000);
  add_large_items("400 kB", 400'000);
  add_large_items("6 MB", 6'000'000);
}

}  // namespace bench
