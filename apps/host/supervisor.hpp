#pragma once

#include <optional>

#include "host/failure.hpp"
#include "host/gate.hpp"
#include "host/journal.hpp"
#include "host/manager.hpp"
#include "host/previews.hpp"
#include "host/sandbox.hpp"
#include "host/streams.hpp"

namespace app::host {

/// Attends a sandbox in which a rank runs: keeps its gate and its limits, and hears what it says.
class Supervisor {
 public:
  Supervisor(Sandbox& sandbox, const grid::RunOrder& order, const Allowance& allowance,
             Journal& journal, Previews& previews);
  /// Ends the sandbox, and logs its last words.
  ~Supervisor();

  /// Serves the sandbox for a tenth of a second. Returns false once the rank has ended well, and
  /// throws `Failure` once it cannot.
  bool serve();
  /// Asks the rank to end the run gracefully.
  void ask_to_stop();

 private:
  void serve_what_is_ready(Clock::duration patience);
  void admit_rank();
  bool hear_rank();
  void hear_ending();
  void on_line(const std::string& line);
  void on_event(rank::Event event, std::string_view body);
  void tell(rank::Command command) const;
  void check_limits() const;
  void conclude();
  std::string name_of_host_at(std::string_view address) const;
  /// A failure whose cause may lie on another host.
  void suspect_others(std::string symptom);
  /// Logs the limits first, since one of them may be the cause.
  [[noreturn]] void fail_here(grid::Fault fault, const std::string& message) const;

  Sandbox& sandbox_;
  const std::vector<grid::Peer>& hosts_;
  const Allowance& allowance_;
  Journal& journal_;
  Previews& previews_;
  Gate gate_;
  LineCutter lines_;
  EventCutter events_;
  File link_;
  /// The rank's parent, which says how it ended.
  File parent_;

  bool awaits_ticket_;
  bool was_admitted_ = false;
  bool is_running_ = false;
  bool was_asked_to_stop_ = false;
  bool has_finished_ = false;
  bool is_empty_ = false;
  std::optional<std::string> symptom_;
  /// When to stop waiting for MPI to wind up.
  Clock::time_point deadline_ = Clock::time_point::max();
};

}  // namespace app::host
