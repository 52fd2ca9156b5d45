#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <granule/files/file.hpp>
#include <system_error>
#include <utility>

namespace granule::files {
namespace {

/// Repeats `step(bytes done)` until `size` bytes have moved or the file ends.
template <class Step>
std::size_t transfer(const File& file, short direction, std::size_t size, Step step) {
  std::size_t done = 0;
  while (done < size) {
    ssize_t moved = step(done);
    if (moved == 0 && direction == POLLIN) break;
    if (moved > 0) {
      done += static_cast<std::size_t>(moved);
    } else if (moved < 0 && errno == EAGAIN) {  // an inherited pipe may be non-blocking
      pollfd waiting{.fd = file.descriptor(), .events = direction};
      ::poll(&waiting, 1, -1);
    } else if (moved == 0 || errno != EINTR) {
      if (moved == 0) errno = ENOSPC;
      throw_system_error(direction == POLLIN ? "read" : "write", file.label());
    }
  }
  return done;
}

File duplicate(int descriptor, std::string_view action, std::string label) {
  int copy = ::fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  if (copy < 0) throw_system_error(action, label);
  return {copy, std::move(label)};
}

}  // namespace

void throw_system_error(std::string_view action, std::string_view subject) {
  int code = errno;
  throw std::system_error(code, std::generic_category(),
                          fmt::format("cannot {} {}", action, subject));
}

std::string in_quotes(std::string_view path) {
  std::string text = "'";
  for (char byte : path) {
    bool is_control = static_cast<unsigned char>(byte) < ' ' || byte == '\x7f';
    text += is_control ? fmt::format("\\x{:02x}", static_cast<int>(byte)) : std::string(1, byte);
  }
  return text + "'";
}

File::File(int descriptor, std::string label) : descriptor_(descriptor), label_(std::move(label)) {}

File::File(File&& other) noexcept { *this = std::move(other); }

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(label_, other.label_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

File File::open(const std::string& path, int flags) {
  std::string label = in_quotes(path);
  int descriptor = ::open(path.c_str(), flags | O_CLOEXEC | O_NOCTTY, 0666);
  if (descriptor < 0) throw_system_error((flags & O_ACCMODE) == O_RDONLY ? "read" : "write", label);
  return {descriptor, std::move(label)};
}

File File::standard_input() { return duplicate(STDIN_FILENO, "read", "standard input"); }

File File::standard_output() { return duplicate(STDOUT_FILENO, "write", "standard output"); }

File File::temporary(const std::string& folder) {
  std::string label = "a temporary file in " + in_quotes(folder);
  int descriptor = ::open(folder.c_str(), O_TMPFILE | O_EXCL | O_RDWR | O_CLOEXEC, 0600);
  if (descriptor < 0 && errno == EOPNOTSUPP) {
    std::string path = folder + "/.granule-XXXXXX";
    descriptor = ::mkostemp(path.data(), O_CLOEXEC);
    if (descriptor >= 0) ::unlink(path.c_str());
  }
  if (descriptor < 0) throw_system_error("create", label);
  return {descriptor, std::move(label)};
}

struct stat File::status() const {
  struct stat result{};
  if (::fstat(descriptor_, &result) != 0) throw_system_error("examine", label_);
  return result;
}

std::size_t File::read(std::span<char> into) const {
  return transfer(*this, POLLIN, into.size(), [&](std::size_t done) {
    return ::read(descriptor_, into.data() + done, into.size() - done);
  });
}

std::size_t File::read_at(std::uint64_t offset, std::span<char> into) const {
  return transfer(*this, POLLIN, into.size(), [&](std::size_t done) {
    return ::pread(descriptor_, into.data() + done, into.size() - done,
                   static_cast<off_t>(offset + done));
  });
}

void File::write(std::string_view bytes) const {
  transfer(*this, POLLOUT, bytes.size(), [&](std::size_t done) {
    return ::write(descriptor_, bytes.data() + done, bytes.size() - done);
  });
}

void File::write_at(std::uint64_t offset, std::string_view bytes) const {
  transfer(*this, POLLOUT, bytes.size(), [&](std::size_t done) {
    return ::pwrite(descriptor_, bytes.data() + done, bytes.size() - done,
                    static_cast<off_t>(offset + done));
  });
}

void File::widen_pipe() const { ::fcntl(descriptor_, F_SETPIPE_SZ, 1 << 20); }

void File::flush() const {
  // Closing any descriptor of a file reports its delayed errors.
  int copy = ::dup(descriptor_);
  if (copy < 0 || ::close(copy) != 0) throw_system_error("write", label_);
}

std::string temporary_folder() {
  const char* folder = std::getenv("TMPDIR");
  return folder != nullptr && *folder != '\0' ? folder : "/tmp";
}

}  // namespace granule::files
