#pragma once

#include <string>
#include <string_view>

namespace app::grid {

/// 64 lowercase hexadecimal digits.
std::string sha256_of(std::string_view bytes);
std::string sha256_of_file(const std::string& path);
bool is_sha256(std::string_view text);

/// 128 random bits, in hexadecimal.
std::string random_token();

/// Replaces the file whole, with one that only this user can read.
void save_secret(const std::string& path, std::string_view secret);

/// The token in the file at `path`. If there is none, saves a new one there.
std::string kept_token(const std::string& path);

}  // namespace app::grid
