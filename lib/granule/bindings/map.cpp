#include <granule/bindings/arrays.hpp>
#include <granule/bindings/report.hpp>
#include <granule/model/map/job.hpp>

namespace granule::bindings {
namespace {

// All that is known of a type is its size. The ids of C++ types are smaller than any of these.
std::uint64_t type_of_size(std::size_t size) { return std::uint64_t{1} << 63 | size; }

class ArrayJob final : public mapping::Job {
 public:
  ArrayJob(const Arrays& arrays, granule_function function, void* context,
           const granule_map_options& options)
      : Job({.item_type = type_of_size(arrays.item_size),
             .result_type = type_of_size(arrays.result_size),
             .item_size = arrays.item_size,
             .is_stored = true,
             .can_restart = true,
             .collects = true}),
        arrays_(arrays),
        function_(function),
        context_(context),
        options_(options) {}

  std::optional<std::uint64_t> start() override {
    next_ = 0;
    return arrays_.count;
  }

  std::uint64_t read(codec::Writer& items, std::uint64_t most) override {
    std::size_t size = arrays_.item_size;
    std::uint64_t count = std::min<std::uint64_t>(most, (mapping::full_batch - 1) / size + 1);
    items.write(arrays_.items + next_ * size, count * size);
    next_ += count;
    return count;
  }

  void deliver(std::uint64_t first, std::uint64_t count, codec::Reader& results) override {
    results.read(result_at(first), count * arrays_.result_size);
  }

  void deliver(const ItemError& error) override {
    std::fill_n(result_at(error.index()), arrays_.result_size, std::byte{});
    if (options_.on_failure == nullptr) return;
    options_.on_failure(error.index(), std::string(error.message()).c_str(), context_);
  }

  void prepare() override { result_.resize(arrays_.result_size); }

  void apply(codec::Reader& items, codec::Writer& results, mapping::Claims& claims) override {
    for (; claims.claim_next(); claims.finish(results)) {
      int code = function_(items.take(arrays_.item_size), result_.data(), context_);
      if (code != 0) throw_callback_failure(code);
      results.write(result_.data(), result_.size());
    }
  }

 private:
  std::byte* result_at(std::uint64_t index) const {
    return arrays_.results + index * arrays_.result_size;
  }

  Arrays arrays_;
  granule_function function_;
  void* context_;
  granule_map_options options_;
  std::uint64_t next_ = 0;
  std::vector<std::byte> result_;
};

mapping::Options options_for(const granule_map_options& given, void* context) {
  mapping::Options options{.keep_going = given.keep_going != 0,
                           .journal = given.journal != nullptr ? given.journal : "",
                           .dedicated_host = given.dedicated_host != 0};
  if (given.progress != nullptr) {
    options.progress = [=](const MapProgress& now) {
      given.progress(now.done, *now.total, context);
    };
  }
  return options;
}

}  // namespace
}  // namespace granule::bindings

int granule_map(MPI_Comm comm, const void* items, size_t count, size_t item_size, void* results,
                size_t result_size, granule_function function, void* context,
                const granule_map_options* options, granule_report* report) {
  using namespace granule::bindings;
  return reported(report, [&] {
    const Arrays arrays =
        checked_arrays(comm, items, count, item_size, results, result_size, function != nullptr);
    granule_map_options given = options != nullptr ? *options : granule_map_options{};
    ArrayJob job(arrays, function, context, given);
    return granule::mapping::run(comm, job, options_for(given, context));
  });
}
