#include "host/cache.hpp"

#include "files/folder.hpp"
#include "grid/secrets.hpp"
#include "support/catch.hpp"

using app::grid::sha256_of;
using app::host::Cache;

namespace {

/// Returns whether it had to be downloaded.
bool fetch(Cache& cache, const std::string& bytes) {
  bool was_downloaded = false;
  const std::string path = cache.fetch(sha256_of(bytes), [&](const app::grid::Sink& sink) {
    was_downloaded = true;
    for (char byte : bytes) sink({&byte, 1});
  });
  CHECK(test::contents(path) == bytes);
  return was_downloaded;
}

}  // namespace

TEST_CASE("the cache drops what was used longest ago") {
  test::Folder folder;
  const auto in_a_run = [&](const std::string& bytes) {
    Cache cache(folder.path(), 10);
    return fetch(cache, bytes);
  };
  CHECK(in_a_run("aaaa"));
  CHECK(in_a_run("bbbb"));
  CHECK_FALSE(in_a_run("aaaa"));
  CHECK(in_a_run("cccc"));
  CHECK_FALSE(in_a_run("aaaa"));
  CHECK(in_a_run("bbbb"));
  CHECK(folder.count() == 2);
}

TEST_CASE("a run's downloads cannot pass the limit, or push each other out") {
  test::Folder folder;
  Cache cache(folder.path(), 10);
  fetch(cache, "aaaaaa");
  CHECK_THROWS_WITH(fetch(cache, "bbbbb"), test::contains("limit"));
  CHECK_FALSE(fetch(cache, "aaaaaa"));
  CHECK(folder.count() == 1);
}

TEST_CASE("the cache keeps no bytes under another digest") {
  test::Folder folder;
  folder.write("draft", "left by a killed daemon");
  Cache cache(folder.path(), 100);
  const auto impostor = [](const app::grid::Sink& sink) { sink("other"); };
  CHECK_THROWS_WITH(cache.fetch(sha256_of("code"), impostor), test::contains(sha256_of("other")));
  CHECK_THROWS_WITH(cache.fetch("../key", impostor), test::contains("not a SHA-256"));
  CHECK_THROWS(cache.verify(""));
  CHECK(folder.count() == 0);

  folder.write(sha256_of("code"), "damaged");
  cache.verify(sha256_of("code"));
  CHECK(fetch(cache, "code"));
}
