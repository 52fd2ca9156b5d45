#include "host/outputs.hpp"

#include <fcntl.h>

#include "files/folder.hpp"
#include "support/catch.hpp"

namespace {

auto outputs_in(const test::Folder& folder) {
  app::host::Journal journal({}, [] {});
  return list_outputs(granule::files::File::open(folder.path(), O_RDONLY), 100, journal, 8);
}

}  // namespace

TEST_CASE("only plain files with plain names are outputs") {
  const test::Folder owner;
  const test::Folder folder;
  std::filesystem::create_symlink(owner.write("secret", "s"), folder / "link");
  std::filesystem::create_directory(folder / "folder");
  REQUIRE(::mkfifo((folder / "pipe").c_str(), 0600) == 0);
  folder.write("two\nlines", "");
  folder.write("video.mkv", "frames");
  const auto outputs = outputs_in(folder);
  REQUIRE(outputs.size() == 1);
  CHECK(outputs[0].path.filename() == "video.mkv");
  CHECK(outputs[0].size == 6);
}

TEST_CASE("holes and hard links count towards the size of the outputs") {
  const test::Folder folder;
  std::filesystem::resize_file(folder.write("holes", ""), 60);
  CHECK_NOTHROW(outputs_in(folder));
  std::filesystem::create_hard_link(folder / "holes", folder / "again");
  CHECK_THROWS_WITH(outputs_in(folder), test::contains("larger"));
}

TEST_CASE("the number of outputs is limited") {
  const test::Folder folder;
  for (int number = 0; number <= 8; ++number) folder.write(std::to_string(number), "");
  CHECK_THROWS_WITH(outputs_in(folder), test::contains("more than 8"));
}
