#pragma once

#include <algorithm>
#include <bit>
#include <granule/core/combine.hpp>
#include <granule/core/messenger.hpp>

namespace granule {
namespace detail {

/// What a broadcast fills: the caller's variable, or else a copy.
template <class T>
using Shared =
    std::conditional_t<std::is_const_v<std::remove_reference_t<T>>, std::remove_cvref_t<T>, T>;

}  // namespace detail

/// Ranks that trade messages, and share errors. Its collectives are built on those messages,
/// because MPI's own cannot be interrupted. All ranks must call them in the same order.
class Group : public Messenger {
 public:
  using Messenger::Messenger;

  /// The ranks `first`, `first + stride` and so on, among them this one. Not collective.
  Group subgroup(int first, int count, int stride = 1) const {
    Group part = *this;
    part.narrow(first, count, stride);
    return part;
  }

  /// The same ranks, for other traffic.
  Group carrying(post::Traffic traffic) const {
    Group other = *this;
    other.switch_lane({lane().depth(), traffic});
    return other;
  }

  void barrier() {
    auto keep = [](bool& /*lower*/, bool& /*upper*/) {};
    fold(post::Purpose::barrier, true, keep);
  }

  /// Replaces `value` with the root's, unless it is const, and returns that.
  template <class T>
  detail::Shared<T> broadcast(T&& value, int root = 0) {
    detail::Shared<T> shared = std::forward<T>(value);
    spread(shared, root);
    return shared;
  }

  /// Combines all ranks' values in rank order, element by element if they are ranges of numbers.
  /// Every rank gets the same bits, on every run with as many ranks.
  template <class T, class Operation>
  codec::Owned<T> all_reduce(T&& value, Operation operation) {
    auto join = [&](auto& lower, auto& upper) { detail::combine(lower, upper, operation); };
    return fold(post::Purpose::all_reduce, detail::to_owned(std::forward<T>(value)), join);
  }

  /// Every rank's value, in rank order.
  template <class T>
  std::vector<codec::Owned<T>> all_gather(T&& value) {
    std::vector<codec::Owned<T>> values;
    values.push_back(detail::to_owned(std::forward<T>(value)));
    return fold(post::Purpose::all_gather, std::move(values), [](auto& lower, auto& upper) {
      std::move(upper.begin(), upper.end(), std::back_inserter(lower));
    });
  }

  /// On rank 0, every rank's value in rank order. Elsewhere, nothing.
  template <class T>
  std::vector<T> gather(T value) {
    Messenger link = for_collective(post::Purpose::gather);
    std::vector<T> values;
    if (rank() != 0) {
      link.send(0, value);
      return values;
    }
    values.reserve(size());
    values.push_back(std::move(value));
    for (int from = 1; from < size(); ++from) values.push_back(link.receive<T>(from));
    return values;
  }

  /// `initial` combined with the values of all lower ranks, as `all_reduce` combines them.
  template <class T, class Operation>
  T exclusive_scan(T value, std::type_identity_t<T> initial, Operation operation) {
    Messenger link = for_collective(post::Purpose::scan);
    auto prepend = [&](T lower, T& upper) {
      detail::combine(lower, upper, operation);
      upper = std::move(lower);
    };
    return link.overlap([&] {
      std::optional<T> below;
      for (int step = 1; step < size(); step *= 2) {
        link.post(rank() + step < size() ? rank() + step : nobody, value, false);
        if (rank() < step) continue;
        T lower = link.receive<T>(rank() - step);
        below ? prepend(lower, *below) : void(below = lower);
        prepend(std::move(lower), value);
      }
      if (below) detail::combine(initial, *below, operation);
      return std::move(initial);
    });
  }

  /// Sends `values[r]` to rank r, and returns what each rank sent to this one.
  template <std::ranges::random_access_range Values>
  auto all_to_all(const Values& values) {
    using Value = codec::Owned<std::ranges::range_value_t<Values>>;
    std::vector<Value> received;
    trade([&](Messenger& link) {
      expect_one_for_each(std::ranges::size(values));
      auto first = std::ranges::begin(values);
      constexpr bool lasting = std::is_lvalue_reference_v<decltype(*first)>;
      for (int step = 1; step < size(); ++step) {
        int to = (rank() + step) % size();
        link.post<std::ranges::range_value_t<Values>>(to, first[to], lasting);
      }
      received.reserve(size());
      received.push_back(
          detail::to_owned<const std::ranges::range_value_t<Values>&>(first[rank()]));
      for (int step = 1; step < size(); ++step) {
        received.push_back(link.receive<Value>((rank() - step + size()) % size()));
      }
    });
    // They came from this rank downwards, and then from the last rank downwards.
    std::reverse(received.begin(), received.begin() + rank() + 1);
    std::reverse(received.begin() + rank() + 1, received.end());
    return received;
  }

  /// A collective of the caller's own making, such as a sparse all-to-all. `body(link)` must `post`
  /// all that it sends before it receives. In return, nothing is copied while it waits.
  template <class Body>
  void trade(Body body) {
    Messenger link = for_collective(post::Purpose::all_to_all);
    link.overlap([&] { body(link); });
  }

 private:
  template <class T>
  void spread(T& value, int root) {
    Messenger link = for_collective(post::Purpose::broadcast);
    link.overlap([&] {
      address_of(root);
      auto place = static_cast<unsigned>((rank() - root + size()) % size());
      // A binomial tree: the lowest set bit of a place leads to its parent.
      auto reach = static_cast<int>(place == 0 ? std::bit_ceil<unsigned>(size()) : place & -place);
      if (place != 0) link.receive_into((rank() - reach + size()) % size(), value);
      for (int step = reach / 2; step > 0; step /= 2) {
        if (static_cast<int>(place) + step < size()) link.post((rank() + step) % size(), value);
      }
    });
  }

  // Recursive doubling. `join(lower, upper)` leaves its result in `lower`. Where the size is not a
  // power of two, the first ranks pair up, and the odd one of each pair stands for both.
  template <class T, class Join>
  T fold(post::Purpose purpose, T value, Join join) {
    Messenger link = for_collective(purpose);
    int places = static_cast<int>(std::bit_floor<unsigned>(size()));
    int pairs = size() - places;
    bool paired = rank() < 2 * pairs;
    auto take_in = [&](int from, T other) {
      if (from < rank()) std::swap(value, other);
      join(value, other);
    };
    link.overlap([&] {
      if (paired && rank() % 2 == 0) {
        link.send(rank() + 1, value);
        return link.receive_into(rank() + 1, value);
      }
      if (paired) take_in(rank() - 1, link.receive<T>(rank() - 1));
      int place = paired ? rank() / 2 : rank() - pairs;
      for (int bit = 1; bit < places; bit *= 2) {
        int other = place ^ bit;
        int partner = other < pairs ? 2 * other + 1 : other + pairs;
        take_in(partner, link.exchange(partner, value));
      }
      if (paired) link.send(rank() - 1, value);
    });
    return value;
  }

  void expect_one_for_each(std::size_t count) const;
};

}  // namespace granule
