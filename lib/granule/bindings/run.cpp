#include <fmt/format.h>

#include <granule/bindings/agent.hpp>
#include <granule/bindings/arrays.hpp>
#include <granule/bindings/report.hpp>
#include <granule/core/post/mailbox.hpp>
#include <granule/model/blocks.hpp>
#include <granule/model/phases.hpp>

namespace granule::bindings {
namespace {

// Blocks travel straight from the host's items, and into its results.
class ArrayPhases final : public Phases {
 public:
  ArrayPhases(const Arrays& arrays, granule_kernel kernel, void* context, std::int64_t unit)
      : all_(arrays), own_(arrays), kernel_(kernel), context_(context), unit_(unit) {}

  Placement distribute(Crew& crew) override {
    blocks_.emplace(all_.count, crew.agents(), unit_, false);
    own_.count = crew.host_works() ? blocks_->size(0) : 0;
    crew.overlap([&] {
      for (int rank = 1; rank < crew.size(); ++rank) {
        int agent = crew.agent_on(rank);
        crew.post(rank, Heading{blocks_->placement(agent), blocks_->size(agent), all_.item_size,
                                all_.result_size});
        crew.post(rank, block_of(agent, all_.items, all_.item_size));
      }
      // As on other ranks, writing a result must leave the block as it is.
      if (all_.overlap()) std::copy_n(all_.items, own_.count * own_.item_size, allocate_items());
    });
    return blocks_->placement(0);
  }

  Placement receive(Crew& crew) override {
    auto heading = crew.receive<Heading>(0);
    if (heading.item_size != own_.item_size || heading.result_size != own_.result_size) {
      throw Error(fmt::format(
          "items and results have {} and {} bytes on rank 0, but {} and {} on rank {}",
          heading.item_size, heading.result_size, own_.item_size, own_.result_size, crew.rank()));
    }
    own_.count = heading.count;
    crew.receive_into(0, std::span(allocate_items(), own_.count * own_.item_size));
    results_ = allocate_bytes(own_.count * own_.result_size);
    own_.results = results_.get();
    return heading.placement;
  }

  void compute(Agent& agent) override {
    granule_agent handle{agent};
    int code = kernel_(&handle, own_.items, own_.count, own_.results, context_);
    // A kernel that passes on the code of one of its calls has not failed by itself.
    if (const auto& failure = agent.group().mailbox().failure()) std::rethrow_exception(failure);
    if (code != 0) throw_callback_failure(code);
  }

  void reply(Crew& crew) override {
    crew.send(0, std::span(own_.results, own_.count * own_.result_size));
  }

  void gather(Crew& crew) override {
    for (int rank = 1; rank < crew.size(); ++rank) {
      crew.receive_into(rank, block_of(crew.agent_on(rank), all_.results, all_.result_size));
    }
  }

 private:
  struct Heading {
    Placement placement;
    std::size_t count;
    std::size_t item_size;
    std::size_t result_size;
  };

  template <class Byte>
  std::span<Byte> block_of(int agent, Byte* array, std::size_t size) const {
    return {array + blocks_->start(agent) * size, blocks_->size(agent) * size};
  }

  std::byte* allocate_items() {
    items_ = allocate_bytes(own_.count * own_.item_size);
    own_.items = items_.get();
    return items_.get();
  }

  Arrays all_;
  Arrays own_;
  granule_kernel kernel_;
  void* context_;
  std::int64_t unit_;
  std::optional<detail::Blocks> blocks_;
  std::unique_ptr<std::byte[]> items_;
  std::unique_ptr<std::byte[]> results_;
};

}  // namespace
}  // namespace granule::bindings

int granule_run(MPI_Comm comm, const void* items, size_t count, size_t item_size, void* results,
                size_t result_size, granule_kernel kernel, void* context,
                const granule_run_options* options, granule_report* report) {
  using namespace granule::bindings;
  return reported(report, [&] {
    const Arrays arrays =
        checked_arrays(comm, items, count, item_size, results, result_size, kernel != nullptr);
    granule_run_options given = options != nullptr ? *options : granule_run_options{};
    ArrayPhases phases(arrays, kernel, context,
                       given.unit != 0 ? granule::Count(given.unit).value : 1);
    return granule::run_phases(comm, phases, {.dedicated_host = given.dedicated_host != 0});
  });
}
