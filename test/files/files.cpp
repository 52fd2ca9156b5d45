#include <fcntl.h>
#include <unistd.h>

#include <filesystem>
#include <granule/files.hpp>

#include "files/folder.hpp"
#include "support/catch.hpp"

namespace fs = std::filesystem;
using granule::files::File;
using granule::files::Replacement;

namespace {

void replace(const std::string& path, std::string_view text) {
  Replacement replacement(path);
  replacement.file().write(text);
  replacement.commit();
}

}  // namespace

TEST_CASE("a temporary file is private and has no name") {
  test::Folder folder;
  File file = File::temporary(folder.path());
  file.write_at(3, "abc");
  std::string text(8, '-');
  CHECK(file.read_at(4, text) == 2);
  CHECK(text == "bc------");
  CHECK((file.status().st_mode & ALLPERMS) == 0600);
  CHECK(folder.count() == 0);
  CHECK_THROWS_WITH(File::temporary(folder / "none"), test::contains("none': No such file"));
}

TEST_CASE("the old file stays until the draft is committed") {
  test::Folder folder;
  std::string path = folder.write("out", "old");
  bool named = GENERATE(false, true);
  {
    Replacement abandoned(path);
    abandoned.file().write("new");
    if (named) CHECK(test::contents(abandoned.name_draft()) == "new");
  }
  CHECK(test::contents(path) == "old");
  CHECK(folder.count() == 1);

  Replacement replacement(path);
  if (named) replacement.name_draft();
  replacement.file().write("n");
  replacement.commit();
  CHECK(test::contents(path) == "n");
  CHECK(folder.count() == 1);
}

TEST_CASE("a replaced file keeps its mode, and a new one follows the umask") {
  test::Folder folder;
  std::string path = folder.write("out", "old");
  fs::permissions(path, fs::perms{0751});
  replace(path, "new");
  CHECK(fs::status(path).permissions() == fs::perms{0751});

  mode_t before = ::umask(027);
  replace(folder / "fresh", "new");
  ::umask(before);
  CHECK(fs::status(folder / "fresh").permissions() == fs::perms{0640});
}

TEST_CASE("a file that cannot keep its group is opened to nobody new") {
  if (::geteuid() != 0) return;  // Only root can make such a file.
  constexpr uid_t user = 65534;
  constexpr gid_t other_group = 65533;
  auto [before, after] =
      GENERATE(std::pair(0660, 0600), std::pair(0664, 0644), std::pair(0606, 0600));
  test::Folder folder;
  std::string path = folder.write("out", "old");
  fs::permissions(folder.path(), fs::perms::all);
  fs::permissions(path, static_cast<fs::perms>(before));
  REQUIRE(::chown(path.c_str(), user, other_group) == 0);

  REQUIRE(::seteuid(user) == 0);
  CHECK_NOTHROW(replace(path, "new"));
  REQUIRE(::seteuid(0) == 0);
  CHECK(test::contents(path) == "new");
  CHECK(static_cast<int>(fs::status(path).permissions()) == after);
}

TEST_CASE("symbolic links are followed, dangling or not") {
  test::Folder folder;
  fs::create_symlink("second", folder / "first");
  fs::create_symlink("real", folder / "second");
  for (const char* text : {"created", "replaced"}) {
    replace(folder / "first", text);
    CHECK(test::contents(folder / "real") == text);
    CHECK(fs::is_symlink(folder / "first"));
  }
  fs::create_symlink("loop", folder / "loop");
  CHECK_THROWS_WITH(Replacement(folder / "loop"), test::contains("symbolic links"));
}

TEST_CASE("a file named by its descriptor is overwritten, but only by the commit") {
  test::Folder folder;
  std::string path = folder.write("out", "old and long");
  File held = File::open(path, O_WRONLY);
  Replacement replacement("/dev/fd/" + std::to_string(held.descriptor()));
  replacement.file().write("new");
  CHECK(test::contents(path) == "old and long");
  replacement.commit();
  CHECK(test::contents(path) == "new");
  CHECK(held.status().st_size == 3);
}

TEST_CASE("a pipe is written directly") {
  test::Folder folder;
  REQUIRE(::mkfifo((folder / "pipe").c_str(), 0600) == 0);
  File reader = File::open(folder / "pipe", O_RDONLY | O_NONBLOCK);
  replace(folder / "pipe", "through");
  std::string text(7, ' ');
  reader.read(text);
  CHECK(text == "through");
  CHECK(fs::is_fifo(folder / "pipe"));
}

TEST_CASE("a failure names the file and the cause, on one line") {
  test::Folder folder;
  CHECK_THROWS_WITH(Replacement(folder / "a\nb/out"), test::contains("a\\x0ab/out': No such file"));
  CHECK_THROWS_WITH(Replacement(folder.path()), test::contains("Is a directory"));
  CHECK_THROWS_WITH(replace("/dev/full", "x"), "cannot write '/dev/full': No space left on device");
}
