#include <granule/stream/engine/collector.hpp>
#include <granule/stream/engine/dispatcher.hpp>

namespace granule::stream::engine {

void Routes::close(Farewell farewell) const {
  for (const Helper& helper : helpers) helper.link->close(farewell);
  onward->close(farewell);
}

Dispatcher::Dispatcher(Task& task, const Collector* input, Chain& maps,
                       std::span<const Fitness> fitness, int rank)
    : task_(task),
      alarm_(task.alarm()),
      input_(input),
      maps_(maps),
      fitness_(fitness),
      rank_(rank),
      written_(input == nullptr ? task.tally().items : task.tally().written) {}

void Dispatcher::add(Routes routes) {
  if (is_closed_) return routes.close(Farewell::orderly);
  routes.onward->set_writer(task_);
  routes_.push_back(std::move(routes));
  task_.wake();
}

// If the next anchor is on this rank, a shared item travels there and back, and then waits for as
// long as this anchor blocks. Only maps that are heavier than both are worth that.
bool Dispatcher::is_worth_sharing() const {
  constexpr double least_item_time = 1e-6;
  if (routes_.front().onward->outlet() != nullptr) return true;
  double own_time = task_.tally().busy.get() / static_cast<double>(written_.get() + 1);
  return maps_.item_time() > std::max(own_time, least_item_time);
}

// The rank of an earlier stage has time to spare only while the stream backs up to it.
bool Dispatcher::is_worth_sending_back() const {
  constexpr double least_item_time = 5e-6;
  constexpr std::uint64_t least_backlog = 3;
  return maps_.item_time() > least_item_time && input_->positions_waiting() >= least_backlog;
}

bool Dispatcher::is_available(const Helper& helper) const {
  if (!helper.link->has_room() || fitness_[helper.rank] == Fitness::unfit) return false;
  if (fitness_[helper.rank] == Fitness::slow && helper.link->outlet()->parcels() > 0) return false;
  return helper.standing != Helper::Standing::behind || is_worth_sending_back();
}

Delivery* Dispatcher::choose() const {
  const auto& [onward, helpers] = routes_.front();
  if (!helpers.empty() && is_worth_sharing()) {
    auto merit = [&](const Helper& helper) {
      return std::tuple(fitness_[helper.rank], helper.standing, helper.link->outlet()->parcels());
    };
    const Helper* best = nullptr;
    for (const Helper& helper : helpers) {
      if (is_available(helper) && (best == nullptr || merit(helper) < merit(*best))) best = &helper;
    }
    if (best != nullptr) return best->link.get();
    // While a slow rank worked on an item, its helpers would run dry.
    auto is_better = [&](const Helper& helper) {
      return fitness_[helper.rank] == Fitness::fit && helper.standing != Helper::Standing::behind;
    };
    if (fitness_[rank_] != Fitness::fit && std::ranges::any_of(helpers, is_better)) return nullptr;
  }
  return onward->has_room() ? onward.get() : nullptr;
}

void Dispatcher::end_run() {
  shortcut_ = nullptr;
  if (route_ != nullptr) std::exchange(route_, nullptr)->flush();
}

void Dispatcher::take_newest_routes() {
  for (; routes_.size() > 1; routes_.erase(routes_.begin())) {
    routes_.front().close(Farewell::continued);
  }
}

bool Dispatcher::open_run() {
  take_newest_routes();
  route_ = choose();
  if (route_ == nullptr) return false;
  entrance_ =
      route_ == routes_.front().onward.get() ? &maps_.start(*route_, &task_.tally()) : route_;
  route_->open(position());
  if (entrance_ == route_) shortcut_ = route_->outlet();
  return true;
}

Consumer* Dispatcher::find_entrance() {
  if (!is_run_open() || route_->outlet() == nullptr) {
    end_run();
    return open_run() ? entrance_ : nullptr;
  }
  // A worker on this rank may have used the maps since the last turn.
  return entrance_ == route_ ? entrance_ : &maps_.start(*route_, &task_.tally());
}

void Dispatcher::accept(void* item) {
  Task::Whereabouts back(task_, false);
  task_.shielded([&] { dispatch(item); });
}

void Dispatcher::dispatch(void* item) {
  bool starts_run = !is_run_open();
  if (starts_run) {
    end_run();
    if (!task_.wait(Task::State::blocked, [&] { return open_run(); })) return;
  }
  entrance_->accept(item);
  written_ += 1;
  if (starts_run || !route_->is_open()) task_.yield();
  // A source that is no longer wanted might block for ever if it were asked for one more item.
  if (is_alarmed()) task_.goes_on();
}

void Dispatcher::close(Farewell farewell) {
  is_closed_ = true;
  end_run();
  take_newest_routes();
  routes_.front().close(farewell);
}

}  // namespace granule::stream::engine
