#include "manager/server.hpp"

#include <fmt/format.h>

#include <utility>  // Asio 1.74 forgets it.
// clang-format off
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/string.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
// clang-format on
#include <fcntl.h>

#include <granule/files/file.hpp>
#include <optional>
#include <thread>

#include "grid/protocol.hpp"
#include "manager/connections.hpp"
#include "manager/limits.hpp"

namespace app::manager {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;

asio::ip::address parse_address(const std::string& text) {
  error_code error;
  auto address = asio::ip::make_address(text, error);
  if (error)
    throw std::invalid_argument(granule::files::in_quotes(text) + " is not a numeric address");
  return address;
}

/// Beast's serializer would add a quarter to the time that this file takes to compile.
std::string head_of(const Response& response, std::uint64_t size, bool goes_on) {
  auto fields = response.headers;
  if (!goes_on) fields["Connection"] = "close";
  if (response.status != 204) fields["Content-Length"] = std::to_string(size);
  if (!response.content_type.empty()) fields["Content-Type"] = response.content_type;
  fields["Cache-Control"] = "no-store";
  fields["X-Content-Type-Options"] = "nosniff";
  fields["Referrer-Policy"] = "no-referrer";
  fields["Content-Security-Policy"] =
      "default-src 'self'; img-src 'self' blob: data:; media-src blob:; "
      "style-src 'self' 'unsafe-inline'; frame-ancestors 'none'";
  std::string reason(http::obsolete_reason(static_cast<http::status>(response.status)));
  std::string head = fmt::format("HTTP/1.1 {} {}\r\n", response.status, reason);
  for (const auto& [name, value] : fields) head += fmt::format("{}: {}\r\n", name, value);
  return head + "\r\n";
}

/// A socket with TLS or without, as one type, so that Beast is compiled once.
class Stream {
 public:
  Stream(tcp::socket& socket, asio::ssl::context* tls) : socket_(socket) {
    socket.set_option(tcp::no_delay(true));
    if (tls != nullptr) tls_.emplace(socket, *tls).handshake(asio::ssl::stream_base::server);
  }

  std::size_t read_some(const auto& buffers, auto&... error) {
    return tls_ ? tls_->read_some(buffers, error...) : socket_.read_some(buffers, error...);
  }
  std::size_t write_some(const auto& buffers, auto&... error) {
    return tls_ ? tls_->write_some(buffers, error...) : socket_.write_some(buffers, error...);
  }

 private:
  tcp::socket& socket_;
  std::optional<asio::ssl::stream<tcp::socket&>> tls_;
};

/// The requests of one connection. Its methods throw `boost::system::system_error` if that breaks.
class Conversation {
 public:
  Conversation(tcp::socket& socket, asio::ssl::context* tls, Connections& connections)
      : socket_(socket), stream_(socket, tls), connections_(connections) {}

  /// Returns whether another request may follow.
  bool answer_next(const Doorkeeper& doorkeeper, Request request) {
    parser_.emplace();
    parser_->header_limit(limits::head_bytes);
    parser_->body_limit(grid::largest_body);
    Response response;
    try {
      read_head(request);
      Admission admission = doorkeeper(request);
      if (admission.has_token) read_body(request);
      response = admission.respond(request);
      if (!response.file.empty()) file_ = granule::files::File::open(response.file, O_RDONLY);
    } catch (const boost::system::system_error&) {
      throw;
    } catch (const std::exception&) {
      response = response_to_exception();
    }
    bool goes_on = parser_->is_done() && parser_->keep_alive();
    write(response, goes_on);
    if (!goes_on) let_peer_read();
    return goes_on;
  }

 private:
  static void check(const error_code& error) {
    if (!error) return;
    if (error == http::error::body_limit)
      throw HttpError(413, fmt::format("a body may have {} bytes", grid::largest_body));
    if (error == http::error::header_limit)
      throw HttpError(431, fmt::format("a head may have {} bytes", limits::head_bytes));
    bool is_malformed = error.category() == make_error_code(http::error::bad_version).category() &&
                        error != http::error::end_of_stream;
    if (is_malformed) throw HttpError(400, error.message());
    throw boost::system::system_error(error);
  }

  void read_head(Request& request) {
    error_code error;
    http::read_header(stream_, buffer_, *parser_, error);
    check(error);
    const auto& head = parser_->get();
    request.method = std::string(head.method_string());
    request.aim_at(std::string(head.target()));
    request.host = std::string(head[http::field::host]);
    request.origin = std::string(head[http::field::origin]);
    auto authorization = head[http::field::authorization];
    if (boost::beast::iequals(authorization.substr(0, 7), "bearer "))
      request.token = std::string(authorization.substr(7));
  }

  void read_body(Request& request) {
    connections_.trust(socket_.native_handle());
    is_trusted_ = true;
    renew();
    if (boost::beast::iequals(parser_->get()[http::field::expect], "100-continue"))
      send("HTTP/1.1 100 Continue\r\n\r\n");
    // Beast reads no more at once than its buffer has room for.
    if (!parser_->is_done()) buffer_.reserve(64 << 10);
    error_code error;
    while (!parser_->is_done() && !error) http::read_some(stream_, buffer_, *parser_, error);
    check(error);
    request.body = std::move(parser_->get().body());
    renew();
  }

