#include <algorithm>
#include <granule/model/map/hand.hpp>
#include <granule/model/map/vigil.hpp>

namespace granule::mapping {
namespace {

// While the host takes no letters, results gather here, and past a limit the work pauses.
constexpr std::size_t most_unsent_letters = 8;
constexpr std::size_t most_unsent_bytes = 16 << 20;

class Hand {
 public:
  Hand(const Group& group, Worker& worker, const Terms& terms, Seconds error_timeout)
      : line_(group),
        worker_(worker),
        vigil_(group, error_timeout),
        deputy_(terms.has_deputies, [this] { attend(); }) {}

  void run() {
    while (true) {
      attend();
      for (platform::Wait wait = line_.new_wait(); !is_dismissed_ && !can_work();) {
        // A host that has no deputy cannot keep the vigil while it is in an item.
        if (worker_.failure()) vigil_.wait_for({0});
        attend(&wait);
      }
      if (is_dismissed_) return send_results(Note::Topic::finish);
      work();
    }
  }

 private:
  bool can_work() const {
    return worker_.held() > 0 && !worker_.failure() && gathered_bytes_ < most_unsent_bytes;
  }

  void work() {
    // Slices shrink with the work in hand, so that the host hears in time to send more.
    double in_hand = static_cast<double>(worker_.held()) * cost_;
    Slice slice = worker_.work(deputy_, std::clamp(in_hand / 2, least_work, grain_time_));
    if (slice.count > 0) cost_ = slice.seconds / static_cast<double>(slice.count);
    if (worker_.failure()) {
      ItemError error = slice.batches.back().error();
      vigil_.begin(error.rank(), error.what());
    }
    gathered_.count += slice.count;
    gathered_.seconds += slice.seconds;
    for (Batch& batch : slice.batches) {
      gathered_bytes_ += sizeof batch + batch.bytes.size();
      gathered_.batches.push_back(std::move(batch));
    }
  }

  void attend(platform::Wait* wait = nullptr) {
    while (auto message = line_.receive(std::exchange(wait, nullptr))) obey(std::move(*message));
    offer_results();
  }

  void obey(Message message) {
    if (message.note.topic == Note::Topic::work) {
      grain_time_ = message.note.seconds;
      // The letter that was seen soonest tells most about the link.
      clock_offset_ = std::max(clock_offset_, message.note.stamp - platform::now());
      for (Batch& items : message.batches) worker_.take(std::move(items));
    } else if (message.note.topic == Note::Topic::recall) {
      // One item stays, unless one is running.
      std::uint64_t spare = worker_.held() - (worker_.is_running() || worker_.held() == 0 ? 0 : 1);
      line_.send(0, {Note::Topic::recall}, worker_.surrender(std::min(message.note.count, spare)));
    } else {
      is_dismissed_ = true;
      worker_.surrender();
    }
  }

  void offer_results() {
    bool has_room = line_.unsent_letters() < most_unsent_letters &&  //
                    line_.unsent_bytes() < most_unsent_bytes;
    if (has_room && gathered_.count > 0) send_results(Note::Topic::work);
  }

  void send_results(Note::Topic topic) {
    Slice slice = std::exchange(gathered_, {});
    gathered_bytes_ = 0;
    line_.send(0, {topic, slice.count, slice.seconds, platform::now() + clock_offset_},
               std::move(slice.batches));
  }

  Line line_;
  Worker& worker_;
  Vigil vigil_;
  double grain_time_ = least_work;
  double cost_ = 0;
  double clock_offset_ = std::numeric_limits<double>::lowest();
  Slice gathered_;
  std::size_t gathered_bytes_ = 0;
  bool is_dismissed_ = false;
  Deputy deputy_;
};

}  // namespace

void work_for_host(const Group& group, Worker& worker, const Terms& terms, Seconds error_timeout) {
  Hand(group, worker, terms, error_timeout).run();
}

}  // namespace granule::mapping
