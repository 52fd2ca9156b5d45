#include "grid/secrets.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <openssl/evp.h>
#include <openssl/rand.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <granule/files/file.hpp>
#include <memory>
#include <vector>

#include "common/small_file.hpp"

namespace app::grid {
namespace {

std::string hexadecimal(std::span<const unsigned char> bytes) {
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

class Sha256 {
 public:
  Sha256() { ::EVP_DigestInit(context_.get(), ::EVP_sha256()); }
  void add(std::string_view bytes) {
    ::EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size());
  }
  std::string finish() {
    std::array<unsigned char, 32> digest{};
    if (::EVP_DigestFinal(context_.get(), digest.data(), nullptr) != 1)
      throw std::runtime_error("cannot compute a SHA-256");
    return hexadecimal(digest);
  }

 private:
  std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context_{::EVP_MD_CTX_new(),
                                                              ::EVP_MD_CTX_free};
};

}  // namespace

std::string sha256_of(std::string_view bytes) {
  Sha256 digest;
  digest.add(bytes);
  return digest.finish();
}

std::string sha256_of_file(const std::string& path) {
  auto file = granule::files::File::open(path, O_RDONLY);
  Sha256 digest;
  std::vector<char> buffer(256 << 10);
  while (std::size_t count = file.read(buffer)) digest.add({buffer.data(), count});
  return digest.finish();
}

bool is_sha256(std::string_view text) {
  return text.size() == 64 && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

std::string random_token() {
  std::array<unsigned char, 16> bytes{};
  if (::RAND_bytes(bytes.data(), bytes.size()) != 1)
    throw std::runtime_error("cannot get random bytes");
  return hexadecimal(bytes);
}

void save_secret(const std::string& path, std::string_view secret) {
  std::string draft = path + ".new";
  std::filesystem::remove(draft);  // One that exists would keep its mode.
  granule::files::File file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600),
                            granule::files::in_quotes(path));
  if (!file) granule::files::throw_system_error("write", file.label());
  file.write(secret);
  if (::fsync(file.descriptor()) != 0) granule::files::throw_system_error("write", file.label());
  std::filesystem::rename(draft, path);
}

std::string kept_token(const std::string& path) {
  std::string token = std::filesystem::exists(path) ? read_whole_file(path, 1) : "";
  token.erase(token.find_last_not_of(" \r\n") + 1);
  if (token.empty()) save_secret(path, token = random_token());
  return token;
}

}  // namespace app::grid
