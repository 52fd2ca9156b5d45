#include "host/run.hpp"

#include "host/mpi_job.hpp"
#include "host/network.hpp"
#include "host/outputs.hpp"
#include "host/preparation.hpp"
#include "host/supervisor.hpp"

namespace app::host {

Run::Run(Settings settings, const Manager& manager, grid::Machine machine, grid::RunOrder order,
         std::shared_ptr<Journal> journal)
    : settings_(std::move(settings)),
      manager_(manager),
      machine_(std::move(machine)),
      order_(std::move(order)),
      journal_(std::move(journal)),
      worker_([this](const std::stop_token& stop) { work(stop); }) {}

bool Run::follow(const grid::RunOrder& order) {
  if (order.id != order_.id || order.attempt != order_.attempt) return false;
  const std::scoped_lock lock(mutex_);
  step_ = order.step;
  ticket_ = order.ticket;
  changed_.notify_all();
  return true;
}

void Run::work(const std::stop_token& stop) {
  try {
    check_order();
    take_part(stop);
    journal_->enter(grid::Phase::ended);
  } catch (const Failure& failure) {
    journal_->fail(failure.fault, failure.what());
  } catch (const std::exception& error) {
    journal_->fail(grid::Fault::host, error.what());
  }
}

void Run::check_order() const {
  if (!machine_.problem.empty()) throw Failure(grid::Fault::host, machine_.problem);
  if (order_.step != grid::Step::prepare)
    throw Failure(grid::Fault::host, "its daemon was restarted");
  if (order_.rank < 0 || order_.rank >= std::ssize(order_.hosts) ||
      order_.hosts[order_.rank].address != machine_.address) {
    throw Failure(grid::Fault::host, "the run does not have it at " + machine_.address);
  }
  const std::string objection =
      objection_to_peers(machine_.address, order_.hosts, settings_.allow_public);
  if (!objection.empty()) throw Failure(grid::Fault::pipeline, objection);
}

void Run::take_part(const std::stop_token& stop) {
  Contents contents = Preparation(settings_, manager_, *journal_, stop).gather(order_);
  journal_->enter(grid::Phase::ready);

  add_mpi_job(contents, await_launch(stop));
  journal_->enter(grid::Phase::connecting);
  Previews previews(manager_.access(), order_.id);
  Sandbox sandbox(contents, settings_.allowance);
  for (Supervisor supervisor(sandbox, order_, settings_.allowance, *journal_, previews);
       supervisor.serve();) {
    manager_.check(stop);
    if (should_stop()) supervisor.ask_to_stop();
  }

  const File& folder = sandbox.handle(inside::outputs_handle);
  upload(list_outputs(folder, sandbox.scratch().room(), *journal_), order_.id, manager_, *journal_,
         stop);
  previews.flush(stop);
}

grid::RunOrder Run::await_launch(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, stop, [this] {
    return step_ != grid::Step::prepare && (order_.rank == 0 || !ticket_.is_null());
  });
  manager_.check(stop);
  grid::RunOrder order = order_;
  order.ticket = ticket_;
  return order;
}

bool Run::should_stop() {
  const std::scoped_lock lock(mutex_);
  return step_ == grid::Step::stop;
}

}  // namespace app::host
