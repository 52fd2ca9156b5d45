#include <algorithm>
#include <granule/core/memory.hpp>
#include <granule/core/platform.hpp>
#include <granule/core/post/letter.hpp>
#include <numeric>

namespace granule::post {
namespace {

void receive_piece(const Manifest& manifest, std::byte* into, std::size_t size) {
  MPI_Request request = MPI_REQUEST_NULL;
  check_mpi(MPI_Irecv(into, static_cast<int>(size), MPI_BYTE, manifest.from, manifest.tag,
                      manifest.comm, &request));
  platform::Wait(size).complete(request);
}

}  // namespace

void Manifest::fetch_next(std::byte* into) {
  std::size_t size = sizes.front();
  sizes.pop_front();
  for (std::size_t done = 0; done < size; done += piece_size) {
    receive_piece(*this, into + done, std::min(piece_size, size - done));
  }
}

void Manifest::discard() {
  auto scratch = allocate_bytes(std::min(piece_size, std::ranges::max(sizes)));
  for (; !sizes.empty(); sizes.pop_front()) {
    for (std::size_t done = 0; done < sizes.front(); done += piece_size) {
      receive_piece(*this, scratch.get(), std::min(piece_size, sizes.front() - done));
    }
  }
}

Parts::~Parts() {
  if (!manifest_.sizes.empty()) abandoned_.push_back(std::move(manifest_));
}

std::size_t Parts::next_part_size() const {
  if (!absorbed_.empty()) return absorbed_.front().size;
  return manifest_.sizes.empty() ? 0 : manifest_.sizes.front();
}

void Parts::fetch_part(void* into) {
  if (absorbed_.empty()) return manifest_.fetch_next(static_cast<std::byte*>(into));
  std::memcpy(into, absorbed_.front().data.get(), absorbed_.front().size);
  absorbed_.pop_front();
}

std::size_t Parts::unfetched_size() const {
  return std::reduce(manifest_.sizes.begin(), manifest_.sizes.end());
}

void Parts::absorb() {
  while (!manifest_.sizes.empty()) {
    std::size_t size = manifest_.sizes.front();
    absorbed_.push_back({allocate_bytes(size), size});
    manifest_.fetch_next(absorbed_.back().data.get());
  }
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
  storage_ = allocate_bytes(size);
  parts_->fetch_part(storage_.get());
  body_ = {storage_.get(), size};
  parts_size_ -= size;
  body_apart_ = false;
}

}  // namespace granule::post
