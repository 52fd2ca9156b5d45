// The manager through its real server, on loopback.

#include <netinet/in.h>

#include <granule/files/file.hpp>
#include <thread>

#include "grid/client.hpp"
#include "manager/certificate.hpp"
#include "manager/connections.hpp"
#include "manager/door.hpp"
#include "manager/fixture.hpp"
#include "manager/routes.hpp"

namespace test {
namespace {

using app::grid::Client;

struct Served : Grid {
  explicit Served(bool with_tls = false)
      : pin(with_tls ? kept_certificate(state / "tls.pem").pin : ""),
        server("127.0.0.1", 0, with_tls ? state / "tls.pem" : "") {
    manager->user_token_digest = app::grid::sha256_of("user");
    manager->join_token_digest = app::grid::sha256_of("join");
    manager->speaks_tls = with_tls;
    server.start([this](const Request& request) { return admit(*manager, request); });
  }

  Client as(const std::string& token) const {
    return Client({"127.0.0.1", server.port(), token, pin});
  }

  int status(const std::string& token, const app::grid::Call& call) const {
    try {
      as(token).stream(call, [](std::string_view) {});
      return 200;
    } catch (const app::grid::Refused& refusal) {
      return refusal.status;
    }
  }

  granule::files::File connect() const {
    granule::files::File socket(::socket(AF_INET, SOCK_STREAM, 0), "a socket");
    sockaddr_in address{AF_INET, htons(server.port()), {htonl(INADDR_LOOPBACK)}};
    REQUIRE(::connect(socket.descriptor(), reinterpret_cast<sockaddr*>(&address), sizeof address) ==
            0);
    return socket;
  }

  /// All that the server answers to these bytes.
  std::string exchange(const std::string& bytes) const {
    auto socket = connect();
    socket.write(bytes);
    ::shutdown(socket.descriptor(), SHUT_WR);
    std::string answer(1 << 20, '\0');
    answer.resize(socket.read(answer));
    return answer;
  }

  std::string pin;
  Server server;
};

}  // namespace

TEST_CASE_METHOD(Served, "every call needs the token of its role") {
  join({"a"});
  const std::map<Role, std::string> tokens{{Role::stranger, "guess"},
                                           {Role::joiner, "join"},
                                           {Role::host, key_of("a")},
                                           {Role::user, "user"}};
  for (auto routes : {user_routes(), host_routes()}) {
    for (const Route& route : routes) {
      std::string path = "/api/" + std::string(route.path);
      std::ranges::replace(path, '*', '1');
      CAPTURE(route.method, path);
      app::grid::Call call{std::string(route.method), path};
      CHECK(status("", call) == 401);
      for (const auto& [role, token] : tokens) {
        int refusal = role == Role::stranger ? 401 : 403;
        CHECK((status(token, call) == refusal) == (role != route.role));
      }
    }
  }
  CHECK(status(key_of("a"), {"POST", "/api/runs", route({"count", "save"}).dump()}) == 403);
}

TEST_CASE_METHOD(Served, "pages of other sites cannot drive the manager") {
  auto answer = [&](const std::string& headers) {
    return exchange("GET /api/hosts HTTP/1.1\r\nAuthorization: Bearer user\r\n" + headers +
                    "\r\n\r\n");
  };
  CHECK_THAT(
      answer("Host: localhost:1\r\nOrigin: http://localhost:1"),
      contains("200 OK") && contains("frame-ancestors 'none'") && !contains("Access-Control"));
  CHECK_THAT(answer("Host: localhost:1\r\nOrigin: http://localhost:2"), contains("403"));
  CHECK_THAT(answer("Host: localhost:1\r\nOrigin: null"), contains("403"));
  CHECK_THAT(answer("Host: rebound.test\r\nOrigin: http://rebound.test"), contains("403"));
}

TEST_CASE_METHOD(Served, "requests have limits of size and rate") {
  CHECK(status("user", {"POST", "/api/runs", std::string(app::grid::largest_body + 1, ' ')}) ==
        413);
  CHECK(status("user", {"POST", "/api/runs", std::string(app::grid::largest_body, ' ')}) == 422);
  CHECK_THAT(exchange("GET /" + std::string(9000, 'x') + " HTTP/1.1\r\n\r\n"), contains("431"));
  CHECK_THAT(exchange("nonsense\r\n\r\n"), contains("400"));

  std::string flood;
  for (int count = 0; count < 1000; ++count)
    flood += "GET /api/hosts HTTP/1.1\r\nHost: localhost\r\n\r\n";
  CHECK_THAT(exchange(flood), contains("401") && contains("429"));
  CHECK(status("user", {.path = "/api/hosts"}) == 200);
}

TEST_CASE("connections without a token are limited in number and time") {
  Connections connections;
  std::array<int, 2> ends{};
  REQUIRE(::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) == 0);
  granule::files::File near(ends[0], "one end");
  granule::files::File far(ends[1], "the other");
  REQUIRE(connections.add(ends[0], "peer"));
  for (int other = -1; other > -static_cast<int>(limits::connections_without_token); --other)
    REQUIRE(connections.add(other, "peer"));
  CHECK_FALSE(connections.add(-1000, "peer"));
  CHECK(connections.add(-1001, "another peer"));
  connections.trust(-1);
  CHECK(connections.add(-1000, "peer"));

