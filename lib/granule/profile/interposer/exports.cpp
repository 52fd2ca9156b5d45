// The functions that the program finds in place of MPI's.
//
// Each is exported as MPI_x and as PMPI_x. The Fortran bindings are libraries that call one or the
// other, so they need no code here, whatever the compiler does to their names.

#include <unistd.h>

#include <boost/preprocessor/repetition/enum_params.hpp>
#include <cstdio>
#include <granule/profile/interposer/call.hpp>
#include <granule/profile/interposer/lifetime.hpp>
#include <mutex>
#include <utility>

#define GRANULE_WORDS(prefix) BOOST_PP_ENUM_PARAMS(13, prefix)

namespace granule::profile {
namespace {

template <std::size_t count>
int apply_to_first(const Words& words, auto function) {
  return [&]<std::size_t... index>(std::index_sequence<index...>) {
    return function(words[index]...);
  }(std::make_index_sequence<count>());
}

/// The function that an export stands in for. It is looked up on the first call.
class Original {
 public:
  constexpr explicit Original(const char* name) : name_(name) {}

  template <std::size_t arity = Words().size()>
  int call(const Words& words) {
    void* function = function_.load(std::memory_order_relaxed);
    if (function == nullptr) function = look_up();
    return apply_to_first<arity>(words, [&](auto... word) {
      return reinterpret_cast<int (*)(decltype(word)...)>(function)(word...);
    });
  }

 private:
  [[gnu::cold, gnu::noinline]] void* look_up() {
    void* found = find_original(name_);
    if (found == nullptr) {
      // The loader would have said and done the like, had it not found the export.
      std::fprintf(stderr, "symbol lookup error: undefined symbol: %s\n", name_);
      ::_exit(127);
    }
    return function_ = found;
  }

  const char* name_;
  std::atomic<void*> function_ = nullptr;
};

template <std::size_t arity>
int measure(Original& original, Words& words, FunctionId id, bool is_large) {
  Recorder* recorder = active_recorder.load(std::memory_order_acquire);
  if (recorder == nullptr || Call::is_under_way) return original.call<arity>(words);
  Call::Scratch scratch;
  Call call(*recorder, id, {describe(id), words, is_large}, scratch);
  int result = original.call<arity>(words);
  if (result == MPI_SUCCESS) call.examine_results();
  return result;
}

/// Programs make these calls by the million, so each gets code of its own, in which the compiler
/// has read the table, and keeps the arguments in registers. The others share code that reads it
/// as it runs.
constexpr std::array frequent{FunctionId::Send,    FunctionId::Recv,     FunctionId::Isend,
                              FunctionId::Irecv,   FunctionId::Sendrecv, FunctionId::Wait,
                              FunctionId::Waitall, FunctionId::Test,     FunctionId::Testany,
                              FunctionId::Iprobe,  FunctionId::Allreduce};

template <FunctionId id>
[[gnu::noinline, gnu::flatten]] int measure_frequent(Original& original, auto... word) {
  Words words{word...};
  return measure<sizeof...(word)>(original, words, id, false);
}

[[gnu::noinline, gnu::flatten]] int measure_any(Original& original, Words& words, FunctionId id,
                                                bool is_large) {
  return measure<Words().size()>(original, words, id, is_large);
}

template <FunctionId id, bool is_large>
int timed(Original& original, Words&& words) {
  if constexpr (!is_large && std::ranges::count(frequent, id) > 0) {
    return apply_to_first<describe(id).arity>(
        words, [&](auto... word) { return measure_frequent<id>(original, word...); });
  } else {
    return measure_any(original, words, id, is_large);
  }
}

int initialize(Original& original, const Words& words) {
  int result = original.call(words);
  if (result == MPI_SUCCESS) begin_measuring();
  return result;
}

int finalize(Original& original, const Words& words) {
  before_finalize();
  return original.call(words);
}

int abort_job(Original& original, const Words& words) {
  before_abort(static_cast<int>(words[1]));
  return original.call(words);
}

int control(Original& original, const Words& words) {
  const auto level = static_cast<int>(words[0]);
  if (Recorder* recorder = active_recorder; recorder != nullptr && (level == 0 || level == 1)) {
    std::lock_guard guard(recorder->lock);
    recorder->ledger.tally.timeline.set_paused(recorder->ledger.clock.now(), level == 0);
  }
  return original.call(words);
}

}  // namespace

// The label gives it MPI's name without MPI's prototype.
#define GRANULE_EXPORT_AS(symbol, handler)                                               \
  [[gnu::visibility("default")]] int as_##symbol(GRANULE_WORDS(Word word)) asm(#symbol); \
  int as_##symbol(GRANULE_WORDS(Word word)) {                                            \
    static constinit Original original(#symbol);                                         \
    return handler(original, {GRANULE_WORDS(word)});                                     \
  }
#define GRANULE_EXPORT(name, handler) \
  GRANULE_EXPORT_AS(MPI_##name, handler) GRANULE_EXPORT_AS(PMPI_##name, handler)
#define GRANULE_TIME(name, kind, roles) GRANULE_EXPORT(name, (timed<FunctionId::name, false>))
#define GRANULE_TIME_LARGE(name, kind, roles) \
  GRANULE_EXPORT(name##_c, (timed<FunctionId::name, true>))

// NOLINTBEGIN(readability-identifier-naming)
GRANULE_EXPORT(Init, initialize)
GRANULE_EXPORT(Init_thread, initialize)
GRANULE_EXPORT(Finalize, finalize)
GRANULE_EXPORT(Abort, abort_job)
GRANULE_EXPORT(Pcontrol, control)
GRANULE_MPI_FUNCTIONS(GRANULE_TIME)
#if MPI_VERSION >= 4
GRANULE_MPI_FUNCTIONS(GRANULE_TIME_LARGE)
#endif
// NOLINTEND(readability-identifier-naming)

}  // namespace granule::profile
