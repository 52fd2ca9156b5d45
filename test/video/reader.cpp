#include <cstdlib>
#include <granule/core/error.hpp>
#include <random>

#include "support/web_server.hpp"
#include "video/media.hpp"

using namespace test;
using namespace std::chrono_literals;

TEST_CASE("the reader gives the colours that FFmpeg shows") {
  Folder folder;
  std::vector<std::string> paths;
  std::string outputs;
  for (std::string format :
       {"-pix_fmt yuv420p", "-pix_fmt yuv422p", "-pix_fmt gray", "-pix_fmt yuv410p",
        "-pix_fmt yuva444p16le -vf scale=out_range=pc -color_range pc",
        "-pix_fmt yuv420p -vf scale=20:10", "-pix_fmt bgr0",
        "-pix_fmt yuv420p -vf scale=out_color_matrix=bt709 -colorspace bt709",
        "-pix_fmt yuv420p -vf scale=34:64 -chroma_sample_location center",
        "-pix_fmt yuv444p -vf scale=51:33:out_range=pc -color_range pc",
        ("-pix_fmt yuv420p -vf scale=out_color_matrix=bt709:out_range=pc -colorspace bt709"
         " -color_range pc"),
        "-pix_fmt yuv420p10le -vf scale=out_color_matrix=bt2020 -colorspace bt2020nc"}) {
    outputs += format + " -c:v ffv1 " +
               paths.emplace_back(folder / std::to_string(paths.size()) + ".mkv") + " ";
  }
  ffmpeg(moving_colours + outputs);
  for (int index = 0; const std::string& shown : shown_pixels(paths)) {
    const std::string& path = paths[index++];
    CAPTURE(path);
    on_every_target([&] { CHECK(distance(pixels_of(read_all(path)), shown) < 1); });
  }
}

TEST_CASE("an odd size only leaves out a row and a column") {
  Folder folder;
  ffmpeg(moving_colours + "-frames 1 -pix_fmt yuv420p " + folder / "even.y4m");
  ffmpeg("-i " + folder / "even.y4m" + " -vf crop=95:63:0:0:exact=1 " + folder / "odd.y4m");
  on_every_target([&] {
    std::string even = pixels_of(read_all(folder / "even.y4m")), cropped;
    for (std::size_t row = 0; row < 63; ++row) cropped += even.substr(row * 96 * 3, 95 * 3);
    CHECK(distance(pixels_of(read_all(folder / "odd.y4m")), cropped) == 0);
  });
}

TEST_CASE("the reader counts time from the start, even across joined recordings") {
  Folder folder;
  ffmpeg(moving_colours + tone + "-c:v libx264 -output_ts_offset 500 " + folder / "one.ts");
  std::string one = contents(folder / "one.ts");
  auto frames = read_all(folder.write("two.ts", one + one));
  REQUIRE(frames.size() == 20);
  double sound_end = 0;
  for (int index = 0; const Frame& frame : frames) {
    CHECK(frame.seconds() == Approx(0.1 * index++).margin(0.08));
    for (const auto& packet : frame.sound) {
      sound_end = static_cast<double>(packet.time + packet.duration) *
                  frame.clip.sound_tracks.at(0).time_base.value();
    }
  }
  CHECK(sound_end == Approx(2).margin(0.1));
}

TEST_CASE("the reader takes images by number or by wildcard, and awkward names as they are") {
  Folder folder;
  ffmpeg(moving_colours + folder / "%02d.png");
  auto frames = read_all(folder / "%02d.png");
  CHECK(distance(pixels_of(frames), shown_pixels(folder / "%02d.png")) == 0);
  CHECK(frames.back().seconds() == Approx(9.0 / 25));
  CHECK(bool(read_all(folder / "*.png") == frames));
  CHECK(read_all(folder / "*.png", {.frame_rate = {{5, 1}}}).back().seconds() == Approx(9.0 / 5));

  std::string image = contents(folder / "01.png");
  folder.write("camera4711.png", image);
  CHECK(read_all(folder / "camera%d.png").size() == 1);
  CHECK(read_all(folder.write("%02d.png", image)).size() == 1);
  folder.write("at:noon.png", image);
  auto before = std::filesystem::current_path();
  std::filesystem::current_path(folder.path());
  CHECK_NOTHROW(read_all("at:noon.png"));
  std::filesystem::current_path(before);
}

