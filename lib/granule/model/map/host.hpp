#pragma once

#include <granule/model/map/dealer.hpp>
#include <granule/model/map/journal_file.hpp>
#include <granule/model/map/line.hpp>
#include <granule/model/map/stock.hpp>
#include <granule/model/map/vigil.hpp>
#include <granule/model/map/worker.hpp>

namespace granule::mapping {

/// Rank 0's part: it reads the items, deals them, runs some, and delivers all results.
class Host {
 public:
  Host(const Group& group, Job& job, Worker& worker, const Terms& terms, const Options& options);

  /// Returns once every result has been delivered, or an item has ended the call. Either way, and
  /// if the caller's code throws here, it first lets each agent finish the item that it is in.
  void run();

  /// The earliest item that ended the call.
  const std::optional<ItemError>& failure() const { return failure_; }
  double all_time() const { return ended_at_ - started_at_; }
  double gathering_time() const { return ended_at_ - last_result_at_; }

 private:
  void open_journal();
  void take_turns();
  void see_off();

  // A deputy does these too, so they run none of the caller's code but a `serialize`.
  void serve(platform::Wait* wait = nullptr);
  void hear(Message message);
  void accept(int rank, Slice slice);
  void deal();
  void send_items(int rank, std::uint64_t count);
  Batch take_items(std::uint64_t most);
  void restock(int rank, std::vector<Batch> batches);
  void dismiss_agents();
  Dealer::Supply supply() const;
  bool has_room_for_results() const;

  // Each returns whether it had anything to do.
  bool deliver_results();
  bool read_ahead();
  bool work();

  void note_read(const Batch& items);
  void deliver(const Batch& batch);
  void report_progress();

  int ranks_;
  Job& job_;
  Worker& worker_;
  Terms terms_;
  const Options& options_;
  double started_at_ = platform::now();
  double last_result_at_ = started_at_;
  double ended_at_ = started_at_;

  Line line_;
  Dealer dealer_;
  std::optional<JournalFile> journal_;
  Input input_;
  Stock stock_;
  /// How far the input has been read, which a deputy may look at while more is.
  std::uint64_t read_ = 0;
  std::optional<std::uint64_t> total_;
  /// Of one, lately.
  double item_bytes_ = 0;
  double result_bytes_ = 0;
  std::uint64_t own_slice_ = 0;
  /// Until then, the host helps its letters along rather than start an item.
  double sending_until_ = 0;

  std::vector<Batch> undelivered_;
  std::size_t undelivered_bytes_ = 0;
  std::uint64_t delivered_ = 0;
  MapProgress progress_;

  std::optional<ItemError> failure_;
  bool has_dismissed_ = false;
  /// The ranks that may still be in an item.
  std::set<int> at_work_;
  Vigil vigil_;
  Deputy deputy_;
};

}  // namespace granule::mapping
