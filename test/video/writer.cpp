#include <iterator>
#include <sstream>

#include "video/media.hpp"

using namespace test;
using granule::video::Writer;

namespace {

std::vector<double> numbers_in(const std::string& text) {
  std::istringstream words(text);
  return {std::istream_iterator<double>(words), {}};
}

/// When a track is first loud, in seconds after the first picture.
double onset(const std::string& path) {
  std::string samples =
      ffmpeg("-copyts -i " + path +
             " -af aresample=8000:async=1:first_pts=0:min_hard_comp=0.001 -ac 1 -f s8 -");
  auto loud =
      std::ranges::find_if(samples, [](signed char sample) { return std::abs(sample) > 8; });
  return static_cast<double>(loud - samples.begin()) / 8000 -
         numbers_in(probe(path, "v", "frame=best_effort_timestamp_time")).at(0);
}

}  // namespace

TEST_CASE("a lossless codec and images keep every bit") {
  Folder folder;
  ffmpeg(moving_colours + "-s 33x17 " + folder / "in%d.png");
  auto frames = read_all(folder / "in%d.png");
  CHECK(distance(shown_pixels(write_all(frames, folder / "out.mkv", {.codec = "ffv1"})),
                 pixels_of(frames)) == 0);
  CHECK(distance(shown_pixels(write_all(frames, folder / "out%03d.png")), pixels_of(frames)) == 0);
  write_all(frames, folder / "out%d.webp");
  CHECK(folder.count() == 31);
}

TEST_CASE("every usual container shows the same colours, at even and odd sizes") {
  Folder folder;
  std::string size = GENERATE("96:64", "95:63");
  ffmpeg(moving_colours +
         "-c:v ffv1 -pix_fmt yuv444p -colorspace bt709 -color_range pc -vf scale=" + size +
         ":out_color_matrix=bt709:out_range=pc " + folder / "in.mkv");
  auto frames = read_all(folder / "in.mkv");
  std::vector<std::string> paths;
  for (std::string name : {"out.mp4", "out.webm", "out.avi", "out.y4m", "out%d.jpg"}) {
    paths.push_back(write_all(frames, folder / name));
  }
  for (int index = 0; const std::string& shown : shown_pixels(paths)) {
    const std::string& path = paths[index++];
    CAPTURE(size, path);
    CHECK(distance(shown, pixels_of(frames)) < 3);
  }
  on_every_target([&] {
    CHECK(distance(pixels_of(read_all(write_all(frames, folder / "out.y4m"))), pixels_of(frames)) <
          2);
  });
}

TEST_CASE("colour tags, pixel shape and title are kept") {
  Folder folder;
  ffmpeg(moving_colours +
         "-pix_fmt yuv420p -vf setsar=4/3 -colorspace bt2020nc -metadata title=Bird " +
         "-color_primaries bt2020 -color_trc arib-std-b67 " + folder / "in.mp4");
  std::string out = write_all(read_all(folder / "in.mp4"), folder / GENERATE("out.mp4", "out.mkv"));
  CHECK(probe(out, "v",
              "stream=sample_aspect_ratio,pix_fmt,color_range,color_space,color_transfer,"
              "color_primaries:format_tags=title") ==
        "4:3 yuv420p tv bt2020nc arib-std-b67 bt2020 Bird");
}

TEST_CASE("uneven frame times are kept") {
  Folder folder;
  ffmpeg(moving_colours + "-vf settb=1/1000,setpts=N*N*20+N*10 -vsync passthrough -bf 0 " +
         "-enc_time_base 1/1000 " + folder / "in.mkv");
  auto frames = read_all(folder / "in.mkv");
  auto times = numbers_in(probe(folder / "in.mkv", "v", "frame=pts_time"));
  REQUIRE(times.back() == Approx(1.71));
  for (std::string name : {"out.mp4", "out.mkv", "out.webm", "out.gif"}) {
    CAPTURE(name);
    CHECK(numbers_in(probe(write_all(frames, folder / name), "v", "frame=pts_time")) == times);
    CHECK(numbers_in(probe(folder / name, "v", "format=duration")).at(0) == Approx(1.81));
  }
  // This format has one rate, so it repeats frames to last as long.
  CHECK(read_all(write_all(frames, folder / "out.y4m")).back().seconds() ==
        Approx(1.7).margin(0.11));
}

