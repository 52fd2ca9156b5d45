#include "manager/certificate.hpp"

#include <openssl/pem.h>
#include <openssl/sha.h>
#include <openssl/x509.h>

#include <array>
#include <filesystem>
#include <granule/files/file.hpp>
#include <memory>
#include <vector>

#include "grid/secrets.hpp"

namespace app::manager {
namespace {

template <class T, class Result>
auto owned(T* object, Result (*release)(T*)) {
  return std::unique_ptr<T, Result (*)(T*)>(object, release);
}

std::string make_key_and_certificate() {
  constexpr long day = 24 * 60 * 60;
  auto key = owned(::EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), ::EVP_PKEY_free);
  auto certificate = owned(::X509_new(), ::X509_free);
  auto text = owned(::BIO_new(::BIO_s_mem()), ::BIO_free);
  X509* x509 = certificate.get();
  // Browsers refuse two certificates with one name and serial number.
  std::string name = "Granule manager " + grid::random_token().substr(0, 8);
  bool is_made =
      key && x509 != nullptr && text &&
      ::X509_NAME_add_entry_by_txt(::X509_get_subject_name(x509), "CN", MBSTRING_ASC,
                                   reinterpret_cast<const unsigned char*>(name.c_str()), -1, -1,
                                   0) &&
      ::X509_set_issuer_name(x509, ::X509_get_subject_name(x509)) &&
      ::X509_set_version(x509, X509_VERSION_3) &&
      ::ASN1_INTEGER_set(::X509_get_serialNumber(x509), 1) &&
      ::X509_gmtime_adj(::X509_getm_notBefore(x509), -day) &&
      ::X509_gmtime_adj(::X509_getm_notAfter(x509), 20 * 365 * day) &&
      ::X509_set_pubkey(x509, key.get()) && ::X509_sign(x509, key.get(), ::EVP_sha256()) &&
      ::PEM_write_bio_PrivateKey(text.get(), key.get(), nullptr, nullptr, 0, nullptr, nullptr) &&
      ::PEM_write_bio_X509(text.get(), x509);
  if (!is_made) throw std::runtime_error("cannot make a TLS certificate");
  char* bytes = nullptr;
  std::size_t size = BIO_get_mem_data(text.get(), &bytes);
  return {bytes, size};
}

template <class T>
std::vector<unsigned char> encoded(const T* object, int (*encode)(const T*, unsigned char**)) {
  std::vector<unsigned char> bytes(encode(object, nullptr));
  unsigned char* cursor = bytes.data();
  encode(object, &cursor);
  return bytes;
}

}  // namespace

Certificate kept_certificate(const std::string& path) {
  if (!std::filesystem::exists(path)) grid::save_secret(path, make_key_and_certificate());
  auto file = owned(::BIO_new_file(path.c_str(), "r"), ::BIO_free);
  auto certificate = owned(::PEM_read_bio_X509(file.get(), nullptr, nullptr, nullptr), ::X509_free);
  if (!certificate)
    throw std::runtime_error(granule::files::in_quotes(path) + " has no certificate");

  auto key = encoded(::X509_get_X509_PUBKEY(certificate.get()), ::i2d_X509_PUBKEY);
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  std::array<unsigned char, 45> base64{};
  ::EVP_EncodeBlock(base64.data(), ::SHA256(key.data(), key.size(), digest.data()), digest.size());
  auto whole = encoded(certificate.get(), ::i2d_X509);
  return {{base64.begin(), base64.end() - 1},
          grid::sha256_of(std::string(whole.begin(), whole.end()))};
}

}  // namespace app::manager
