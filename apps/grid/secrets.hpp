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

/// The token in the file at `path`. If there is none, makes one that only this user can read.
std::string kept_token(const std::string& path);

}  // namespace app::grid
