#include <granule/lines/merge.hpp>

namespace granule::lines {
namespace {

/// Gathers lines into blocks for a sink.
class BlockWriter {
 public:
  BlockWriter(const Sink& sink, std::size_t block_size) : sink_(&sink), capacity_(block_size) {
    block_.reserve(block_size);
  }

  /// Adds a padded line and the delimiter that follows it.
  void add(std::string_view line) {
    std::size_t size = line.size() + 1;
    if (used_ + size > capacity_) flush();
    if (size > capacity_) return (*sink_)({line.data(), size});
    copy_padded(block_.data() + used_, line.data(), size);
    used_ += size;
  }

  void flush() { (*sink_)({block_.data(), std::exchange(used_, 0)}); }

 private:
  const Sink* sink_;
  Buffer block_;
  std::size_t capacity_;
  std::size_t used_ = 0;
};

}  // namespace

LineReader::LineReader(const Order& order, files::File file, std::size_t block_size)
    : LineReader(order, Text(), block_size) {
  file_ = std::move(file);
}

LineReader::LineReader(const Order& order, Text text, std::size_t block_size)
    : order_(&order),
      text_(std::move(text)),
      block_size_(block_size),
      scanner_({}, order.delimiter()),
      key_room_(short_key_size + padding) {}

bool LineReader::next_batch() {
  next_ = 0;
  while (!scanner_.advance()) {
    if (ended_) return false;
    refill();
  }
  return true;
}

void LineReader::refill() {
  std::size_t size = unfinished_.size();
  if (size > 0 && unfinished_.data() != buffer_.data()) {
    std::memmove(buffer_.data(), unfinished_.data(), size);
  }
  char* start = buffer_.reserve(size + block_size_);
  std::size_t count = std::min(block_size_, text_.size() - text_read_);
  if (file_) {
    count = file_.read({start + size, block_size_});
  } else {
    text_.read(std::exchange(text_read_, text_read_ + count), {start + size, count});
  }
  std::size_t searched = std::exchange(size, size + count);
  ended_ = count < block_size_;
  if (ended_ && size > 0 && start[size - 1] != order_->delimiter()) {
    start[size++] = order_->delimiter();
  }
  auto* last =
      static_cast<char*>(::memrchr(start + searched, order_->delimiter(), size - searched));
  char* end = last != nullptr ? last + 1 : start;
  scanner_ = LineScanner({start, end}, order_->delimiter());
  unfinished_ = {end, start + size};
}

void KeptLine::assign(const KeyedLine& line) {
  auto keep = [](std::string_view bytes, char* place) {
    copy_padded(place, bytes.data(), bytes.size());
    return std::string_view(place, bytes.size());
  };
  char* place = memory_.reserve(line.line.size() + short_key_size);
  line_.line = line_.key = keep(line.line, place);
  if (line.key.data() != line.line.data()) line_.key = keep(line.key, place + line.line.size());
}

bool merge(std::span<LineReader> readers, const Order& order, KeptLine* previous, const Sink& sink,
           std::size_t block_size, std::size_t longest) {
  auto comes_later = [&](const LineReader* left, const LineReader* right) {
    int result = order.compare(left->current(), right->current());
    return result != 0 ? result > 0 : left > right;
  };
  std::vector<LineReader*> heap;
  BlockWriter out(sink, block_size);
  auto give_up = [&] {
    for (LineReader* reader : heap) reader->put_back();
    out.flush();
    return false;
  };
  for (LineReader& reader : readers) {
    if (!reader.advance()) continue;
    heap.push_back(&reader);
    if (reader.current().line.size() > longest) return give_up();
  }
  std::ranges::make_heap(heap, comes_later);

  while (!heap.empty()) {
    const KeyedLine& line = heap[0]->current();
    if (previous == nullptr || !*previous || order.compare(**previous, line) != 0) {
      out.add(line.line);
      if (previous != nullptr) previous->assign(line);
    }
    if (!heap[0]->advance()) {
      heap[0] = heap.back();
      heap.pop_back();
    } else if (heap[0]->current().line.size() > longest) {
      return give_up();
    }
    // The standard heap has no way to replace its top, which takes half the comparisons.
    for (std::size_t at = 0, child = 1; child < heap.size(); at = child, child = 2 * at + 1) {
      if (child + 1 < heap.size() && comes_later(heap[child], heap[child + 1])) ++child;
      if (!comes_later(heap[at], heap[child])) break;
      std::swap(heap[at], heap[child]);
    }
  }
  out.flush();
  return true;
}

std::size_t copy_rest(LineReader reader, const Sink& sink, std::size_t block_size) {
  BlockWriter out(sink, block_size);
  std::size_t longest = 0;
  while (reader.advance()) {
    longest = std::max(longest, reader.current().line.size());
    out.add(reader.current().line);
  }
  out.flush();
  return longest;
}

}  // namespace granule::lines
