#include <fmt/format.h>

#include <granule/core/messenger.hpp>

namespace granule {
namespace {

const char* name_of(post::Purpose purpose) {
  constexpr std::array names{"send",   "broadcast",      "all_reduce", "all_gather",
                             "gather", "exclusive_scan", "barrier",    "all_to_all"};
  return names.at(static_cast<std::size_t>(purpose));
}

}  // namespace

Messenger::Messenger(post::Mailbox& mailbox, post::Lane lane, int first)
    : mailbox_(&mailbox),
      lane_(lane),
      first_(first),
      size_(mailbox.size() - first),
      rank_(mailbox.rank() - first) {}

void Messenger::narrow(int first, int count, int stride) {
  address_of(first + (count - 1) * stride);
  first_ = address_of(first);
  stride_ *= stride;
  size_ = count;
  rank_ = (rank_ - first) / stride;
}

void Messenger::throw_no_such_rank(int rank) const {
  const char* member = lane_.traffic() == post::Traffic::user ? "agent" : "rank";
  throw Error(fmt::format("there is no {0} {1}: the {0}s are 0 to {2}", member, rank, size_ - 1));
}

void Messenger::throw_unexpected(const post::Letter& letter, std::uint32_t type) const {
  int rank = mailbox_->rank();
  if (lane_.traffic() == post::Traffic::closing) {
    throw Error(
        fmt::format("ranks {} and {} are not in the same Granule call", rank, letter.from()));
  }
  if (letter.label().purpose != purpose_) {
    throw Error(fmt::format("rank {} called {} while rank {} called {}", rank, name_of(purpose_),
                            letter.from(), name_of(letter.label().purpose)));
  }
  throw Error(fmt::format("rank {} expected {} from rank {}, which sent {}", rank,
                          codec::type_name(type), letter.from(),
                          codec::type_name(letter.label().type)));
}

}  // namespace granule