  connections.allow(ends[0], -1s);
  connections.drop_overdue();
  std::array<char, 1> byte{};
  CHECK(far.read(byte) == 0);
}

TEST_CASE("with TLS, only the pinned certificate is trusted") {
  Served grid(true);
  CHECK(grid.as("user").get("/api/hosts").is_array());
  grid.pin = kept_certificate(grid.state / "other.pem").pin;
  CHECK_THROWS_WITH(grid.as("user").get("/api/hosts"), contains("not the pinned one"));
  grid.pin = "";
  CHECK_THROWS_AS(grid.as("user").get("/api/hosts"), app::grid::Unreachable);
}

TEST_CASE_METHOD(Served, "a name belongs to the key that joined with it") {
  auto join_as = [&](const char* key) {
    return as("join").post("/api/host/join", app::grid::Joining{"ada", key_of(key)})["name"];
  };
  CHECK(join_as("first") == "ada");
  CHECK(join_as("second") == "ada-2");
  CHECK(join_as("first") == "ada");
  CHECK(status("user", {"DELETE", "/api/hosts/ada"}) == 200);
  CHECK(status(key_of("first"), {.path = "/api/host/orders"}) == 401);
}

TEST_CASE_METHOD(Served, "hosts get their orders at once, and may send only what their run makes") {
  join({"a", "b"});
  Client host = as(key_of("a"));
  Json orders = host.get("/api/host/orders");
  {
    std::jthread waiting(
        [&] { orders = host.get("/api/host/orders?after=" + orders["version"].dump()); });
    std::this_thread::sleep_for(20ms);
    as("user").post("/api/runs", route({"count@a", "save@a"}));
  }
  REQUIRE(orders["run"]["id"] == 1);

  CHECK(status(key_of("b"), {"PUT", "/api/host/runs/1/files/out", "forged"}) == 409);
  CHECK(status(key_of("b"), {"PUT", "/api/host/runs/1/preview", "forged"}) == 409);
  CHECK(status(key_of("a"), {"PUT", "/api/host/runs/1/files/..%2F..%2Ftoken", "forged"}) == 403);
  CHECK(status(key_of("a"), {"PUT", "/api/host/runs/1/files/out", "[1]"}) == 200);
  CHECK(status(key_of("a"), {"PUT", "/api/host/runs/1/preview", "[2]"}) == 200);
  CHECK(as("user").get("/api/runs/1/files/out") == Json{1});
  CHECK(as("user").get("/api/runs/1/preview") == Json{2});
  CHECK(status("user", {.path = "/api/runs/1/files/..%2F..%2Fstate.sqlite"}) == 404);
  std::string way_out =
      "../" + std::filesystem::path(state.path()).filename().string() + "/state.sqlite";
  CHECK(status(key_of("a"), {.path = "/api/host/served/" + app::grid::escape(way_out)}) == 400);
  CHECK(status("user", {"DELETE", "/api/runs/1"}) == 409);
}

}  // namespace test