TEST_CASE("frames made by hand follow each other, and are scaled to the first") {
  Folder folder;
  std::vector<Frame> frames(3,
                            {.width = 2, .height = 2, .pixels = std::vector<std::uint8_t>(12, 99)});
  frames[1] = {.width = 1, .height = 1, .pixels = {99, 99, 99}};
  CHECK(probe(write_all(frames, folder / "out.mp4"), "v", "frame=pts,width") == "0 2 512 2 1024 2");
}

TEST_CASE("rotation is kept as a tag in MP4, and applied elsewhere") {
  Folder folder;
  ffmpeg(moving_colours + "-frames 1 " + folder / "in.png");
  auto frames = read_all(folder / "in.png");
  std::vector<std::string> tagged, turned;
  for (int way = 0; way < 8; ++way) {
    double rotation = frames[0].clip.rotation = way % 4 * 90;
    bool mirrored = frames[0].clip.mirrored = way >= 4;
    CAPTURE(rotation, mirrored);
    tagged.push_back(write_all(frames, folder / std::to_string(way) + ".mov", {.codec = "png"}));
    auto again = read_all(tagged.back());
    CHECK(again[0].clip.rotation == Approx(rotation));
    CHECK(again[0].clip.mirrored == mirrored);
    CHECK(bool(again[0].pixels == frames[0].pixels));
    auto image = read_all(write_all(frames, folder / "out.png"));
    CHECK(image[0].width == (way % 2 == 0 ? 96 : 64));
    turned.push_back(pixels_of(image));
  }
  CHECK(bool(turned == shown_pixels(tagged)));
}

TEST_CASE("frames that are turned in different ways all end upright") {
  Folder folder;
  ffmpeg(moving_colours + "-frames 1 -s 32x32 " + folder / "in.png");
  std::vector<Frame> frames(8, read_all(folder / "in.png").at(0)), shown;
  int first = GENERATE(1, 7);
  for (int way = first; Frame & frame : frames) {
    frame.clip.rotation = way % 4 * 90;
    frame.clip.mirrored = way++ % 8 >= 4;
    shown.push_back(upright(frame));
  }
  std::string out = write_all(frames, folder / "out.mov", {.codec = "png"});
  CHECK(distance(shown_pixels(out), pixels_of(shown)) == 0);
}

TEST_CASE("every sound track is kept bit for bit, even beyond the last picture") {
  Folder folder;
  ffmpeg(moving_colours + tone + "-f lavfi -i sine=880:d=3 -map 0 -map 1 -map 2 -c:a:1 mp3 " +
         "-metadata:s:a:1 language=jpn " + folder / "in.mp4");
  std::string out = write_all(read_all(folder / "in.mp4"), folder / "out.mp4");
  CHECK(probe(out, "a", "stream=codec_name:stream_tags=language") == "aac und mp3 jpn");
  auto sound_of = [](const std::string& path) {
    return ffmpeg("-i " + path + " -map a -f framecrc -");
  };
  CHECK(sound_of(out) == sound_of(folder / "in.mp4"));
}

TEST_CASE("sound stays in step, and is converted if the container cannot hold it") {
  auto [in, codec, out, stored] =
      GENERATE(table<std::string, std::string, std::string, std::string>(
          {{"in.mkv", "pcm_u8", "out.mp4", "aac"},
           {"in.mp4", "aac", "out.webm", "opus"},
           {"in.mp4", "aac", "out.mkv", "aac"},
           {"in.ts", "aac", "out.mp4", "aac"},
           {"in.ts", "aac", "out.mkv", "aac"},
           {"in.mkv", "truehd -strict -2", "out.mp4", "aac"},
           {"in.mkv", "truehd -strict -2", "out.mkv", "truehd"},
           {"in.mkv", "flac", "out.ts", "mp2"}}));
  CAPTURE(in, out);
  Folder folder;
  ffmpeg(moving_colours + tone + "-af adelay=400 -c:v libx264 -c:a " + codec + " " + folder / in);
  write_all(read_all(folder / in), folder / out, {.codec = out == "out.ts" ? "h264" : ""});
  CHECK_THAT(probe(folder / out, "a", "stream=codec_name"), contains(stored));
  CHECK(onset(folder / out) == Approx(0.4).margin(0.01));
}

