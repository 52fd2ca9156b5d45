#include <algorithm>
#include <granule/core/memory.hpp>
#include <granule/core/platform.hpp>
#include <granule/core/post/letter.hpp>
#include <numeric>

namespace granule::post {
namespace {

MPI_Request start_piece(const Manifest& manifest, std::byte* into, std::size_t size) {
  MPI_Request request = MPI_REQUEST_NULL;
  check_mpi(MPI_Irecv(into, static_cast<int>(size), MPI_BYTE, manifest.from, manifest.tag,
                      manifest.comm, &request));
  return request;
}

void receive_piece(const Manifest& manifest, std::byte* into, std::size_t size) {
  MPI_Request request = start_piece(manifest, into, size);
  platform::Wait(size).complete(request);
}

}  // namespace

bool Prefetched::has_arrived() {
  for (; !pieces.empty(); pieces.pop_back()) {
    int completed = 0;
    check_mpi(MPI_Test(&pieces.back(), &completed, MPI_STATUS_IGNORE));
    if (completed == 0) return false;
  }
  return true;
}

void Prefetched::await() {
  for (; !pieces.empty(); pieces.pop_back()) platform::Wait(size).complete(pieces.back());
}

void Manifest::prefetch() {
  for (; !sizes.empty(); sizes.pop_front()) {
    std::size_t size = sizes.front();
    Prefetched& part = prefetched.emplace_back(Prefetched{allocate_bytes(size), size});
    for (std::size_t done = 0; done < size; done += piece_size) {
      part.pieces.push_back(
          start_piece(*this, part.data.get() + done, std::min(piece_size, size - done)));
    }
  }
}

void Manifest::fetch_next(std::byte* into) {
  if (!prefetched.empty()) {
    prefetched.front().await();
    std::memcpy(into, prefetched.front().data.get(), prefetched.front().size);
    return prefetched.pop_front();
  }
  std::size_t size = sizes.front();
  sizes.pop_front();
  for (std::size_t done = 0; done < size; done += piece_size) {
    receive_piece(*this, into + done, std::min(piece_size, size - done));
  }
}

void Manifest::discard() {
  for (; !prefetched.empty(); prefetched.pop_front()) prefetched.front().await();
  if (sizes.empty()) return;
  auto scratch = allocate_bytes(std::min(piece_size, std::ranges::max(sizes)));
  for (; !sizes.empty(); sizes.pop_front()) {
    for (std::size_t done = 0; done < sizes.front(); done += piece_size) {
      receive_piece(*this, scratch.get(), std::min(piece_size, sizes.front() - done));
    }
  }
}

Parts::~Parts() {
  if (next_part_size() > 0) abandoned_.push_back(std::move(manifest_));
}

std::size_t Parts::next_part_size() const {
  if (!manifest_.prefetched.empty()) return manifest_.prefetched.front().size;
  return manifest_.sizes.empty() ? 0 : manifest_.sizes.front();
}

void Parts::fetch_part(void* into) { manifest_.fetch_next(static_cast<std::byte*>(into)); }

std::unique_ptr<std::byte[]> Parts::take_part() {
  if (manifest_.prefetched.empty()) {
    auto part = allocate_bytes(next_part_size());
    fetch_part(part.get());
    return part;
  }
  manifest_.prefetched.front().await();
  auto part = std::move(manifest_.prefetched.front().data);
  manifest_.prefetched.pop_front();
  return part;
}

std::size_t Parts::unfetched_size() const {
  return std::reduce(manifest_.sizes.begin(), manifest_.sizes.end());
}

void Parts::absorb() {
  manifest_.prefetch();
  std::ranges::for_each(manifest_.prefetched, &Prefetched::await);
}

bool Parts::prefetch() {
  manifest_.prefetch();
  return std::ranges::all_of(manifest_.prefetched, &Prefetched::has_arrived);
}

void Letter::attach(std::unique_ptr<Parts> parts, bool body_apart) {
  parts_ = std::move(parts);
  parts_size_ = parts_->unfetched_size();
  body_apart_ = body_apart;
}

void Letter::keep() {
  if (storage_ != nullptr || body_.empty()) return;
  storage_ = allocate_bytes(body_.size());
  std::ranges::copy(body_, storage_.get());
  body_ = {storage_.get(), body_.size()};
}

void Letter::fetch_body() {
  std::size_t size = parts_->next_part_size();
  storage_ = parts_->take_part();
  body_ = {storage_.get(), size};
  parts_size_ -= size;
  body_apart_ = false;
}

}  // namespace granule::post
