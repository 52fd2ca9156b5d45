#include "map/peers.hpp"

#include <algorithm>
#include <boost/mpi/communicator.hpp>
#include <deque>
#include <granule/core/mpi.hpp>

namespace bench {
namespace {

constexpr int work_tag = 0;
constexpr int stop_tag = 1;

void serve_fixed_batches(std::size_t batch) {
  // A send may wait for the host, so the next batch's results go to the other buffer.
  std::array buffers{std::vector<double>(batch), std::vector<double>(batch)};
  std::array sends{MPI_REQUEST_NULL, MPI_REQUEST_NULL};
  for (int turn = 0;; turn = 1 - turn) {
    double* values = buffers[turn].data();
    MPI_Status status;
    MPI_Wait(&sends[turn], MPI_STATUS_IGNORE);
    MPI_Recv(values, static_cast<int>(batch), MPI_DOUBLE, 0, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
    if (status.MPI_TAG == stop_tag) break;
    int count = 0;
    MPI_Get_count(&status, MPI_DOUBLE, &count);
    std::transform(values, values + count, values, compute);
    MPI_Isend(values, count, MPI_DOUBLE, 0, work_tag, MPI_COMM_WORLD, &sends[turn]);
  }
  MPI_Waitall(2, sends.data(), MPI_STATUSES_IGNORE);
}

}  // namespace

[[gnu::noinline]] double compute(double steps) {
  double value = steps;
  for (auto left = static_cast<long>(steps); left > 0; --left) value = value * 0.999 + 1;
  return value;
}

std::vector<double> map_in_fixed_batches(const std::vector<double>& items, std::size_t batch) {
  if (granule::rank_in(MPI_COMM_WORLD) != 0)
    return serve_fixed_batches(batch), std::vector<double>();
  std::vector<double> results(items.size());
  std::deque<std::array<MPI_Request, 2>> lent;
  for (std::size_t next = 0; next < items.size();) {
    std::size_t count = std::min(batch, items.size() - next);
    int has_returned = 0;
    if (!lent.empty()) MPI_Testall(2, lent.front().data(), &has_returned, MPI_STATUSES_IGNORE);
    if (has_returned != 0) lent.pop_front();
    if (lent.size() < 2) {
      auto& [send, receive] = lent.emplace_back();
      auto size = static_cast<int>(count);
      MPI_Irecv(&results[next], size, MPI_DOUBLE, 1, work_tag, MPI_COMM_WORLD, &receive);
      MPI_Isend(&items[next], size, MPI_DOUBLE, 1, work_tag, MPI_COMM_WORLD, &send);
    } else {
      std::transform(&items[next], &items[next] + count, &results[next], compute);
    }
    next += count;
  }
  for (auto& requests : lent) MPI_Waitall(2, requests.data(), MPI_STATUSES_IGNORE);
  MPI_Send(nullptr, 0, MPI_DOUBLE, 1, stop_tag, MPI_COMM_WORLD);
  return results;
}

std::vector<double> map_one_at_a_time(const std::vector<double>& items, bool host_works) {
  boost::mpi::communicator world;
  if (world.rank() != 0) {
    for (double item = 0; world.recv(0, boost::mpi::any_tag, item).tag() == work_tag;) {
      world.send(0, work_tag, compute(item));
    }
    return {};
  }
  std::vector<double> results(items.size());
  for (std::size_t next = 0; next < items.size();) {
    std::size_t lent = next++;
    world.send(1, work_tag, items[lent]);
    for (; host_works && next < items.size() && !world.iprobe(1, work_tag); ++next) {
      results[next] = compute(items[next]);
    }
    world.recv(1, work_tag, results[lent]);
  }
  world.send(1, stop_tag, 0.0);
  return results;
}

}  // namespace bench
