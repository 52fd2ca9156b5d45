#include "profile/reporting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <granule/profile/summary.hpp>
#include <thread>

#include "common/program.hpp"
#include "common/small_file.hpp"
#include "profile/launcher.hpp"

namespace app::profile {
namespace {

using granule::files::in_quotes;
using granule::profile::State;

void say_unmeasured(const Request& request, std::string_view why, std::string_view remedy) {
  if (!is_first_of_its_command_line()) return;
  std::string line = fmt::format("granule profile: cannot measure {}: {}. {}.\n",
                                 in_quotes(request.program), why, remedy);
  std::fputs(line.c_str(), stderr);
}

/// Such as "Open MPI v4.1.4", of all that MPI_Get_library_version says.
std::string name_of_mpi(std::string_view version) {
  std::string name = gist_of(version.substr(0, version.find_first_of(",\n")));
  auto both_spaces = [](char left, char right) { return left == ' ' && right == ' '; };
  name.erase(std::ranges::unique(name, both_spaces).begin(), name.end());
  return name.empty() ? "unnamed" : name;
}

// To ask the library, every command of this program would have to load it.
#if defined(OPEN_MPI)
constexpr const char* own_mpi = "Open MPI";
#elif defined(MPICH_VERSION)
constexpr const char* own_mpi = "MPICH " MPICH_VERSION;
#else
constexpr const char* own_mpi = "unnamed";
#endif

void explain_unmeasured(const Request& request, const Ledger& ledger) {
  if (ledger.tally.state == State::other_mpi) {
    say_unmeasured(request,
                   fmt::format("it uses another MPI ({}) than this granule was built with ({})",
                               name_of_mpi(ledger.other_mpi.data()), own_mpi),
                   "Build Granule with the program's MPI");
  } else if (!request.is_static) {
    say_unmeasured(request, "no call of MPI_Init was seen",
                   "It never started MPI, or has MPI linked in statically");
  }
}

/// Without their ledgers, the other watchers on this machine do not say it again.
void explain_missing_ranks(const JobFolder& folder, const Ledger& ledger) {
  const std::string line = fmt::format(
      "granule profile: stopping the job, since not all of its {} ranks began measuring within {} "
      "s. On several machines, start every rank under granule profile. If they are only slow to "
      "start, raise --start-timeout.\n",
      ledger.tally.ranks, ledger.start_timeout.count());
  std::fputs(line.c_str(), stderr);
  for (const auto& path : folder.ledgers()) std::filesystem::remove(path);
}

bool is_measured(const Tally& tally) { return tally.state >= State::running; }

bool may_record_more(const Tally& tally) {
  return tally.state == State::before_mpi || tally.state == State::running;
}

/// As they stand now.
std::vector<Tally> tallies_in(const JobFolder& folder) {
  std::vector<Tally> tallies;
  for (const auto& path : folder.ledgers()) {
    std::optional<Ledger> ledger = read_ledger(path);
    if (!ledger) continue;
    if (ledger->tally.state == State::running) ledger->tally.stop_at(ledger->clock);
    tallies.push_back(ledger->tally);
  }
  return tallies;
}

/// In a program that only lacks MPI_Finalize, the other ranks are about to end as well.
void give_others_a_moment(const JobFolder& folder) {
  using namespace std::chrono_literals;
  auto is_working = [](const Tally& tally) {
    return may_record_more(tally) && !tally.timeline.is_inside_mpi();
  };
  const auto limit = std::chrono::steady_clock::now() + 1s;
  while (std::ranges::any_of(tallies_in(folder), is_working) &&
         std::chrono::steady_clock::now() < limit) {
    std::this_thread::sleep_for(10ms);
  }
}

/// After a crash the launcher kills the other ranks, and one of their watchers may get here first.
/// Those ranks were most likely waiting in MPI, for one that has ended outside it.
Tally first_to_end(const JobFolder& folder, const Tally& own) {
  if (own.state != State::running || !own.timeline.is_inside_mpi()) return own;
  for (const auto& path : folder.ledgers()) {
    const std::optional<Ledger> other = read_ledger(path);
    if (other && other->tally.state == State::running && !other->tally.timeline.is_inside_mpi() &&
        program_has_ended(path)) {
      return other->tally;
    }
  }
  return own;
}

std::string how_it_ended(const Tally& tally) {
  switch (tally.state) {
    case State::aborted:
      return fmt::format("Rank {} called MPI_Abort with code {}.", tally.rank, tally.code);
    case State::exited:
      return fmt::format("Rank {} exited with status {}, without calling MPI_Finalize.", tally.rank,
                         tally.code);
    case State::running:
      return fmt::format("Rank {} crashed or was killed before it called MPI_Finalize.",
                         tally.rank);
    default:
      return "";
  }
}

void deliver(const Request& request, std::vector<Tally> tallies, std::string cut_short) {
  std::erase_if(tallies, std::not_fn(is_measured));
  if (tallies.empty()) return;
  std::ranges::sort(tallies, {}, &Tally::rank);
  const Tally& first = tallies.front();
  if (std::ssize(tallies) < first.ranks) {
    cut_short += fmt::format("{}It covers {} of the job's {} ranks.", cut_short.empty() ? "" : " ",
                             tallies.size(), first.ranks);
  }
  granule::Report report = granule::profile::summarize(tallies, request.dedicated_host);
  report.profile->program = request.program;
  report.profile->cut_short = std::move(cut_short);

  if (request.report.path().empty()) {
    std::fputs(fmt::format("{}\n", report).c_str(), stderr);
  } else if (first.rank == 0 || job_is_on_one_machine()) {
    request.report.deliver(to_string(report), to_json(report));
  } else {
    save_file(fmt::format("{}.rank-{}", request.report.path(), first.rank), to_json(report) + '\n');
  }
}

}  // namespace

void explain_static(const Request& request) {
  say_unmeasured(request, "it is statically linked", "Link it to MPI's shared library");
}

void report_if_due(const Request& request, const JobFolder& folder,
                   const std::filesystem::path& ledger_path) {
  const std::optional<Ledger> ledger = read_ledger(ledger_path);
  if (ledger && ledger->is_gathered) return deliver(request, read_gathered(ledger_path), "");
  if (ledger && ledger->tally.state == State::exited && ledger->tally.code == 0) {
    give_others_a_moment(folder);
  }

  // A ledger that is being reported is removed. Its rank must not end the job before that is done.
  const File turn = folder.take_turn();
  if (!ledger || !std::filesystem::exists(ledger_path)) return;
  const Tally& own = ledger->tally;
  if (own.state == State::ranks_missing) return explain_missing_ranks(folder, *ledger);
  if (!is_measured(own)) {
    explain_unmeasured(request, *ledger);
    std::filesystem::remove(ledger_path);
  }
  std::vector<Tally> tallies = tallies_in(folder);
  std::string ending = how_it_ended(first_to_end(folder, own));
  if (ending.empty() && std::ranges::any_of(tallies, may_record_more)) return;
  for (const auto& path : folder.ledgers()) {
    if (auto other = read_ledger(path); other && is_measured(other->tally)) {
      std::filesystem::remove(path);
    }
  }
  deliver(request, std::move(tallies), std::move(ending));
}

}  // namespace app::profile
