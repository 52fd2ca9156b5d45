#include <granule/lines/transfer.hpp>

namespace granule::lines {

void shift_text(Group& group, int to, const Text& text, int from, const Sink& sink) {
  constexpr std::uint64_t block_size = std::uint64_t{512} << 10;
  std::uint64_t expected = 0;
  group.shift(to, text.size(), from, expected);
  std::uint64_t to_send = to == nobody ? 0 : text.size();
  Buffer outgoing;
  Buffer incoming;
  for (std::uint64_t done = 0; done < std::max(to_send, expected); done += block_size) {
    auto block_of = [&](std::uint64_t size) {
      return std::min(size - std::min(size, done), block_size);
    };
    std::string_view out;
    if (done < to_send) out = text.view(done, done + block_of(to_send), outgoing);
    std::span in(incoming.reserve(block_of(expected)), block_of(expected));
    int receiver = out.empty() ? nobody : to;
    int sender = in.empty() ? nobody : from;
    // A block leaves only when it is asked for, or blocks would pile up on a rank that is busy.
    bool is_ready = true;
    group.shift(sender, true, receiver, is_ready);
    group.shift(receiver, std::span(out), sender, in);
    if (!in.empty()) sink({in.data(), in.size()});
  }
}

}  // namespace granule::lines