TEST_CASE("sound that an edit has hidden stays hidden") {
  Folder folder;
  ffmpeg(moving_colours + tone + "-af adelay=800 " + folder / "whole.mp4");
  ffmpeg("-ss 0.6 -i " + folder / "whole.mp4" + " -c copy " + folder / "in.mp4");
  std::string out = write_all(read_all(folder / "in.mp4"), folder / GENERATE("out.mp4", "out.mkv"));
  CHECK(numbers_in(probe(out, "v", "stream=start_time")).at(0) < 0.15);
  CHECK(onset(out) == Approx(0.2).margin(0.01));
}

TEST_CASE("nothing is written, and nothing replaced, unless the writer finishes") {
  Folder folder;
  Frame frame{.width = 2, .height = 2, .pixels = std::vector<std::uint8_t>(12)};
  for (const std::string& path :
       {folder.write("old.mp4", "old"), folder / "new.mkv", folder / "%d.png"}) {
    Writer writer(path);
    for (int count = 0; count < 50; ++count) writer.write(frame);
    CHECK(folder.count() == 1);
    CHECK_THROWS_WITH(writer.write(Frame{.width = 2, .height = 2}),
                      contains("cannot have 0 bytes"));
    CHECK_THROWS_WITH(writer.finish(), contains("has failed"));
  }
  CHECK_THROWS_WITH(write_all({frame, frame}, folder / "one.png"), contains("holds one image"));
  CHECK_THROWS_WITH(write_all({}, folder / "none.mp4"), contains("no frames"));
  CHECK_THROWS_WITH(write_all({frame}, "/dev/full", {.format = "mp4"}), contains("No space left"));
  frame.duration = 25 * 3601;
  CHECK_THROWS_WITH(write_all({frame}, folder / "long.y4m"), contains("over an hour"));
  CHECK(folder.count() == 1);
  CHECK(contents(folder / "old.mp4") == "old");
}

TEST_CASE("the writer refuses a bad path, format, codec or option before any frame") {
  Folder folder;
  std::string path = folder / "out.mp4";
  CHECK_THROWS_WITH(Writer(folder / "absent/out.mp4"), contains("No such file"));
  CHECK_THROWS_WITH(Writer(folder / "absent/%d.png"), contains("No such file"));
  CHECK_THROWS_WITH(Writer(folder / "out.abc"), contains("extension names no format"));
  CHECK_THROWS_WITH(Writer(folder / "out.wav"), contains("holds no video"));
  CHECK_THROWS_WITH(Writer(folder / "out.m3u8"), contains("not a single file"));
  CHECK_THROWS_WITH(Writer(path, {.format = "abc"}), contains("no format 'abc'"));
  CHECK_THROWS_WITH(Writer(path, {.codec = "aac"}), contains("no video encoder 'aac'"));
  CHECK_THROWS_WITH(Writer(path, {.codec_options{{"abc", "1"}}}), contains("refuses 'abc=1'"));
  CHECK(folder.count() == 0);
}

TEST_CASE("the encoder's options outrank the defaults") {
  Folder folder;
  ffmpeg(moving_colours + folder / "%d.png");
  auto frames = read_all(folder / "%d.png");
  std::string out = write_all(frames, folder / "out.mp4",
                              {.codec_options{{"qp", "0"},
                                              {"pixel_format", "yuv444p"},
                                              {"colorspace", "bt709"},
                                              {"color_range", "pc"}}});
  CHECK(probe(out, "v", "stream=color_range,color_space") == "pc bt709");
  CHECK(distance(shown_pixels(out), pixels_of(frames)) < 0.5);
}
