#include "host/journal.hpp"

#include <fmt/format.h>

namespace app::host {
namespace {

constexpr std::size_t most_waiting_lines = 10'000;
constexpr std::size_t most_waiting_bytes = 1 << 20;
/// JSON can make it six times as long, and that must fit in a request.
constexpr std::size_t most_log_bytes_in_a_status = 1 << 17;

}  // namespace

Journal::Journal(const grid::RunOrder& order, std::function<void()> on_news)
    : on_news_(std::move(on_news)), status_{.id = order.id, .attempt = order.attempt} {}

void Journal::enter(grid::Phase phase) {
  {
    const std::scoped_lock lock(mutex_);
    note_dropped_lines();
    last_live_phase_ = std::exchange(status_.phase, phase);
  }
  on_news_();
}

void Journal::fail(grid::Fault fault, std::string_view message) {
  {
    const std::scoped_lock lock(mutex_);
    status_.fault = fault;
    status_.message = message.substr(0, grid::largest_log_line);
  }
  enter(grid::Phase::failed);
}

void Journal::set_ticket(grid::Json ticket) {
  {
    const std::scoped_lock lock(mutex_);
    status_.ticket = std::move(ticket);
  }
  on_news_();
}

void Journal::set_progress(grid::Progress progress) {
  const std::scoped_lock lock(mutex_);
  status_.progress = std::move(progress);
}

void Journal::set_report(grid::Json report) {
  const std::scoped_lock lock(mutex_);
  status_.report = std::move(report);
}

void Journal::log(std::string_view line) {
  const std::scoped_lock lock(mutex_);
  if (lines_.size() >= most_waiting_lines || bytes_in_lines_ >= most_waiting_bytes) {
    ++dropped_lines_;
    return;
  }
  note_dropped_lines();
  bytes_in_lines_ += lines_.emplace_back(line.substr(0, grid::largest_log_line)).size();
}

void Journal::note_dropped_lines() {
  if (dropped_lines_ == 0) return;
  const auto count = std::exchange(dropped_lines_, 0);
  bytes_in_lines_ +=
      lines_.emplace_back(fmt::format("({} lines came too fast, and were dropped)", count)).size();
}

grid::RunStatus Journal::status() const {
  const std::scoped_lock lock(mutex_);
  grid::RunStatus status = status_;
  for (std::size_t bytes = 0; const std::string& line : lines_) {
    bytes += line.size();
    if (status.log.size() == grid::most_log_lines_in_a_status ||
        bytes > most_log_bytes_in_a_status) {
      if (status.phase >= grid::Phase::ended) status.phase = last_live_phase_;
      break;
    }
    status.log.push_back(line);
  }
  return status;
}

void Journal::delivered(const grid::RunStatus& status) {
  std::unique_lock lock(mutex_);
  for (const std::string& line : status.log) {
    bytes_in_lines_ -= line.size();
    lines_.pop_front();
  }
  status_.lines_before += std::ssize(status.log);
  const bool is_behind = status.phase != status_.phase;
  lock.unlock();
  if (is_behind) on_news_();
}

}  // namespace app::host
