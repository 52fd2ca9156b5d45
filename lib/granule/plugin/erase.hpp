#pragma once

// Erases the types of a stage that stands alone, with no stage before it to say what it reads.

#include <boost/callable_traits/args.hpp>
#include <granule/plugin/definition.hpp>
#include <granule/stream/pipeline.hpp>

namespace granule::plugin::detail {

using stream::Step;
using stream::detail::Callee;
using stream::engine::Kind;

template <class Function>
using Unwrapped = std::remove_cvref_t<std::unwrap_reference_t<Callee<Function>>>;

/// A tuple of the types that a stage's function takes.
template <class Function>
struct Signature {
  static_assert(
      requires { typename boost::callable_traits::args_t<Unwrapped<Function>>; },
      "An exported stage must name the type of its items: replace `auto` in its arguments.");
  using Arguments = boost::callable_traits::args_t<Unwrapped<Function>>;
};

template <class State, class Function>
struct Signature<stream::Folding<State, Function>> : Signature<Function> {};

/// A stage's function on one rank, whose exceptions get the stage's name.
template <class Function, class Arguments = typename Signature<Function>::Arguments>
class Blamed;

template <class Function, class... Arguments>
class Blamed<Function, std::tuple<Arguments...>> {
 public:
  Blamed(Function& function, const Blame& blame)
      : function_(stream::detail::instance_of(function)), blame_(blame) {}

  auto operator()(Arguments... arguments) {
    return blame_.on([&] { return std::invoke(function_, std::forward<Arguments>(arguments)...); });
  }

 private:
  stream::detail::Instance<Function> function_;
  const Blame& blame_;
};

template <class Function>
auto blamed(Function function, const Blame& blame) {
  return per_rank([function = std::move(function), blame]() mutable {
    return blame.on([&] { return Blamed<Function>(function, blame); });
  });
}

template <class State, class Function>
auto blamed(stream::Folding<State, Function> scan, const Blame& blame) {
  auto function = blamed(std::move(scan.function), blame);
  return stream::Folding<State, decltype(function)>{std::move(scan.initial), std::move(function)};
}

template <class Function>
auto read_by() {
  if constexpr (std::is_void_v<stream::detail::ReadBy<Function>>) {
    using Arguments = typename Signature<Function>::Arguments;
    using Last = std::tuple_element_t<std::tuple_size_v<Arguments> - 1, Arguments>;
    return std::type_identity<codec::Owned<Last>>{};
  } else {
    return std::type_identity<stream::detail::ReadBy<Function>>{};
  }
}

/// The type of the items that a stage's function reads.
template <class Function>
using Read = typename decltype(read_by<Function>())::type;

/// A `Flow` or a `Pipeline` that starts with `step`. Joining makes the library's usual checks.
template <Kind kind, class Function>
auto joined(Step<kind, Function> step) {
  if constexpr (kind == Kind::source) {
    return std::move(step) | stream::filter([](const auto& /*item*/) { return true; });
  } else {
    return stream::Flow<Read<Function>>{} | std::move(step);
  }
}

template <Kind kind, class Function>
stream::engine::Stage erase(Step<kind, Function> step, const Blame& blame) {
  auto function = blamed(std::move(step.function), blame);
  auto whole = joined(Step<kind, decltype(function)>{{}, std::move(function)});
  if constexpr (kind == Kind::sink) {
    return whole.stages().front();
  } else {
    return whole.stages.front();
  }
}

/// The type's name, without what differs between compilers.
std::string portable_name(std::uint32_t type_id);

template <class T>
Items items_of(std::type_identity<stream::Flow<T>> /*flow*/) {
  return {portable_name(codec::type_id<T>()), sizeof(T), &stream::engine::item_type<T>};
}

/// Fills in all that the type of a step tells.
template <Kind kind, class Function>
void describe(std::type_identity<Step<kind, Function>> /*step*/, Definition& into) {
  static_assert(kind != Kind::sink || !codec::detail::is_a<Function, stream::Folding>,
                "Nobody would get the value of an exported fold: write it from a sink.");
  using Joined = decltype(joined(std::declval<Step<kind, Function>>()));
  into.kind = kind;
  if constexpr (kind != Kind::source) {
    into.input = items_of(std::type_identity<stream::Flow<Read<Function>>>{});
  }
  if constexpr (kind != Kind::sink) into.output = items_of(std::type_identity<Joined>{});
}

}  // namespace granule::plugin::detail
