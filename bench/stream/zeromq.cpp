#include "zeromq.hpp"

#include <unistd.h>
#include <zmq.h>

#include <array>
#include <granule/core/mpi.hpp>
#include <stdexcept>
#include <string>

namespace bench {
namespace {

void check_zeromq(int result) {
  if (result < 0) throw std::runtime_error(std::string("ZeroMQ: ") + zmq_strerror(zmq_errno()));
}

}  // namespace

struct ZeroMq::Message {
  zmq_msg_t content;
};

ZeroMq::ZeroMq(bool uses_tcp) : context_(zmq_ctx_new()), message_(std::make_unique<Message>()) {
  bool sends = granule::rank_in(MPI_COMM_WORLD) == 0;
  socket_ = zmq_socket(context_, sends ? ZMQ_PUSH : ZMQ_PULL);
  zmq_msg_init(&message_->content);
  std::array<char, 256> endpoint{};
  if (!sends) {
    std::string unix_socket = "ipc://@granule-bench-" + std::to_string(::getpid());
    check_zeromq(zmq_bind(socket_, uses_tcp ? "tcp://127.0.0.1:*" : unix_socket.c_str()));
    std::size_t size = endpoint.size();
    check_zeromq(zmq_getsockopt(socket_, ZMQ_LAST_ENDPOINT, endpoint.data(), &size));
  }
  MPI_Bcast(endpoint.data(), endpoint.size(), MPI_CHAR, 1, MPI_COMM_WORLD);
  if (sends) check_zeromq(zmq_connect(socket_, endpoint.data()));
}

ZeroMq::~ZeroMq() {
  zmq_msg_close(&message_->content);
  zmq_close(socket_);
  zmq_ctx_term(context_);
}

void ZeroMq::send(std::span<const std::byte> bytes) {
  check_zeromq(zmq_send(socket_, bytes.data(), bytes.size(), 0));
}

void ZeroMq::send_lasting(std::span<const std::byte> bytes) {
  check_zeromq(zmq_send_const(socket_, bytes.data(), bytes.size(), 0));
}

std::span<const std::byte> ZeroMq::receive() {
  zmq_msg_t* content = &message_->content;
  check_zeromq(zmq_msg_recv(content, socket_, 0));
  return {static_cast<const std::byte*>(zmq_msg_data(content)), zmq_msg_size(content)};
}

}  // namespace bench
