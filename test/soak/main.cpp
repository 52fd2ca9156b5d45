// Usage: soak FOLDER FIRST LAST kill|spare
//
// Makes the runs with the seeds from FIRST to LAST. The script `run` starts it, and reads the log
// that it keeps in FOLDER. One run in 60 kills a rank. With `spare` it resumes from what that left.

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <granule/files/file.hpp>

#include "soak/trial.hpp"

namespace soak {
namespace {

namespace fs = std::filesystem;

constexpr int runs_in_job = 60;
constexpr unsigned patience = 120;

struct Subject {
  const char* name;
  void (*attempt)(Trial&);
};

constexpr std::array<Subject, 8> subjects{{{"run", try_kernel},
                                           {"map", try_map},
                                           {"map", try_map},
                                           {"sort", try_sort},
                                           {"text", try_text},
                                           {"pipeline", try_pipeline},
                                           {"pipeline", try_pipeline},
                                           {"pipeline", try_pipeline}}};

/// The world, or a new communicator: its ranks reversed, and perhaps cut into two that run at once.
class Communicator {
 public:
  Communicator(Dice& dice, bool may_cut) {
    const int rank = granule::rank_in(MPI_COMM_WORLD);
    const int cut = dice.one_in(2) && may_cut ? dice.below(granule::size_of(MPI_COMM_WORLD)) : 0;
    part = rank < cut ? 1 : 0;
    if (cut > 0 || dice.one_in(8)) MPI_Comm_split(MPI_COMM_WORLD, part, -rank, &comm);
  }
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;
  ~Communicator() {
    if (comm != MPI_COMM_WORLD) MPI_Comm_free(&comm);
  }

  MPI_Comm comm = MPI_COMM_WORLD;
  int part;
};

struct Ending {
  bool was_struck = false;
  bool threw = false;
  /// The rank that a `RemoteError` named.
  int blamed = -1;
};

/// Checks the error rule, and returns whether the fault struck. It also shows that the communicator
/// is still usable.
bool compare_endings(const Trial& trial, Ending own) {
  auto all = granule::collectively(trial.comm,
                                   [&](granule::Group& group) { return group.all_gather(own); });
  bool has_struck = std::ranges::any_of(all, &Ending::was_struck);
  require(own.threw == (has_struck && trial.fault == Fault::exception),
          "the call throws on every rank if any throws, and otherwise on none");
  require(own.blamed < 0 || all.at(own.blamed).was_struck, "the error names a rank that threw");
  return has_struck;
}

class Job {
 public:
  Job(const std::string& folder, bool may_kill)
      : files_(folder + "/files/"),
        log_(granule::files::File::open(folder + "/log", O_WRONLY | O_CREAT | O_APPEND)),
        may_kill_(may_kill) {
    note_shared_files();
  }

  void run(int seed) const {
    Dice dice(seed);
    const Subject& subject = subjects.at(dice.below(subjects.size()));
    Fault fault = dice.one_in(2) ? Fault::exception : Fault::none;
    if (dice.one_in(4) && subject.attempt == try_pipeline) fault = Fault::stop;
    if ((seed + 1) % runs_in_job == 0) fault = Fault::kill;
    note(fmt::format("began {} {}", seed, subject.name));
    ::alarm(patience);

    const Communicator ranks(dice, fault != Fault::kill);
    const std::string path = fmt::format("{}{}.{}.", files_, seed, ranks.part);
    // A kill that misses, since its rank had too little to do, is aimed again.
    for (int aim = 0; !attempt(subject, ranks.comm, dice, fault, path, aim);) ++aim;
    require_no_open_files();
  }

 private:
  bool attempt(const Subject& subject, MPI_Comm comm, Dice dice, Fault fault,
               const std::string& path, int aim) const {
    const std::uint64_t luck = dice.bits();
    Trial trial{comm, granule::rank_in(comm), granule::size_of(comm), dice, fault, path};
    Dice own(luck + std::uint64_t{1000} * aim + trial.rank);
    bool is_victim = Dice(luck - aim).below(trial.ranks) == trial.rank || own.one_in(6);
    bool is_last_aim = fault != Fault::kill || !may_kill_ || aim == 30;

    Ending ending;
    {
      Hazard hazard(is_victim && (fault != Fault::kill || may_kill_) ? fault : Fault::none, own);
      hazard.stop = [&] { trial.control.stop(); };
      hazard.last_words = [&] {
        note_shared_files(), note(fmt::format("killed {}", subject.name));
      };
      try {
        subject.attempt(trial);
      } catch (const std::exception& error) {
        require(Injected::caused(error), fmt::format("nothing throws '{}'", error.what()));
        const auto* remote = dynamic_cast<const granule::RemoteError*>(&error);
        ending = {.threw = true, .blamed = remote != nullptr ? remote->rank() : trial.rank};
      }
      ending.was_struck = hazard.has_struck;
    }
    bool has_struck = compare_endings(trial, ending);
    if (is_last_aim && may_kill_ && granule::rank_in(MPI_COMM_WORLD) == 0) {
      const char* outcome = fault == Fault::stop ? "stopped" : "threw";
      note(
          fmt::format("ended {} {} {}", has_struck ? outcome : "whole", subject.name, trial.moves));
    }
    return is_last_aim;
  }

  void note(const std::string& line) const { log_.write(line + "\n"); }

  /// These must go with the job. Other jobs have files there too.
  void note_shared_files() const {
    std::ifstream maps("/proc/self/maps");
    for (std::string word; maps >> word;) {
      if (word.starts_with("/dev/shm/")) note("shared " + word);
    }
  }

  void require_no_open_files() const {
    const std::string temporary = granule::files::temporary_folder() + "/#";
    for (const auto& entry : fs::directory_iterator("/proc/self/fd")) {
      std::error_code closed;
      std::string name = fs::read_symlink(entry, closed);
      require(!name.starts_with(files_) && !name.starts_with(temporary) &&
                  !name.starts_with("/memfd:granule"),
              name + " has been closed");
    }
  }

  std::string files_;
  granule::files::File log_;
  bool may_kill_;
};

}  // namespace

void require(bool condition, std::string_view claim) {
  if (condition) return;
  fmt::print(stderr, "soak: on rank {} it is false that {}\n", granule::rank_in(MPI_COMM_WORLD),
             claim);
  std::_Exit(1);
}

}  // namespace soak

int main(int argc, char** argv) {
  if (argc != 5) return 2;
  const char* level = std::getenv("GRANULE_TEST_THREAD_LEVEL");
  int provided = 0;
  if (level != nullptr) MPI_Init_thread(&argc, &argv, std::stoi(level), &provided);
  const granule::Environment mpi(argc, argv);
  const soak::Job job(argv[1], argv[4] == std::string_view("kill"));
  for (int seed = std::stoi(argv[2]); seed <= std::stoi(argv[3]); ++seed) job.run(seed);
  if (level != nullptr) MPI_Finalize();
}
