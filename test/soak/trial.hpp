#pragma once

#include <granule/core.hpp>
#include <granule/stream/control.hpp>
#include <string>
#include <vector>

#include "soak/hazard.hpp"

namespace soak {

/// One run, as all of its ranks see it.
struct Trial {
  MPI_Comm comm;
  int rank;
  int ranks;
  /// They fall alike on every rank, so all ranks must throw them alike.
  Dice dice;
  /// What may strike some rank.
  Fault fault;
  /// How the names of this run's files begin.
  std::string path;
  /// What a stop goes to.
  granule::stream::Control control;
  std::size_t moves = 0;

  bool is_host() const { return rank == 0; }
  bool dedicates_host() { return dice.one_in(4) && ranks > 1; }
};

/// Each makes one call of Granule, and compares what it gives with a serial answer.
void try_kernel(Trial& trial);
void try_map(Trial& trial);
void try_sort(Trial& trial);
void try_text(Trial& trial);
void try_pipeline(Trial& trial);

/// Ends the job unless `condition` holds. An exception might be taken for an injected one.
void require(bool condition, std::string_view claim);

/// A value that has to be encoded, which may delay or fail.
struct Item {
  std::uint64_t key = 0;
  std::string load;

  /// Most loads are small, and a few have up to `most` bytes.
  static Item from(std::uint64_t key, int most) {
    Dice dice(key);
    return {key, std::string(dice.size_up_to(dice.one_in(4) ? most : 40), static_cast<char>(key))};
  }

  bool operator==(const Item&) const = default;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & key;
    pass();
    archive & load;
  }
};

/// How many items there are, and their largest load: many small ones or a few large ones.
struct Bulk {
  explicit Bulk(Dice& dice)
      : load(dice.one_in(3) ? 1 << (16 + dice.below(6)) : 100),
        count(dice.size_up_to(load > 100 ? 60 : 2000)) {}

  std::vector<Item> items(Dice& dice) const {
    std::vector<Item> made(count);
    for (Item& item : made) item = Item::from(dice.bits(), load);
    return made;
  }

  int load;
  int count;
};

}  // namespace soak
