#include "host/streams.hpp"

#include <random>

#include "grid/protocol.hpp"
#include "support/catch.hpp"

using app::rank::Event;

namespace {

template <class Cutter>
void add_in_pieces(Cutter& cutter, std::string_view bytes, std::mt19937& random) {
  while (!bytes.empty()) {
    const std::string_view piece = bytes.substr(0, random() % (1 << random() % 14));
    cutter.add(piece);
    bytes.remove_prefix(piece.size());
  }
}

std::string noise(std::mt19937& random) {
  std::string bytes(random() % (1 << random() % 14), '\0');
  for (char& byte : bytes) byte = static_cast<char>(random() % 8);
  return bytes;
}

std::string header(Event event, std::size_t size) {
  const app::rank::EventHeader header{event, static_cast<std::uint32_t>(size)};
  return {reinterpret_cast<const char*>(&header), sizeof header};
}

}  // namespace

TEST_CASE("lines and events do not depend on how their bytes arrive") {
  std::mt19937 random(GENERATE(range(0, 20)));
  std::vector<std::string> bodies;
  std::vector<std::string> short_lines;
  std::string text;
  std::string events;
  for (int count = 0; count < 50; ++count) {
    const std::string& body = bodies.emplace_back(noise(random));
    short_lines.push_back(body.substr(0, app::grid::largest_log_line));
    text += body + "\n";
    events += header(Event::progress, body.size()) + body;
  }

  std::vector<std::string> found;
  app::host::EventCutter event_cutter([&](Event, auto body) { found.emplace_back(body); });
  add_in_pieces(event_cutter, events, random);
  CHECK(found == bodies);

  found.clear();
  app::host::LineCutter line_cutter([&](const auto& line) { found.push_back(line); });
  add_in_pieces(line_cutter, text + "unfinished", random);
  line_cutter.finish();
  short_lines.emplace_back("unfinished");
  CHECK(found == short_lines);
}

TEST_CASE("an event that is too large is refused before its body comes") {
  const auto announce = [](Event event, std::size_t size) {
    app::host::EventCutter([](Event, auto) {}).add(header(event, size));
  };
  CHECK_NOTHROW(announce(Event::preview, app::grid::largest_body));
  CHECK_THROWS(announce(Event::preview, app::grid::largest_body + 1));
  CHECK_THROWS(announce(Event::report, app::grid::largest_body));
  CHECK_THROWS(announce(Event{99}, 0xffff'ffff));
}
