#include "rank/crashes.hpp"

#include <dlfcn.h>
#include <execinfo.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <granule/core/mpi.hpp>
#include <granule/files/file.hpp>
#include <map>
#include <span>

namespace app::rank {
namespace {

constexpr unsigned seconds_to_report = 3;

/// All that the handler needs, made beforehand, since a crash may have damaged the heap.
struct Suspects {
  /// By the path of their code. Stages may share one.
  std::map<std::string, std::string, std::less<>> names;
  std::function<void(std::string_view)> report;
  /// The crash may be that of a full stack.
  std::array<char, 256 << 10> stack;
};

Suspects* suspects = nullptr;

/// The path of the shared object that holds `code`.
std::string_view object_at(const void* code) {
  Dl_info place{};
  return ::dladdr(code, &place) != 0 ? place.dli_fname : "";
}

/// The name of the innermost stage on the stack. Null if there is none, or if it had called MPI,
/// which may crash on losing another host.
const std::string* culprit() {
  std::string_view mpi = object_at(reinterpret_cast<const void*>(&PMPI_Init));
  std::array<void*, 128> frames{};
  int depth = ::backtrace(frames.data(), frames.size());
  for (void* frame : std::span(frames).first(depth)) {
    std::string_view object = object_at(frame);
    if (object == mpi) break;
    if (auto found = suspects->names.find(object); found != suspects->names.end()) {
      return &found->second;
    }
  }
  return nullptr;
}

void accuse(std::string_view cause) {
  const std::string* name = culprit();
  if (name == nullptr) return;
  std::array<char, 512> text{};
  auto written =
      fmt::format_to_n(text.data(), text.size(), "the stage {} crashed: {}", *name, cause);
  suspects->report({text.data(), written.out});
}

void on_crash(int signal) {
  ::alarm(seconds_to_report);  // The crashed code may hold a lock that this needs.
  accuse(::strsignal(signal));
  ::raise(signal);
}

}  // namespace

void name_crashing_stages(const std::vector<JobStage>& stages,
                          std::function<void(std::string_view)> report) {
  suspects = new Suspects{.report = std::move(report)};
  for (const JobStage& stage : stages) {
    std::string& name = suspects->names[std::filesystem::absolute(stage.code)];
    name += (name.empty() ? "" : " or ") + granule::files::in_quotes(stage.name);
  }
  culprit();  // The first backtrace loads a library.
  std::atexit([] { accuse("it called exit"); });

  const stack_t stack{.ss_sp = suspects->stack.data(), .ss_size = suspects->stack.size()};
  ::sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_handler = on_crash;
  action.sa_flags = static_cast<int>(SA_ONSTACK | SA_RESETHAND);
  for (int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP}) {
    ::sigaction(signal, &action, nullptr);
  }
}

}  // namespace app::rank
