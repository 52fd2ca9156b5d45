#include <algorithm>
#include <granule/core/message_of.hpp>
#include <granule/model/map/host.hpp>
#include <granule/model/map/resume.hpp>

namespace granule::mapping {
namespace {

constexpr std::uint64_t most_read_ahead = 1 << 14;  // Items for each rank, from a lazy range.
constexpr std::uint64_t least_read_ahead = 3;
constexpr double progress_interval = 0.1;
constexpr double least_sending_time = 2e-3;
constexpr double slowest_sending_rate = 100e6;  // Bytes a second.

// What a simulation charges.
constexpr double operations_for_a_result = 10;
constexpr double operations_for_planning_a_rank = 30;

// Follows a rise at once, so that large items are not read on the word of small ones.
void follow_size(double& bytes_each, const Batch& batch) {
  if (batch.count == 0) return;
  double latest = static_cast<double>(batch.bytes.size()) / static_cast<double>(batch.count);
  bytes_each = std::max(latest, (3 * bytes_each + latest) / 4);
}

}  // namespace

Host::Host(const Group& group, Job& job, Worker& worker, const Terms& terms, const Options& options)
    : ranks_(group.size()),
      job_(job),
      worker_(worker),
      terms_(terms),
      options_(options),
      line_(group),
      dealer_(ranks_, !options.dedicated_host, terms.has_deputies),
      input_(job),
      stock_(Framing(job.shape.item_size)),
      vigil_(group, options.error_timeout),
      deputy_(terms.has_deputies, [this] {
        if (worker_.is_running()) restock(0, worker_.surrender());
        serve();
        if (worker_.is_running()) vigil_.wait_for(at_work_);
      }) {
  for (int rank = 0; rank < ranks_; ++rank) at_work_.insert(rank);
}

void Host::run() {
  if (terms_.has_journal) open_journal();
  note_read({});
  std::exception_ptr error;
  try {
    take_turns();
  } catch (...) {
    error = std::current_exception();
    vigil_.begin(0, message_of(error));
  }
  ended_at_ = platform::now();
  see_off();
  if (journal_) journal_->sync();
  if (error) std::rethrow_exception(error);
  deliver_results();
  report_progress();
}

void Host::open_journal() {
  journal_.emplace(options_.journal);
  resume(*journal_, job_.shape, terms_.keep_going, input_, stock_, [&](const Batch& batch) {
    progress_.resumed += batch.count;
    deliver(batch);
  });
  delivered_ = progress_.done;
}

void Host::take_turns() {
  // The size of the first item sets how many are sent ahead.
  if (job_.shape.is_stored) stock_.add(take_items(1));
  std::optional<platform::Wait> idle;
  while (!failure_ && total_ != delivered_) {
    serve(idle ? &*idle : nullptr);
    if (failure_ || deliver_results() || read_ahead() || work()) {
      idle.reset();
    } else if (!idle) {
      idle = line_.new_wait();
    }
  }
}

void Host::see_off() {
  dismiss_agents();
  at_work_.erase(0);
  for (platform::Wait wait = line_.new_wait(); !at_work_.empty();) {
    std::optional<Message> message = line_.receive(&wait);
    message ? hear(std::move(*message)) : vigil_.wait_for(at_work_);
  }
}

void Host::dismiss_agents() {
  if (std::exchange(has_dismissed_, true)) return;
  for (int rank = 1; rank < ranks_; ++rank) line_.send(rank, {Note::Topic::finish});
}

void Host::serve(platform::Wait* wait) {
  double start = platform::now();
  bool has_waited = wait != nullptr;
  int letters = 0;
  // The limit keeps a flood of letters from putting off the answers.
  for (; letters < 4 * ranks_ + 64 && has_room_for_results(); ++letters) {
    std::optional<Message> message = line_.receive(std::exchange(wait, nullptr));
    if (!message) break;
    if (letters == 0 && has_waited) start = platform::now();
    hear(std::move(*message));
  }
  failure_ || has_dismissed_ ? dismiss_agents() : deal();
  if (letters > 0) dealer_.note_letter_cost((platform::now() - start) / letters);
}

bool Host::has_room_for_results() const {
  return job_.shape.collects || undelivered_bytes_ <= options_.memory_limit / 2;
}

void Host::hear(Message message) {
  const Note& note = message.note;
  if (note.topic == Note::Topic::recall) return restock(message.from, std::move(message.batches));
  if (note.topic == Note::Topic::finish) at_work_.erase(message.from);
  if (note.count > 0) dealer_.note_round_trip(message.from, platform::now() - note.stamp);
  accept(message.from, {std::move(message.batches), note.count, note.seconds});
}

void Host::accept(int rank, Slice slice) {
  if (slice.count == 0) return;
  double now = platform::now();
  if (!has_dismissed_) last_result_at_ = now;
  dealer_.note_done(now, rank, slice.count, slice.seconds);
  for (Batch& batch : slice.batches) {
    if (batch.kind == Docket::Kind::failure && !terms_.keep_going) {
      if (!failure_ || batch.first < failure_->index()) failure_ = batch.error();
      vigil_.begin(rank, failure_->what());
      continue;
    }
    if (journal_) journal_->append(batch);
    follow_size(result_bytes_, batch);
    undelivered_bytes_ += batch.bytes.size();
    undelivered_.push_back(std::move(batch));
  }
}

void Host::restock(int rank, std::vector<Batch> batches) {
  std::uint64_t before = stock_.count();
  for (Batch& items : batches) stock_.add(std::move(items));
  dealer_.note_returned(rank, stock_.count() - before);
}

Dealer::Supply Host::supply() const {
  Dealer::Supply supply{.ready = stock_.count()};
  supply.fitting = static_cast<std::uint64_t>(static_cast<double>(options_.memory_limit) / 2 /
                                              std::max(item_bytes_ + result_bytes_, 1.0));
  std::uint64_t unread = total_.value_or(std::numeric_limits<std::uint64_t>::max()) - read_;
  if (job_.shape.is_stored) {
    supply.ready += unread;
  } else if (ranks_ == 1) {
    supply.coming = stock_.count() == 0 ? std::min(unread, most_read_ahead) : 0;
  } else {
    // Only the calling thread reads a lazy range, so what it reads ahead must outlast its items.
    std::uint64_t window =
        std::clamp(supply.fitting, least_read_ahead * ranks_, most_read_ahead * ranks_);
    std::uint64_t room = window - std::min(window, read_ - delivered_);
    supply.coming = room > window / 16 ? std::min(unread, room) : 0;
  }
  return supply;
}

void Host::deal() {
  Dealer::Plan plan = dealer_.plan(platform::now(), supply());
  platform::charge(operations_for_planning_a_rank * ranks_);
  own_slice_ = plan.own;
  for (auto [rank, count] : plan.deals) send_items(rank, count);
  for (auto [rank, count] : plan.recalls) line_.send(rank, {Note::Topic::recall, count});
}

void Host::send_items(int rank, std::uint64_t count) {
  bool is_listening = dealer_.held(rank) == 0;
  std::size_t bytes = 0;
  // The count was reckoned from the sizes of earlier items.
  for (std::uint64_t sent = 0; sent < count && bytes <= options_.memory_limit / ranks_;) {
    Batch items = take_items(count - sent);
    sent += items.count;
    bytes += items.bytes.size();
    double now = platform::now();
    dealer_.note_dealt(now, rank, items.count);
    line_.send(rank, {Note::Topic::work, 0, dealer_.grain_time(), now}, {std::move(items)});
  }
  bool may_stall = line_.unsent_bytes() > 0 && !terms_.has_deputies && !platform::simulated();
  if (is_listening && may_stall) {
    sending_until_ = std::max(sending_until_, platform::now() + least_sending_time) +
                     static_cast<double>(bytes) / slowest_sending_rate;
  }
}

Batch Host::take_items(std::uint64_t most) {
  if (stock_.count() > 0) return stock_.take(most);
  Batch items = input_.read(most);
  note_read(items);
  return items;
}

void Host::note_read(const Batch& items) {
  read_ = input_.position();
  total_ = input_.total();
  follow_size(item_bytes_, items);
}

bool Host::read_ahead() {
  std::uint64_t most = supply().coming;
  if (most == 0) return false;
  Batch items;
  deputy_.cover([&] { items = input_.read(most); });
  note_read(items);
  stock_.add(std::move(items));
  return true;
}

bool Host::work() {
  if (own_slice_ == 0 || supply().ready == 0) return false;
  if (platform::now() < sending_until_ && line_.unsent_letters() > 0) return false;
  Batch items = take_items(own_slice_);
  dealer_.note_dealt(platform::now(), 0, items.count);
  worker_.take(std::move(items));
  accept(0, worker_.work(deputy_, dealer_.grain_time()));
  restock(0, worker_.surrender());
  return true;
}

bool Host::deliver_results() {
  if (undelivered_.empty()) return false;
  std::vector<Batch> batches = std::exchange(undelivered_, {});
  std::size_t bytes = undelivered_bytes_;
  deputy_.cover([&] {
    for (Batch& batch : batches) deliver(std::exchange(batch, {}));
  });
  undelivered_bytes_ -= bytes;
  delivered_ = progress_.done;
  return true;
}

void Host::deliver(const Batch& batch) {
  if (batch.kind == Docket::Kind::failure) {
    job_.deliver(batch.error());
    ++progress_.failed;
  } else {
    codec::Reader results(batch.bytes);
    job_.deliver(batch.first, batch.count, results);
    results.expect_end();
  }
  platform::charge(operations_for_a_result * static_cast<double>(batch.count));
  progress_.done += batch.count;
  if (options_.progress && platform::now() - started_at_ > progress_.seconds + progress_interval) {
    report_progress();
  }
}

void Host::report_progress() {
  progress_.total = input_.total();
  progress_.seconds = platform::now() - started_at_;
  if (options_.progress) options_.progress(progress_);
}

}  // namespace granule::mapping
