#pragma once

#include <algorithm>

#include "figures/losses.hpp"

namespace app {

/// Says what limits a run and what to try, above a bar of where its time went.
template <class Kind>
Html diagnosis(const Kind& report, const std::string& more = "") {
  constexpr double negligible = 0.02;
  LossShare largest = std::ranges::max(losses_of(report), {}, &LossShare::share);
  Html finding = element("b", "Little time is lost.") +
                 Html(" Only more ranks, or faster work, would make this run shorter.");
  if (largest.share >= negligible) {
    finding = element("b", fmt::format("The largest loss is {}: {} of the ranks' time.",
                                       largest.segment.name,
                                       granule::measure::format_percent(largest.share))) +
              Html(fmt::format(" {}", largest.advice));
  }
  return element("p", finding + Html(more), {{"class", "finding"}}) +
         element("h3", "Where the time went") + loss_bars<Kind>({{"", report}});
}

}  // namespace app
