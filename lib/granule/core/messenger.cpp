#include <fmt/format.h>

#include <granule/core/messenger.hpp>
#include <granule/core/post/mailbox.hpp>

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

template <class Body>
void Messenger::operate(const Body& body) {
  post::Ledger::Timer timer(mailbox_->ledger());
  std::size_t earlier = mailbox_->awaited_count();
  std::exception_ptr error;
  try {
    mailbox_->catch_up();
    body();
    return mailbox_->finish_awaited(earlier);
  } catch (...) {
    error = std::current_exception();
  }
  // Never wait in a handler: simulated ranks share one thread, and so its caught exceptions.
  mailbox_->fail_and_finish(error, earlier);
  std::rethrow_exception(error);
}

void Messenger::overlap(FunctionRef<void()> body) { operate(body); }

void Messenger::send_erased(int to, const Outbound& value) {
  operate([&] { post_erased(to, value); });
}

void Messenger::send_erased_copy(int to, const Outbound& value) {
  operate([&] {
    if (to == nobody) return;
    value.write(mailbox_->draft(false));
    mailbox_->send_detached(address_of(to), {value.type, lane_, purpose_});
  });
}

void Messenger::receive_erased(int from, const Inbound& into) {
  operate([&] { collect(from, into); });
}

void Messenger::shift_erased(int to, const Outbound& value, int from, const Inbound& into,
                             bool borrow) {
  operate([&] {
    post_erased(to, value, borrow);
    collect(from, into);
  });
}

void Messenger::post_erased(int to, const Outbound& value, bool borrow) {
  if (to == nobody) return;
  value.write(mailbox_->draft(borrow));
  mailbox_->send_awaited(address_of(to), {value.type, lane_, purpose_});
}

void Messenger::collect(int from, const Inbound& into) {
  if (from == nobody && into.may_be_skipped) return;
  post::Letter letter = mailbox_->receive(address_of(from), lane_);
  if (letter.label().type != into.type || letter.label().purpose != purpose_) {
    throw_unexpected(letter, into.type);
  }
  codec::Reader reader = letter.open();
  into.read(reader);
  reader.expect_end();
}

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
