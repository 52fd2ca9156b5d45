#include <fmt/format.h>

#include "files/folder.hpp"
#include "grid/download.hpp"
#include "grid/protocol.hpp"
#include "grid/secrets.hpp"
#include "support/catch.hpp"
#include "support/web_server.hpp"

namespace {

using app::grid::DownloadRules;
using test::contains;
using test::WebServer;

DownloadRules allowing(std::initializer_list<const WebServer*> servers) {
  DownloadRules rules;
  for (const WebServer* server : servers) rules.allow(fmt::format("127.0.0.1:{}", server->port()));
  return rules;
}

/// The body, or the error's message.
std::string fetched(const std::string& url, const DownloadRules& rules,
                    const std::stop_token& stop = {}) {
  std::string body;
  try {
    app::grid::download(url, rules, [&](std::string_view bytes) { body += bytes; }, stop);
  } catch (const std::exception& error) {
    return error.what();
  }
  return body;
}

std::string redirect_to(const std::string& url) {
  return "HTTP/1.0 302 Found\r\nLocation: " + url + "\r\n\r\n";
}

}  // namespace

TEST_CASE("a download reaches this machine's own server only if it is allowed") {
  WebServer server(WebServer::found("private"));
  WebServer detour(redirect_to(server.url()));
  CHECK(fetched(server.url(), allowing({&server})) == "private");
  CHECK(fetched(detour.url(), allowing({&detour, &server})) == "private");
  CHECK_THAT(fetched(detour.url(), allowing({&detour})), contains("--allow-download"));
  for (const char* name : {"127.0.0.1", "localhost", "127.1", "2130706433", "[::ffff:127.0.0.1]"}) {
    CHECK_THAT(fetched(fmt::format("http://{}:{}/", name, server.port()), {}),
               contains("--allow-download"));
  }
}

TEST_CASE("a download never names a local file") {
  test::Folder folder;
  std::string path = folder.write("secret", "private");
  WebServer detour(redirect_to("file://" + path));
  CHECK_THAT(fetched(path, {}), contains("is not an HTTP, HTTPS or FTP URL"));
  CHECK_THAT(fetched("FILE://" + path, {}), contains("is not an HTTP, HTTPS or FTP URL"));
  CHECK_THAT(fetched(detour.url(), allowing({&detour})), contains("cannot download"));
}

TEST_CASE("a download that fails says why") {
  WebServer missing("HTTP/1.0 404 Not Found\r\n\r\n");
  WebServer cut("HTTP/1.0 200 OK\r\nContent-Length: 9\r\n\r\nhalf");
  WebServer dead_end("HTTP/1.0 300 Multiple Choices\r\n\r\nchoose");
  WebServer silent("");
  DownloadRules rules = allowing({&missing, &cut, &dead_end, &silent});
  CHECK_THAT(fetched(dead_end.url(), rules), contains("status 300"));
  CHECK_THAT(fetched(missing.url(), rules), contains("404"));
  CHECK_THAT(fetched(cut.url(), rules), contains("5 bytes"));

  std::string outcome;
  {
    std::jthread waiting(
        [&](const std::stop_token& stop) { outcome = fetched(silent.url(), rules, stop); });
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
  }
  CHECK_THAT(outcome, contains("cancelled"));
}

TEST_CASE("file names cannot leave their folder") {
  for (const char* name : {"", ".", "..", "../x", "a/b", "a\\b", "a\nb", ".hidden"})
    CHECK_FALSE(app::grid::is_file_name(name));
  CHECK(app::grid::is_file_name("Ferien 1: <été>.mkv"));
}

TEST_CASE("digests are SHA-256, and a token is kept for its owner alone") {
  test::Folder folder;
  const char* of_abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
  CHECK(app::grid::sha256_of("abc") == of_abc);
  std::string large(1'000'001, 'x');
  CHECK(app::grid::sha256_of_file(folder.write("large", large)) == app::grid::sha256_of(large));

  std::string token = app::grid::kept_token(folder / "token");
  CHECK(app::grid::kept_token(folder / "token") == token);
  CHECK(app::grid::kept_token(folder / "other") != token);
  using std::filesystem::perms;
  CHECK(std::filesystem::status(folder / "token").permissions() ==
        (perms::owner_read | perms::owner_write));
}

TEST_CASE("an integer takes no number that it cannot hold") {
  auto read = [](const char* text) {
    return app::grid::parse_json(text).get<app::grid::Machine>();
  };
  CHECK(read(R"({"memory": 18446744073709551615, "load": 1})").memory == UINT64_MAX);
  for (const char* text : {R"({"cores": -1e308})", R"({"cores": 0.5})", R"({"cores": 2147483648})",
                           R"({"memory": -1})"}) {
    CHECK_THROWS_WITH(read(text), contains("whole number"));
  }
  CHECK_THROWS(read("[]"));
}

TEST_CASE("JSON that nests too deep is refused") {
  auto nested = [](std::size_t depth) { return std::string(depth, '[') + std::string(depth, ']'); };
  CHECK(app::grid::parse_json(nested(32)).is_array());
  CHECK_THROWS_WITH(app::grid::parse_json(nested(100'000)), contains("32 deep"));
}
