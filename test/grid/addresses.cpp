// Nothing here connects to an address.

#include "grid/address.hpp"
#include "grid/client.hpp"
#include "support/catch.hpp"

using app::grid::Scope;

TEST_CASE("addresses fall in their scopes, up to the edges of each block") {
  auto expect = [](Scope scope, std::initializer_list<const char*> addresses) {
    for (const char* address : addresses) {
      CAPTURE(address);
      CHECK(app::grid::scope_of(address) == scope);
    }
  };
  expect(Scope::loopback, {"127.0.0.1", "127.255.255.255", "0.0.0.0", "0.1.2.3", "::1", "::",
                           "::ffff:127.0.0.1", "::ffff:7f00:1", "::127.0.0.1", "64:ff9b::7f00:1"});
  expect(Scope::link_local, {"169.254.0.0", "169.254.255.255", "::ffff:169.254.1.1", "fe80::1",
                             "febf::1", "224.0.0.1", "255.255.255.255", "ff02::1"});
  expect(Scope::private_network, {"10.0.0.1", "172.16.0.0", "172.31.255.255", "192.168.1.1",
                                  "100.64.0.1", "100.127.255.255", "fd12::1"});
  expect(Scope::internet, {"126.255.255.255", "128.0.0.0", "169.253.255.255", "169.255.0.0",
                           "172.15.255.255", "172.32.0.0", "100.128.0.0", "2001:db8::1"});
}

TEST_CASE("only numeric addresses have a scope") {
  for (const char* text :
       {"", "localhost", "127.1", "0x7f.0.0.1", "1.2.3.4.5", "10.0.0.1 ", "[::1]"})
    CHECK_THROWS_AS(app::grid::scope_of(text), std::invalid_argument);
  CHECK_THROWS_AS(app::grid::scope_of(std::string("10.0.0.1\0x", 10)), std::invalid_argument);
}

TEST_CASE("downloads reach loopback and link-local addresses only where the owner allows") {
  app::grid::DownloadRules rules;
  CHECK(rules.permit("10.1.2.3", 80));
  CHECK(rules.permit("203.0.113.7", 443));
  CHECK_FALSE(rules.permit("127.0.0.1", 8000));
  CHECK_FALSE(rules.permit("169.254.7.7", 80));

  rules.allow("127.0.0.1:8000");
  rules.allow("127.0.0.9");
  rules.allow("[::1]:21");
  CHECK(rules.permit("127.0.0.1", 8000));
  CHECK(rules.permit("::ffff:127.0.0.1", 8000));
  CHECK(rules.permit("127.0.0.9", 1234));
  CHECK(rules.permit("::1", 21));
  CHECK_FALSE(rules.permit("127.0.0.1", 8001));
  CHECK_FALSE(rules.permit("127.0.0.2", 8000));
  CHECK_FALSE(rules.permit("::1", 22));

  for (const char* text : {"", ":", "localhost:80", "127.0.0.1:", "127.0.0.1:0", "127.0.0.1:65536"})
    CHECK_THROWS_AS(rules.allow(text), std::invalid_argument);
}

TEST_CASE("a join string holds all that a host needs, and is refused if it is cut short") {
  const std::string pin = "/a+b//" + std::string(37, 'Z') + "=";
  std::string text = to_string(app::grid::Access{"10.0.0.1", 7700, "0123abcd", pin});
  app::grid::Access access = app::grid::parse_access(text + "\r\n");
  CHECK(access.origin() == "https://10.0.0.1:7700");
  CHECK(access.token == "0123abcd");
  CHECK(access.pin == pin);
  for (std::size_t size = 0; size < text.size(); ++size)
    CHECK_THROWS_AS(app::grid::parse_access(text.substr(0, size)), std::invalid_argument);

  CHECK(app::grid::parse_access("granule://t@127.0.0.1:9/").origin() == "http://127.0.0.1:9");
  CHECK_THROWS_AS(app::grid::parse_access("granule://t@name:9/"), std::invalid_argument);
}
