#pragma once

#include <granule/core/platform.hpp>

namespace bench {

/// Sleeps so that its naps last as long as is asked on average, although each oversleeps a little.
class Sleeper {
 public:
  void nap(double seconds) {
    double wanted = seconds - overslept_;
    double start = granule::platform::now();
    if (wanted > 0) granule::platform::sleep_for(wanted);
    overslept_ = granule::platform::now() - start - wanted;
  }

 private:
  double overslept_ = 0;
};

}  // namespace bench
