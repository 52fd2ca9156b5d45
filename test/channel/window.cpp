#include <granule/channel/contest.hpp>
#include <granule/channel/ring.hpp>
#include <granule/channel/window.hpp>
#include <random>

#include "support/catch.hpp"

namespace {

using granule::channel::Role;
using granule::channel::Window;

struct Link {
  double round_trip;
  double service;
  std::size_t bytes;
};

struct Pace {
  /// The share of its time that the reader works, once it has settled.
  double use;
  std::size_t most_unread;
};

// A writer that takes no time sends single items to a reader that takes a fixed time for each.
Pace simulate(Window window, Link link) {
  constexpr int items = 4'000;
  struct Read {
    double arrived;
    double done;
  };
  std::vector<Read> reads;
  std::size_t repaid = 0;
  Pace pace{};
  for (double now = 0; reads.size() < items;) {
    if (window.has_room()) {
      window.note_sent(now, 1, link.bytes);
      double arrived = now + link.round_trip / 2;
      reads.push_back(
          {arrived, std::max(arrived, reads.empty() ? 0 : reads.back().done) + link.service});
      pace.most_unread = std::max(pace.most_unread, window.parcels());
    } else {
      const Read& read = reads.at(repaid++);
      now = read.done + link.round_trip / 2;
      window.note_credit(now, {1, link.service, read.done - read.arrived});
    }
  }
  pace.use = link.service * items / 2 / (reads.back().done - reads[items / 2 - 1].done);
  return pace;
}

}  // namespace

TEST_CASE("the window grows to cover the round trip, and not much further") {
  Role role = GENERATE(Role::standalone, Role::to_stage, Role::to_worker);
  double round_trip = GENERATE(1e-5, 0.1, 1.0);
  double service = GENERATE(0.005, 0.1);
  Pace pace = simulate(Window(role), {round_trip, service, 50'000});
  REQUIRE(pace.use > 0.999);
  REQUIRE(static_cast<double>(pace.most_unread) <= 2 * round_trip / service + 8);
}

TEST_CASE("a slow reader on a short link gets two buffers") {
  REQUIRE(simulate(Window(), {1e-5, 0.01, 6'000'000}).most_unread == 2);
}

TEST_CASE("a fixed number of buffers cannot hide a long link") {
  Pace pace = simulate(Window(Role::standalone, {.buffers = 2}), {0.04, 0.005, 50'000});
  REQUIRE(pace.most_unread == 2);
  REQUIRE(pace.use == Approx(2 * 0.005 / 0.045).epsilon(0.01));
}

TEST_CASE("the memory limit holds, but for two buffers") {
  Link link{1, 0.001, 1'000'000};
  REQUIRE(simulate(Window(Role::to_stage, {.memory_limit = 10'000'000}), link).most_unread == 10);
  REQUIRE(simulate(Window(Role::to_stage, {.memory_limit = 1}), link).most_unread == 2);
}

TEST_CASE("claims on a ring never overlap") {
  constexpr std::size_t size = 1'000;
  granule::channel::RingSpace space(size);
  std::deque<std::array<std::size_t, 3>> held;
  std::mt19937 random(3);
  for (std::size_t parcel = 0; parcel < 5'000; ++parcel) {
    std::size_t wanted = 1 + random() % 400;
    auto begin = space.claim(parcel, wanted);
    REQUIRE((begin || !held.empty()));
    if (begin) {
      REQUIRE(*begin + wanted <= size);
      for (auto [number, from, to] : held) REQUIRE((*begin >= to || *begin + wanted <= from));
      held.push_back({parcel, *begin, *begin + wanted});
    }
    for (; !held.empty() && random() % 2 == 0; held.pop_front())
      space.free_before(held.front()[0] + 1);
  }
}

TEST_CASE("a contest keeps to the quicker way, and notices when that changes") {
  granule::channel::Contest contest;
  for (int quicker : {1, 0, 1}) {
    int right = 0;
    for (int item = 0; item < 2'000; ++item) {
      right += contest.way() == quicker ? 1 : 0;
      contest.note(contest.way() == quicker ? 1 : 2);
    }
    REQUIRE(right > 1'700);
  }
}
