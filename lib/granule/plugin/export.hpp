#pragma once

#include <granule/plugin/erase.hpp>

/// Exports the one stage of a shared object: `GRANULE_EXPORT_STAGE(what, "description", may_end);`.
///
/// `what` is a stage, or a function that returns one and is called only on the ranks that run it.
/// That function may take a struct of options, which has a `declare(plugin::Parameters&)`. The
/// description, and `plugin::may_end` after it, may be left out.
#define GRANULE_EXPORT_STAGE(...)                                                        \
  extern "C" [[gnu::visibility("default")]] const granule::plugin::Entry granule_stage { \
    GRANULE_PLUGIN_VERSION, [] { return granule::plugin::detail::define(__VA_ARGS__); }  \
  }

namespace granule::plugin {

/// Whether a stage may come last in a pipeline.
enum class Ending : bool { needs_sink, may_end };

/// Lets a stage that is no sink come last in a pipeline, where its output is dropped.
inline constexpr Ending may_end = Ending::may_end;

namespace detail {

struct NoOptions {
  void declare(Parameters& /*parameters*/) {}
};

template <class Factory>
Definition define(Factory factory, std::string description = {}, Ending ending = {}) {
  if constexpr (std::is_invocable_v<Factory&>) {
    return define([make = std::move(factory)](NoOptions& /*none*/) mutable { return make(); },
                  std::move(description), ending);
  } else {
    using Arguments = boost::callable_traits::args_t<Factory>;
    using Argument = std::tuple_element_t<0, Arguments>;
    using Options = std::remove_cvref_t<Argument>;
    static_assert(
        requires(Options options, Parameters parameters) { options.declare(parameters); },
        "The options of a stage need a member `void declare(plugin::Parameters&)`.");

    Definition definition{.description = std::move(description), .may_end = ending == may_end};
    describe(std::type_identity<std::invoke_result_t<Factory&, Argument>>{}, definition);
    auto options = std::make_shared<Options>();
    options->declare(definition.parameters);
    definition.build = [make = std::make_shared<Factory>(std::move(factory)),
                        options](const Blame& blame) {
      return erase((*make)(std::forward<Argument>(*options)), blame);
    };
    return definition;
  }
}

template <Kind kind, class Function>
Definition define(Step<kind, Function> step, std::string description = {}, Ending ending = {}) {
  return define([kept = std::move(step)]() mutable { return std::move(kept); },
                std::move(description), ending);
}

}  // namespace detail
}  // namespace granule::plugin