  void write(const Response& response, bool goes_on) {
    granule::files::File file = std::exchange(file_, {});
    std::uint64_t size = file ? file.status().st_size : response.body.size();
    renew();
    send(head_of(response, size, goes_on));
    if (parser_->get().method() == http::verb::head) return;
    send(response.body);
    std::vector<char> piece(file ? 256 << 10 : 0);
    // The file may change meanwhile, and the head has promised its size.
    for (std::uint64_t left = file ? size : 0; left > 0; left -= piece.size()) {
      piece.resize(std::min<std::uint64_t>(piece.size(), left));
      if (file.read(piece) < piece.size()) throw std::runtime_error("the file has shrunk");
      send({piece.data(), piece.size()});
    }
  }

  void send(std::string_view bytes) {
    asio::write(stream_, asio::buffer(bytes.data(), bytes.size()));
    renew();
  }

  /// Closing with a body unread would reset the connection, and lose the refusal.
  void let_peer_read() {
    connections_.allow(socket_.native_handle(), std::chrono::seconds(2));
    socket_.shutdown(tcp::socket::shutdown_send);
    std::array<char, 16 << 10> ignored{};
    for (std::size_t total = 0; total < 16 * grid::largest_body;)
      total += socket_.read_some(asio::buffer(ignored));
  }

  /// A connection that shows no token never gets more time.
  void renew() {
    if (is_trusted_) connections_.allow(socket_.native_handle(), limits::time_with_token);
  }

  tcp::socket& socket_;
  Stream stream_;
  Connections& connections_;
  boost::beast::flat_buffer buffer_{1 << 20};
  std::optional<http::request_parser<http::string_body>> parser_;
  granule::files::File file_;
  bool is_trusted_ = false;
};

}  // namespace

class Server::Implementation {
 public:
  Implementation(const tcp::endpoint& endpoint, const std::string& tls_file)
      : acceptor_(context_, endpoint) {
    ::fcntl(acceptor_.native_handle(), F_SETFD, FD_CLOEXEC);
    if (tls_file.empty()) return;
    tls_ = std::make_unique<asio::ssl::context>(asio::ssl::context::tlsv13_server);
    tls_->use_certificate_chain_file(tls_file);
    tls_->use_private_key_file(tls_file, asio::ssl::context::pem);
  }

  ~Implementation() {
    accepting_.request_stop();
    ::shutdown(acceptor_.native_handle(), SHUT_RDWR);
    if (accepting_.joinable()) accepting_.join();
    connections_.drop_all();
  }

  int port() const { return acceptor_.local_endpoint().port(); }
  void drop_laggards() { connections_.drop_overdue(); }

  void start(Doorkeeper doorkeeper) {
    doorkeeper_ = std::move(doorkeeper);
    accepting_ = std::jthread([this](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        try {
          accept_one(stop);
        } catch (const std::exception&) {
          // Out of descriptors or threads, until a connection ends.
          std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
      }
    });
  }

 private:
  void accept_one(const std::stop_token& stop) {
    tcp::endpoint peer;
    tcp::socket accepted = acceptor_.accept(peer);
    Request blank{.peer = peer.address().to_string(), .stop = stop};
    if (!connections_.add(accepted.native_handle(), blank.peer)) return;
    std::shared_ptr<tcp::socket> socket(new tcp::socket(std::move(accepted)), [this](auto* ended) {
      // Once it is removed the server may be gone, and the socket's context with it.
      granule::files::File descriptor(ended->release(), "a connection");
      delete ended;
      connections_.remove(descriptor.descriptor());
    });
    connections_.allow(socket->native_handle(), limits::time_without_token);
    std::thread([this, socket, blank] { converse(*socket, blank); }).detach();
  }

  void converse(tcp::socket& socket, const Request& blank) {
    try {
      Conversation conversation(socket, tls_.get(), connections_);
      while (conversation.answer_next(doorkeeper_, blank)) {
      }
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): there is nobody to tell.
    }
  }

  asio::io_context context_;
  tcp::acceptor acceptor_;
  std::unique_ptr<asio::ssl::context> tls_;
  Doorkeeper doorkeeper_;
  Connections connections_;
  std::jthread accepting_;
};

bool is_loopback(const std::string& address) { return parse_address(address).is_loopback(); }

Server::Server(const std::string& address, int port, const std::string& tls_file) {
  try {
    implementation_ =
        std::make_unique<Implementation>(tcp::endpoint(parse_address(address), port), tls_file);
  } catch (const boost::system::system_error& error) {
    throw std::system_error(error.code(),
                            fmt::format("cannot listen on {}, port {}", address, port));
  }
}

Server::~Server() = default;

int Server::port() const { return implementation_->port(); }

void Server::start(Doorkeeper doorkeeper) { implementation_->start(std::move(doorkeeper)); }

void Server::drop_laggards() { implementation_->drop_laggards(); }

}  // namespace app::manager
