#pragma once

#include <granule/core/group.hpp>
#include <granule/core/post/mailbox.hpp>
#include <granule/model/map/batch.hpp>
#include <list>

namespace granule::mapping {

/// What the host and an agent tell each other, beside batches.
struct Note {
  enum class Topic : std::uint64_t {
    work,    ///< To an agent: items. To the host: results.
    recall,  ///< To an agent: give back `count` items. To the host: those that it could.
    finish,  ///< The last letter each way.
  };

  Topic topic = Topic::work;
  /// The items to give back, or those that have been run.
  std::uint64_t count = 0;
  /// How long an agent should work between two letters, or how long it has worked.
  double seconds = 0;
  /// The host's clock. An agent returns a reading, advanced by the time that it has kept it.
  double stamp = 0;
};

struct Message {
  int from;
  Note note;
  std::vector<Batch> batches;
};

/// Carries messages, in order between two ranks. It never waits for a rank that computes.
class Line {
 public:
  explicit Line(const Group& group) : group_(group), mailbox_(group.mailbox()) {}

  void send(int to, const Note& note, std::vector<Batch> batches = {});
  /// A message that has arrived whole. With `wait`, it pauses if there is none.
  std::optional<Message> receive(platform::Wait* wait = nullptr);

  std::size_t unsent_letters() { return mailbox_.detached_count(); }
  /// Counts only large letters.
  std::size_t unsent_bytes() const { return mailbox_.bytes_in_flight(); }
  /// A spell of waiting that keeps transfers moving.
  platform::Wait new_wait() const;

 private:
  Message open(post::Letter& letter) const;
  std::optional<Message> take_arrived();

  Group group_;
  post::Mailbox& mailbox_;
  /// Letters whose large parts are on their way, and those that came after them.
  std::list<post::Letter> arriving_;
};

}  // namespace granule::mapping
