#include <granule/core/office.hpp>
#include <granule/core/post/enclosing_call.hpp>
#include <granule/core/session.hpp>

namespace granule {

Session::Session(MPI_Comm comm, Seconds error_timeout)
    : comm_(comm), door_(Office::door_of(comm)), mailbox_(&door_.office->mailbox()) {
  Office& office = *door_.office;
  if (post::EnclosingCall::is_in_pipeline_on(mailbox())) {
    throw Error(
        "a stage cannot make a Granule call on its own pipeline's communicator, nor a mapped "
        "function on its map's");
  }
  if (office.open_calls() == 0) {
    if (door_.lent) throw Error("an agent's communicator is valid only during its run");
    if (mailbox().failure()) {
      mailbox().set_error_timeout(post::without_abort);
      office.settle();
    }
    mailbox().set_error_timeout(error_timeout);
  }
  depth_ = office.enter();
}

Session::~Session() {
  if (!open_) return;
  Office& office = *door_.office;
  if (office.is_open()) {
    if (std::uncaught_exceptions() > exceptions_at_start_) {
      mailbox().fail(std::make_exception_ptr(Error("an exception left the scope of a Meter")));
    } else if (is_outermost()) {
      office.conclude_quietly(depth_);
    }
  }
  leave();
  if (office.is_open() && office.open_calls() == 0 && mailbox().failure()) office.linger();
}

MPI_Comm Session::lend_communicator(int skipped) {
  Group all = group(post::Traffic::host);
  return door_.office->lend(door_, comm_, all, skipped);
}

void Session::mark_returned() const {
  if (is_outermost() && depth_ == 0) mailbox().set_progress(post::Progress::returned);
}

void Session::agree(std::span<std::byte> value, std::uint32_t type) {
  expect_open();
  door_.office->agree(group(), value, type);
}

void Session::close(std::span<std::byte> value, std::uint32_t type) {
  is_outermost() ? door_.office->conclude(depth_, value, type) : agree(value, type);
  leave();
}

void Session::close() {
  if (is_outermost()) door_.office->conclude(depth_);
  leave();
}

void Session::expect_open() const {
  if (!door_.office->is_open()) throw Error("the communicator has been freed, or MPI has ended");
}

bool Session::is_outermost() const { return door_.office->open_calls() == 1; }

void Session::leave() {
  door_.office->leave(depth_);
  open_ = false;
}

void Session::rethrow_on_all_ranks(const std::exception_ptr& error) {
  if (!open_) std::rethrow_exception(error);
  mailbox().fail(error);
  bool outermost = is_outermost();
  leave();
  if (!outermost) std::rethrow_exception(error);
  // Of several ranks that threw, all others name the lowest.
  std::exception_ptr agreed = door_.office->settle();
  std::rethrow_exception(is_remote(error) ? agreed : error);
}

}  // namespace granule
