#pragma once

#include <algorithm>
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

  /// Returns once all ranks have called it.
  void barrier();

  /// Replaces `value` with the root's, unless it is const, and returns that.
  template <class T>
  detail::Shared<T> broadcast(T&& value, int root = 0) {
    detail::Shared<T> shared = std::forward<T>(value);
    spread(Outbound::of(shared), Inbound::into(shared), root);
    return shared;
  }

  /// Combines all ranks' values in rank order, element by element if they are ranges of numbers.
  /// Every rank gets the same bits, on every run with as many ranks.
  template <class T, class Operation>
  detail::Copy<T> all_reduce(T&& value, Operation operation) {
    if constexpr (detail::NumberArray<detail::Copy<T>, Operation>) {
      return reduce_numbers(detail::to_owned(std::forward<T>(value)), operation);
    } else {
      auto join = [&](auto& lower, auto& upper) { detail::combine(lower, upper, operation); };
      return fold(post::Purpose::all_reduce, detail::to_owned(std::forward<T>(value)), join);
    }
  }

  /// Every rank's value, in rank order.
  template <class T>
  std::vector<detail::Copy<T>> all_gather(T&& value) {
    std::vector<detail::Copy<T>> values;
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
    link.overlap([&] {
      std::optional<T> below;
      for (int step = 1; step < size(); step *= 2) {
        link.post(rank() + step < size() ? rank() + step : nobody, value, false);
        if (rank() < step) continue;
        T lower = link.receive<T>(rank() - step);
        below ? prepend(lower, *below) : void(below = lower);
        prepend(std::move(lower), value);
      }
      if (below) detail::combine(initial, *below, operation);
    });
    return initial;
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

  /// Where the value that a fold has just received stands to this rank's.
  enum class Side { lower, upper, whole };

  /// What `all_reduce` stands on. After each value that it reads into `other`, it calls `join`,
  /// which must bring `own` up to date.
  void fold_erased(post::Purpose purpose, const Outbound& own, const Inbound& other,
                   FunctionRef<void(Side)> join);

 private:
  /// An array that is being reduced where it lies.
  struct Numbers {
    std::uint32_t type;
    std::byte* data;
    std::size_t count;
    std::size_t element_size;
    /// Combines `count` elements of `lower` and `upper`. `into` is one of the two.
    FunctionRef<void(void* into, const void* lower, const void* upper, std::size_t count)> combine;
  };
  class Reduction;

  void spread(const Outbound& value, const Inbound& into, int root);
  void reduce_in_place(const Numbers& numbers);

  template <class Array, class Operation>
  Array reduce_numbers(Array array, Operation& operation) {
    using Number = std::ranges::range_value_t<Array>;
    auto combine = [&](void* into, const void* lower, const void* upper, std::size_t count) {
      for (std::size_t index = 0; index < count; ++index) {
        static_cast<Number*>(into)[index] = static_cast<Number>(
            std::invoke(operation, Number(static_cast<const Number*>(lower)[index]),
                        Number(static_cast<const Number*>(upper)[index])));
      }
    };
    reduce_in_place({codec::type_id<Array>(),
                     reinterpret_cast<std::byte*>(std::ranges::data(array)),
                     std::ranges::size(array), sizeof(Number), combine});
    return array;
  }

  // `join(lower, upper)` leaves its result in `lower`.
  template <class T, class Join>
  T fold(post::Purpose purpose, T value, Join join) {
    std::optional<T> other;
    fold_erased(purpose, Outbound::of(value), Inbound::anew(other), [&](Side side) {
      if (side != Side::upper) std::swap(value, *other);
      if (side != Side::whole) join(value, *other);
      other.reset();
    });
    return value;
  }

  void expect_one_for_each(std::size_t count) const;
};

}  // namespace granule