TEST_CASE("the reader takes URLs, even from a server that cannot seek") {
  ::setenv("no_proxy", "127.0.0.1", 1);
  Folder folder;
  std::string path = folder / GENERATE("in.mov", "in.mkv");
  ffmpeg(moving_colours + "-s 320x240 -c:v ffv1 " + path);
  std::string response = WebServer::found(contents(path));
  CHECK(bool(read_all(WebServer(response).url()) == read_all(path)));

  response.resize(response.size() / 2);
  CHECK_THROWS_AS(read_all(WebServer(response).url()), granule::Error);
  CHECK_THROWS_WITH(read_all(WebServer("HTTP/1.0 404 No\r\n\r\n").url()), contains("404"));
  CHECK_THROWS_WITH(read_all(WebServer("").url(), {.timeout = 100ms}), contains("timed out"));
}

TEST_CASE("the reader refuses what is not a video") {
  Folder folder;
  std::string prose;
  for (int line = 0; line < 300; ++line) prose += "Dear diary, today I painted a cockatoo.\n";
  ffmpeg(tone + moving_colours + "-map 0 -map 1 -vf trim=end_frame=1 " + folder / "song.mp3");
  for (const std::string& path : {folder.write("empty.mp4", ""), folder.write("diary.mp4", prose),
                                  folder / "song.mp3", folder.write("diary.txt", prose)}) {
    CHECK_THROWS_WITH(read_all(path), contains(path) && contains("is not a video"));
  }
  CHECK_THROWS_WITH(read_all(folder.write("diary.png", prose)), contains("Invalid PNG"));
  CHECK_THROWS_WITH(read_all(folder / "absent.mp4"), contains("No such file"));
  CHECK_THROWS_WITH(read_all(folder / "*.jpg"), contains("no file matches"));
  CHECK_THROWS_WITH(read_all(folder.path()), contains("Is a directory"));
}

TEST_CASE("the reader refuses a file that is cut short, wherever the cut") {
  Folder folder;
  std::string name = GENERATE("in.mp4", "in.mov", "in.mkv", "in.webm", "in.avi", "in.ts", "in.flv",
                              "in.y4m", "in.gif", "in.ogv", "in.wmv");
  ffmpeg(moving_colours + tone + (name == "in.mov" ? "-movflags faststart " : "") +
         (name == "in.gif" ? "" : "-pix_fmt yuv420p ") + folder / name);
  std::string whole = contents(folder / name);
  REQUIRE(read_all(folder / name).size() == 10);
  for (std::size_t size = 1; size < whole.size(); size += whole.size() / 61) {
    CAPTURE(name, size, whole.size());
    try {
      std::size_t count = read_all(folder.write(name, whole.substr(0, size))).size();
      CHECK(count == 10);  // only an index, which nothing needs, may be lost unnoticed
    } catch (const granule::Error& error) {
      CHECK_THAT(error.what(), contains("cut short"));
    }
  }
}

TEST_CASE("the reader salvages a damaged file when asked to") {
  Folder folder;
  std::string name = GENERATE("in.mp4", "in.mkv");
  ffmpeg(moving_colours + "-crf 1 -movflags faststart " + folder / name);
  std::string bytes = contents(folder / name);
  std::string path = folder.write(name, bytes.substr(0, bytes.size() * 3 / 4));
  CHECK_THROWS_AS(granule::video::Reader(path), granule::video::DamagedVideo);
  std::size_t count = read_all(path, {.salvage = true}).size();
  CHECK((count > 2 && count < 10));
}

TEST_CASE("random damage gives frames, or an error that names the file") {
  Folder folder;
  std::string name = GENERATE("in.mp4", "in.mkv", "in.avi", "in.flv", "in.gif", "in.ogv", "in.wmv");
  ffmpeg(moving_colours + "-frames 3 " + folder / name);
  const std::string whole = contents(folder / name);
  std::mt19937 random(1);
  for (int round = 0; round < 60; ++round) {
    std::string bytes = whole;
    for (std::size_t within : {std::size_t{64}, bytes.size()})
      bytes[random() % within] = static_cast<char>(random());
    try {
      for (const Frame& frame : read_all(folder.write(name, bytes), {.salvage = round % 3 == 0}))
        frame.check();
    } catch (const granule::Error& error) {
      CHECK_THAT(error.what(), contains(name));
    }
  }
}

TEST_CASE("bytes after the end of a container are no damage") {
  Folder folder;
  std::string name = GENERATE("in.mp4", "in.avi", "in.gif", "in.ogv", "in.wmv");
  ffmpeg(moving_colours + folder / name);
  CHECK(read_all(folder.write(name, contents(folder / name) + "Made with a camera")).size() == 10);
}
