#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace granule::channel {

/// Memory that another process on the same machine can read. It has no name in any file system, so
/// nothing is left behind however the processes end.
class SharedMemory {
 public:
  /// What the other process needs, to find the memory.
  struct Address {
    std::uint64_t host;
    std::uint64_t secret;
    std::uint64_t size;
    int process;
    int descriptor;
  };

  /// Pages cost nothing until they are touched. Both return null where the system does not allow
  /// it.
  static std::unique_ptr<SharedMemory> create(std::size_t size);
  static std::unique_ptr<SharedMemory> attach(const Address& address);

  SharedMemory(const SharedMemory&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;
  ~SharedMemory();

  const Address& address() const { return address_; }
  std::byte* data() const { return data_; }

 private:
  explicit SharedMemory(const Address& address) : address_(address) {}
  bool map(int protection);

  /// Its descriptor is this process's own.
  Address address_;
  std::byte* data_ = nullptr;
};

}  // namespace granule::channel
