#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <filesystem>
#include <granule/channel/shared_memory.hpp>
#include <random>

namespace granule::channel {

SharedMemory::~SharedMemory() {
  if (data_ != nullptr) ::munmap(data_, address_.size);
  if (address_.descriptor >= 0) ::close(address_.descriptor);
}

bool SharedMemory::map(int protection) {
  void* start = ::mmap(nullptr, address_.size, protection, MAP_SHARED, address_.descriptor, 0);
  if (start != MAP_FAILED) data_ = static_cast<std::byte*>(start);
  return data_ != nullptr;
}

#ifdef __linux__
namespace {

std::uint64_t this_host() {
  utsname names{};
  ::uname(&names);
  return std::hash<std::string_view>{}(names.nodename);
}

std::string name_for(std::uint64_t secret) { return fmt::format("granule-{:016x}", secret); }

}  // namespace

std::unique_ptr<SharedMemory> SharedMemory::create(std::size_t size) {
  // Passing the limit on the size of files would raise a signal.
  if (rlimit limit{}; ::getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur < size)
    return nullptr;
  std::random_device random;
  std::uint64_t secret = std::uniform_int_distribution<std::uint64_t>()(random);
  int descriptor = ::memfd_create(name_for(secret).c_str(), MFD_CLOEXEC);
  std::unique_ptr<SharedMemory> memory(
      new SharedMemory({this_host(), secret, size, ::getpid(), descriptor}));
  bool is_ready =
      ::ftruncate(descriptor, static_cast<off_t>(size)) == 0 && memory->map(PROT_READ | PROT_WRITE);
  return is_ready ? std::move(memory) : nullptr;
}

std::unique_ptr<SharedMemory> SharedMemory::attach(const Address& address) {
  if (address.host != this_host()) return nullptr;
  // In a container the same numbers may mean any file, so it is not opened until its name is seen.
  std::string theirs = fmt::format("/proc/{}/fd/{}", address.process, address.descriptor);
  int handle = ::open(theirs.c_str(), O_PATH | O_CLOEXEC);
  if (handle < 0) return nullptr;
  std::string ours = fmt::format("/proc/self/fd/{}", handle);
  std::error_code ignored;
  bool is_it = std::filesystem::read_symlink(ours, ignored)
                   .string()
                   .starts_with("/memfd:" + name_for(address.secret));
  Address own = address;
  own.descriptor = is_it ? ::open(ours.c_str(), O_RDONLY | O_CLOEXEC) : -1;
  ::close(handle);
  std::unique_ptr<SharedMemory> memory(new SharedMemory(own));
  return memory->map(PROT_READ) ? std::move(memory) : nullptr;
}
#else
std::unique_ptr<SharedMemory> SharedMemory::create(std::size_t /*size*/) { return nullptr; }
std::unique_ptr<SharedMemory> SharedMemory::attach(const Address& /*address*/) { return nullptr; }
#endif

}  // namespace granule::channel
