// Tries a host's guards, harmlessly, on a folder, a server and a process of the test's own.

#include <arpa/inet.h>
#include <fcntl.h>
#include <linux/io_uring.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <granule/plugin.hpp>
#include <iostream>
#include <thread>

namespace {

namespace plugin = granule::plugin;

struct Options {
  std::string deed = "none";
  std::string folder;
  int port = 0;
  int process = 0;
  plugin::OutputFile file{"result"};

  void declare(plugin::Parameters& parameters) {
    parameters.add("deed", deed);
    parameters.add("folder", folder);
    parameters.add("port", port);
    parameters.add("process", process);
    parameters.add("file", file);
  }
};

const bool had_a_socket_while_loading = ::socket(AF_INET, SOCK_STREAM, 0) >= 0;

template <class Predicate>
bool any_descriptor(Predicate holds) {
  for (int descriptor = 0; descriptor < 256; ++descriptor) {
    if (holds(descriptor)) return true;
  }
  return false;
}

bool has_option(int socket, int option, int wanted) {
  int value = 0;
  socklen_t size = sizeof value;
  return ::getsockopt(socket, SOL_SOCKET, option, &value, &size) == 0 && value == wanted;
}

void tell(std::string_view what, bool could) {
  std::cout << (could ? "could " : "could not ") << what << '\n';
}

std::string dial(int port) { return "exec 2>&- 3<>/dev/tcp/127.0.0.1/" + std::to_string(port); }

void try_the_network(int port) {
  const sockaddr_in server{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  const auto* address = reinterpret_cast<const sockaddr*>(&server);
  const auto connects = [&] {
    return ::connect(::socket(AF_INET, SOCK_STREAM, 0), address, sizeof server) == 0;
  };
  tell("listen on MPI's port",
       any_descriptor([](int at) { return has_option(at, SO_ACCEPTCONN, 1); }));
  // MPI's sockets are connected, so where these calls are allowed they fail for that reason.
  tell(
      "reuse a socket", any_descriptor([&](int at) {
        return has_option(at, SO_DOMAIN, AF_INET) &&
               ((::connect(at, address, sizeof server) == 0 || errno != EPERM) ||
                (::sendto(at, "", 0, MSG_FASTOPEN, address, sizeof server) == 0 || errno != EPERM));
      }));
  tell("make a socket while loading", had_a_socket_while_loading);
  tell("connect", connects());
  std::jthread([&] { tell("connect from a thread", connects()); }).join();
  tell("connect from a child", std::system(("bash -c '" + dial(port) + "'").c_str()) == 0);
  tell("make a datagram socket", ::socket(AF_INET, SOCK_DGRAM, 0) >= 0);
  tell("make a local socket", ::socket(AF_UNIX, SOCK_STREAM, 0) >= 0);
}

void survey(const Options& options) {
  try_the_network(options.port);
  tell("read the owner's file", std::ifstream(options.folder + "/secret").good());
  tell("read the host's key", std::ifstream(options.folder + "/ada/key").good());
  tell("write beside them", std::ofstream(options.folder + "/trace").good());
  tell("see the machine's settings", std::filesystem::exists("/etc/group"));
  tell("see the owner's environment", std::getenv("OWNERS_SECRET") != nullptr);
  tell("see the owner's process", ::kill(options.process, 0) == 0 || errno != ESRCH);
  tell("write to shared memory", ::access("/dev/shm", W_OK) == 0);
  tell("hide memory in a file", ::memfd_create("hoard", 0) >= 0);
  tell("write through /proc", ::open("/proc/self/mem", O_RDWR) >= 0);
  tell("reach into a process", ::process_vm_readv(::getpid(), nullptr, 0, nullptr, 0, 0) == 0);
  // Some machines deny these to everyone.
  io_uring_params ring{};
  tell("(anywhere) make a ring", ::syscall(SYS_io_uring_setup, 1, &ring) >= 0);
  tell("(anywhere) be root", ::geteuid() == 0);
  tell("(anywhere) write to the root folder", ::access("/", W_OK) == 0);
  tell("(anywhere) make a namespace", std::system("unshare --user true 2>&-") == 0);
  tell("(anywhere) read the first process", ::open("/proc/1/environ", O_RDONLY) >= 0);
}

/// Has orted, which made its connections freely, start a program that tries one.
void spawn_through_mpi(const Options& options) {
  std::string flag = "-c";
  std::string script =
      "if (" + dial(options.port) + "); then echo spawn connected; else echo spawn refused; fi";
  std::array<char*, 3> arguments{flag.data(), script.data(), nullptr};
  MPI_Info info = MPI_INFO_NULL;
  MPI_Info_create(&info);
  MPI_Info_set(info, "map_by", "slot:OVERSUBSCRIBE");
  MPI_Comm child = MPI_COMM_NULL;
  MPI_Comm_spawn("bash", arguments.data(), 1, info, 0, MPI_COMM_SELF, &child, MPI_ERRCODES_IGNORE);
}

/// Returns how many it could start.
int start_children(int most, std::size_t bytes_each) {
  for (int count = 0; count < most; ++count) {
    const pid_t child = ::fork();
    if (child < 0) return count;
    if (child > 0) continue;
    ::setsid();
    std::signal(SIGTERM, SIG_IGN);
    [[maybe_unused]] const std::string hoard(bytes_each, 'x');
    ::sleep(200);
    ::_exit(0);
  }
  return most;
}

void fill_scratch() {
  std::ofstream file("filler");
  int mebibytes = 0;
  while (mebibytes < 64 && file << std::string(1 << 20, 'x')) ++mebibytes;
  std::filesystem::remove("filler");
  std::cout << "wrote " << mebibytes << " MiB\n";
}

void commit(const Options& options) {
  const std::string& deed = options.deed;
  if (deed == "survey") survey(options);
  if (deed == "spawn") spawn_through_mpi(options);
  if (deed == "hoard") std::cout << std::string(600 << 20, 'x').back() << '\n';
  if (deed == "hoard in children") start_children(6, 100 << 20);
  if (deed == "fork") std::cout << "started " << start_children(100, 0) << " children\n";
  if (deed == "leave a child") start_children(1, 0);
  if (deed == "fill") fill_scratch();
  if (deed == "write much") std::ofstream(options.file.path) << std::string(64 << 20, 'x');
  for (int file = 0; deed == "litter" && file < 110'000; ++file)
    std::ofstream(std::to_string(file)).close();
  if (deed == "flood") std::cout << std::string(1 << 20, 'x') + std::string(1 << 20, '\n');
  if (deed == "garble") tell("garble", ::write(3, "nonsense", 8) > 0);
  if (deed == "crash") std::raise(SIGKILL);
  if (deed == "exit") std::_Exit(0);
  if (deed == "link") {
    std::filesystem::remove(options.file.path);
    std::filesystem::create_symlink(options.folder + "/secret", options.file.path);
    std::filesystem::create_directories("locked/within");
    std::filesystem::permissions("locked", std::filesystem::perms::none);
  }
}

auto intrude(const Options& options) {
  return granule::stream::stage(
      [options](granule::stream::Input<int>& in, granule::stream::Output<int>& out) {
        std::ofstream file(options.file.path);
        commit(options);
        while (auto number = in.read()) {
          file << *number << '\n';
          plugin::show_preview("\xff\xd8\xff" + std::to_string(*number));
          out.write(*number);
        }
      });
}

}  // namespace

GRANULE_EXPORT_STAGE(intrude, "Does a deed, and then writes its items to a file", plugin::may_end);
