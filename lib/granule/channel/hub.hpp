#pragma once

#include <atomic>
#include <condition_variable>
#include <granule/channel/window.hpp>
#include <granule/core/error.hpp>
#include <granule/core/post/mailbox.hpp>
#include <mutex>
#include <set>
#include <thread>

namespace granule::channel {

class Inlet;
class Outlet;

/// One rank's ends of any number of links, on one mailbox. It is thread-safe.
///
/// Where MPI allows it, a thread sends what writers have left in their batches, and keeps transfers
/// moving. That thread never encodes or decodes an item.
class Hub {
 public:
  using Lock = std::unique_lock<std::mutex>;

  /// No one else may use `mailbox` while the hub lives. `alarm`, if given, is raised whenever a
  /// link closes or the hub fails.
  Hub(post::Mailbox& mailbox, post::Lane lane, std::atomic<bool>* alarm = nullptr);
  Hub(const Hub&) = delete;
  Hub& operator=(const Hub&) = delete;
  ~Hub();

  /// An end of the link to or from a rank of the mailbox. Not collective: the other rank may ask
  /// for its end earlier or later. An end must not outlive the hub.
  std::shared_ptr<Outlet> outlet(int peer, std::uint64_t link);
  std::shared_ptr<Inlet> inlet(int peer, std::uint64_t link);

  /// While one lives, some other thread polls MPI, so the hub's need not do so often.
  class Attendance {
   public:
    explicit Attendance(Hub& hub) : hub_(hub) { ++hub_.attendants_; }
    Attendance(const Attendance&) = delete;
    Attendance& operator=(const Attendance&) = delete;
    ~Attendance() { --hub_.attendants_; }

   private:
    Hub& hub_;
  };

  bool has_thread() const { return has_thread_; }
  /// Changes whenever a letter arrives.
  std::uint64_t news() const { return news_; }

  /// Takes in the letters that have arrived. Throws if any rank has failed.
  void poll();
  /// The same, unless the last poll was too recent for what polls cost. Returns the seconds taken.
  double poll_if_due();
  /// Polls until `done()`, without holding the lock in between.
  template <class Done>
  void wait_until(Done done) {
    if (done()) return;
    Attendance attendance(*this);
    poll();
    for (platform::Wait wait(bytes_in_flight_); !done();) pause_and_poll(wait);
  }

  /// Tells all ranks of the mailbox about `error`. Nothing more is sent.
  void fail(const std::exception_ptr& error);
  /// Closes every end that is still open.
  void close_all();
  /// Whether both ends of every link have closed it, so that no letter is on its way here.
  bool is_quiet();
  /// The ranks that have yet to close their end of a link.
  std::set<int> awaited_peers();
  /// Ends the thread and drops all unread parcels. The hub will not touch the mailbox again.
  void shut_down();

 private:
  friend class Inlet;
  friend class Outlet;
  using Address = std::pair<int, std::uint64_t>;

  Lock lock() { return Lock(mutex_); }

  // These need the lock.
  template <class End>
  std::shared_ptr<End>& find(std::map<Address, std::shared_ptr<End>>& ends, Address address);
  bool is_usable() const { return !failure_; }
  codec::Writer& draft(std::uint64_t link, Topic topic);
  void send(int peer, std::shared_ptr<const void> owner = nullptr);
  /// Has the thread come by soon.
  void hurry();
  /// The same, unless the transfers are being moved anyway.
  void hurry_transfers();
  void forget_spent_ends();
  void take_letters(platform::Wait* wait);
  void schedule_poll(double last_began_at);
  void hand_over(post::Letter letter);
  bool tend_inlets();
  void raise_alarm();

  void pause_and_poll(platform::Wait& wait);
  void keep_moving();

  post::Mailbox& mailbox_;
  post::Lane lane_;
  std::atomic<bool>* alarm_;
  bool has_thread_;
  std::atomic<int> attendants_ = 0;
  std::atomic<std::uint64_t> news_ = 0;
  std::atomic<std::size_t> bytes_in_flight_ = 0;
  std::atomic<double> next_poll_at_ = 0;

  std::mutex mutex_;
  std::map<Address, std::shared_ptr<Outlet>> outlets_;
  std::map<Address, std::shared_ptr<Inlet>> inlets_;
  std::exception_ptr failure_;
  /// The seconds that a poll takes, as a mean in which older ones fade.
  double poll_time_ = 0;

  std::condition_variable wake_;
  int quick_ticks_left_ = 0;
  /// Whether the thread found another polling, the last time it came by.
  bool was_attended_ = false;
  std::thread thread_;
};

}  // namespace granule::channel
