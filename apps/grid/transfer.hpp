#pragma once

// libcurl, for downloads and for calls to the manager.

#include <curl/curl.h>

#include <array>
#include <chrono>
#include <exception>
#include <memory>

#include "grid/download.hpp"

namespace app::grid {

/// The parts of a URL.
class Url {
 public:
  /// Throws `std::invalid_argument` if `text` is malformed.
  explicit Url(const std::string& text);
  /// "" if it lacks that part.
  std::string part(CURLUPart which) const;

 private:
  std::unique_ptr<CURLU, void (*)(CURLU*)> url_{::curl_url(), ::curl_url_cleanup};
};

/// One transfer at a time, over connections that it keeps. It never uses a proxy.
class Transfer {
 public:
  Transfer();

  /// Throws if libcurl lacks the option, since some of them are guards.
  template <class Value>
  void set(CURLoption option, Value value) {
    check(::curl_easy_setopt(easy_.get(), option, value));
  }
  template <class Value>
  Value info(CURLINFO which) const {
    Value value{};
    check(::curl_easy_getinfo(easy_.get(), which, &value));
    return value;
  }
  /// The same for text, or "".
  std::string text(CURLINFO which) const {
    const char* value = info<const char*>(which);
    return value != nullptr ? value : "";
  }

  /// Gives up when nothing has moved for `patience`. Throws only what `sink` throws.
  CURLcode perform(const Sink& sink, std::chrono::seconds patience, const std::stop_token& stop);
  /// Describes what `perform` has just returned.
  std::string explain(CURLcode code) const;

 private:
  static void check(CURLcode code);
  static std::size_t receive(char* bytes, std::size_t, std::size_t count, void* self);
  CURLcode await_end(std::chrono::seconds patience, const std::stop_token& stop);

  std::unique_ptr<CURLM, CURLMcode (*)(CURLM*)> multi_{nullptr, ::curl_multi_cleanup};
  std::unique_ptr<CURL, void (*)(CURL*)> easy_{nullptr, ::curl_easy_cleanup};
  std::array<char, CURL_ERROR_SIZE> error_{};
  const Sink* sink_ = nullptr;
  std::exception_ptr sink_error_;
};

}  // namespace app::grid
