#include "rank/wiring.hpp"

namespace app::rank {

void wire_every_pair(granule::Group& ranks) {
  // The lower of two speaks first. If both dialled, MPI would drop one connection later.
  constexpr char greeting = 0;
  for (int higher = ranks.rank() + 1; higher < ranks.size(); ++higher) ranks.send(higher, greeting);
  for (int other = 0; other < ranks.size(); ++other) {
    if (other != ranks.rank()) ranks.receive<char>(other);
    if (other < ranks.rank()) ranks.send(other, greeting);
  }
}

}  // namespace app::rank
