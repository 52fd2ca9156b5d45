#include <fmt/format.h>

#include <granule/model/map/resume.hpp>
#include <map>

namespace granule::mapping {
namespace {

using Heading = JournalFile::Heading;

// Indices, kept as runs. Results come nearly in order, so there are few.
class Runs {
 public:
  struct Run {
    std::uint64_t first;
    std::uint64_t end;
  };

  /// The first run that ends after `index`.
  std::optional<Run> next(std::uint64_t index) const {
    auto found = firsts_by_end_.upper_bound(index);
    if (found == firsts_by_end_.end()) return std::nullopt;
    return Run{found->second, found->first};
  }

  /// Adds nothing, and returns false, if it has any of them.
  bool add(const Docket& batch) {
    std::optional<Run> after = next(batch.first);
    if (after && after->first < batch.end()) return false;
    auto before = firsts_by_end_.extract(batch.first);
    std::uint64_t end = after && after->first == batch.end() ? after->end : batch.end();
    firsts_by_end_[end] = before ? before.mapped() : batch.first;
    return true;
  }

 private:
  std::map<std::uint64_t, std::uint64_t> firsts_by_end_;
};

struct Finished {
  Runs items;
  std::uint64_t fingerprint = 0;
  /// The failures that no later result has replaced.
  std::map<std::uint64_t, Docket> failures;
};

[[noreturn]] void refuse(const JournalFile& journal, std::string_view reason) {
  throw Error(fmt::format("the journal {} is for other input: {}", journal.label(), reason));
}

Heading heading_for(const Job::Shape& shape, Input& input) {
  Heading heading{shape.item_type, shape.result_type};
  if (shape.can_restart) {
    heading.fingerprint = 0;
    Framing framing(shape.item_size);
    while (!input.has_ended()) heading.fingerprint += framing.fingerprint(input.read(full_batch));
    input.restart();
  }
  heading.count = input.total().value_or(Heading::unknown);
  return heading;
}

void compare_headings(const JournalFile& journal, const Heading& now) {
  auto differ = [](std::uint64_t a, std::uint64_t b) {
    return a != b && a != Heading::unknown && b != Heading::unknown;
  };
  const Heading& then = *journal.heading();
  if (then.item_type != now.item_type) refuse(journal, "its items have another type");
  if (then.result_type != now.result_type) refuse(journal, "its results have another type");
  if (differ(then.count, now.count)) {
    refuse(journal, fmt::format("it has {} items, not {}", then.count, now.count));
  }
  if (differ(then.fingerprint, now.fingerprint)) refuse(journal, "the items differ");
}

Finished survey(JournalFile& journal, bool keep_going) {
  Finished finished;
  journal.read([&](const Batch& batch) {
    if (batch.kind == Docket::Kind::failure) {
      if (keep_going) finished.failures.emplace(batch.first, batch);
    } else if (finished.items.add(batch)) {
      finished.fingerprint += batch.fingerprint;
    } else {
      throw Error(fmt::format("the journal {} has two results for an item, so two jobs wrote to it",
                              journal.label()));
    }
  });
  std::erase_if(finished.failures, [&](const auto& entry) {
    if (!finished.items.add(entry.second)) return true;
    finished.fingerprint += entry.second.fingerprint;
    return false;
  });
  return finished;
}

// Returns the fingerprint of the items that it skipped.
std::uint64_t skip(const Runs& finished, const Framing& framing, Input& input, Stock& stock) {
  std::uint64_t fingerprint = 0;
  for (auto run = finished.next(0); run && !input.has_ended();) {
    std::uint64_t position = input.position();
    if (position < run->first) {
      stock.add(input.read(run->first - position));
    } else {
      fingerprint += framing.fingerprint(input.read(run->end - position));
    }
    run = finished.next(input.position());
  }
  return fingerprint;
}

}  // namespace

void resume(JournalFile& journal, const Job::Shape& shape, bool keep_going, Input& input,
            Stock& stock, const std::function<void(const Batch&)>& replay) {
  Heading heading = heading_for(shape, input);
  if (!journal.heading()) return journal.begin(heading);
  compare_headings(journal, heading);

  Finished finished = survey(journal, keep_going);
  std::uint64_t fingerprint = skip(finished.items, Framing(shape.item_size), input, stock);
  if (finished.items.next(input.position())) {
    refuse(journal, fmt::format("it has more than {} items", input.position()));
  }
  if (fingerprint != finished.fingerprint) refuse(journal, "the items differ");

  journal.read([&](const Batch& batch) {
    if (batch.kind == Docket::Kind::results || finished.failures.erase(batch.first) > 0) {
      replay(batch);
    }
  });
  journal.resume();
}

}  // namespace granule::mapping
