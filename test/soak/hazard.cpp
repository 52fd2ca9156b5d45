#include "soak/hazard.hpp"

#include <csignal>
#include <granule/core/platform.hpp>

namespace soak {
namespace {

std::atomic<Hazard*> current = nullptr;

}  // namespace

Hazard::Hazard(Fault planned, Dice dice)
    : fault(planned),
      moment(dice.size_up_to(300)),
      calls_between_delays(1 + dice.size_up_to(100)),
      delays_left(dice.below(4)),
      delay(dice.size_up_to(4000) * 1e-6) {
  // Long enough for deputies to step in, and for the search for deadlocks to begin.
  if (dice.one_in(60)) {
    delay = 0.06 + dice.below(200) * 1e-3;
    delays_left = 1;
  }
  current = this;
}

Hazard::~Hazard() { current = nullptr; }

void pass() {
  Hazard* hazard = current;
  if (hazard == nullptr) return;
  int call = hazard->calls++;
  if ((call + 1) % hazard->calls_between_delays == 0 && hazard->delays_left-- > 0) {
    granule::platform::sleep_for(hazard->delay);
  }
  if (call != hazard->moment || hazard->fault == Fault::none) return;
  hazard->has_struck = true;
  if (hazard->fault == Fault::exception) throw Injected();
  if (hazard->fault == Fault::stop) return hazard->stop();
  hazard->last_words();
  std::raise(SIGKILL);
}

}  // namespace soak
