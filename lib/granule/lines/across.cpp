#include <fcntl.h>

#include <granule/lines/across.hpp>
#include <granule/lines/algorithms.hpp>
#include <granule/lines/shared_file.hpp>
#include <granule/lines/shares.hpp>
#include <granule/model/phases.hpp>

namespace granule::lines {
namespace {

/// Collective.
void expect_same_options(Group& group, const Ordering& ordering, const Spread& spread) {
  const auto& [keys, modifiers, separator, stable, unique, delimiter] = ordering;
  const std::tuple own(keys, modifiers, separator, stable, unique, delimiter, spread);
  if (group.broadcast(own) != own) throw Error("the ranks were given different options to sort by");
}

/// One rank's steps in a sort.
class SortPhases final : public Phases {
 public:
  SortPhases(const Job& job, const Output& output, const Spread& spread)
      : job_(&job), output_(&output), spread_(spread) {}

  Placement distribute(Crew& crew) override {
    if (output_->file == nullptr) throw Error("rank 0 must give the sort an output file");
    start_engine(crew);
    SharedFile draft = output_->is_draft ? SharedFile(*output_->file, output_->path) : SharedFile();
    crew.broadcast(draft);
    using enum OutputPart::Access;
    part_.emplace(*engine_, *output_->file, output_->is_draft ? anywhere : in_order);
    output_->file->widen_pipe();
    share_ =
        distribute_shares(crew, crew.host_works(), read_inputs(job_->inputs, *engine_), *engine_);
    return {};
  }

  Placement receive(Crew& crew) override {
    start_engine(crew);
    SharedFile draft;
    crew.broadcast(draft);
    // Nobody writes before every rank has answered the host, so the draft is still as described.
    draft_ = draft.open(O_WRONLY, spread_.shared_files);
    part_.emplace(*engine_, draft_, OutputPart::Access::whole_pages);
    share_ = receive_share(crew, spread_.shared_files, *engine_);
    return {};
  }

  void compute(Agent& agent) override {
    auto* sort = spread_.algorithm == Algorithm::sample ? sample_sort : odd_even_sort;
    sort(agent, std::move(share_), *engine_, *part_);
  }

  void reply(Crew& crew) override { part_->reply(crew); }
  void gather(Crew& crew) override { part_->gather(crew); }

 private:
  /// Collective, because the ranks of a machine share its memory and cores.
  void start_engine(Crew& crew) {
    expect_same_options(crew, job_->ordering, spread_);
    std::size_t machine = std::hash<std::string>{}(machine_name());
    engine_.emplace(*job_, std::ranges::count(crew.all_gather(machine), machine));
  }

  const Job* job_;
  const Output* output_;
  Spread spread_;
  std::optional<Engine> engine_;
  HeldText share_;
  files::File draft_;
  std::optional<OutputPart> part_;
};

}  // namespace

Report sort_across(MPI_Comm comm, const Job& job, const Output& output, const Spread& spread) {
  SortPhases phases(job, output, spread);
  return run_phases(comm, phases, {.dedicated_host = spread.dedicated_host});
}

}  // namespace granule::lines
