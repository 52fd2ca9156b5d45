#pragma once

#include <granule/files/file.hpp>
#include <string>
#include <utility>
#include <vector>

namespace app::host {

using granule::files::File;

/// Returns the result of a system call. If that is negative, throws "cannot `action` `subject`".
int checked(int result, std::string_view action, std::string_view subject);

/// The two ends of a local stream socket.
std::pair<File, File> socket_pair(const std::string& label);

/// Passes copies of `descriptors` over a local socket.
void send_descriptors(const File& socket, const std::vector<int>& descriptors);
/// Returns none if the socket ends first.
std::vector<File> receive_descriptors(const File& socket);

/// What can be read without waiting, up to 64 KiB. Empty if there is nothing, or no more.
std::string read_available(const File& file);

/// A path that leads to an open file or folder, even one that is mounted nowhere.
std::string path_of(const File& file);

}  // namespace app::host
