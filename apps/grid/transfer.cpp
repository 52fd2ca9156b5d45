#include "grid/transfer.hpp"

#include <fmt/format.h>

#include <granule/files/file.hpp>
#include <utility>

namespace app::grid {

Url::Url(const std::string& text) {
  CURLUcode code =
      text.find('\0') != std::string::npos
          ? CURLUE_MALFORMED_INPUT
          : ::curl_url_set(url_.get(), CURLUPART_URL, text.c_str(), CURLU_NON_SUPPORT_SCHEME);
  if (code != CURLUE_OK) {
    throw std::invalid_argument(fmt::format("{} is not a URL: {}", granule::files::in_quotes(text),
                                            ::curl_url_strerror(code)));
  }
}

std::string Url::part(CURLUPart which) const {
  char* text = nullptr;
  if (::curl_url_get(url_.get(), which, &text, 0) != CURLUE_OK) return "";
  return std::unique_ptr<char, void (*)(void*)>(text, ::curl_free).get();
}

Transfer::Transfer() {
  static const CURLcode started = ::curl_global_init(CURL_GLOBAL_DEFAULT);
  check(started);
  multi_.reset(::curl_multi_init());
  easy_.reset(::curl_easy_init());
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_PROXY, "");
  set(CURLOPT_ERRORBUFFER, error_.data());
  set(CURLOPT_BUFFERSIZE, 256L << 10);
  set(CURLOPT_WRITEFUNCTION, &Transfer::receive);
  set(CURLOPT_WRITEDATA, this);
}

void Transfer::check(CURLcode code) {
  if (code != CURLE_OK)
    throw std::runtime_error(fmt::format("libcurl: {}", ::curl_easy_strerror(code)));
}

std::size_t Transfer::receive(char* bytes, std::size_t /*one*/, std::size_t count, void* self) {
  auto& transfer = *static_cast<Transfer*>(self);
  try {
    (*transfer.sink_)({bytes, count});
    return count;
  } catch (...) {
    transfer.sink_error_ = std::current_exception();
    return count + 1;
  }
}

CURLcode Transfer::await_end(std::chrono::seconds patience, const std::stop_token& stop) {
  using Clock = std::chrono::steady_clock;
  std::stop_callback wake(stop, [this] { ::curl_multi_wakeup(multi_.get()); });
  curl_off_t moved = 0;
  for (auto deadline = Clock::now() + patience; !stop.stop_requested();) {
    int count = 0;
    if (::curl_multi_perform(multi_.get(), &count) != CURLM_OK) return CURLE_FAILED_INIT;
    if (const CURLMsg* end = ::curl_multi_info_read(multi_.get(), &count)) return end->data.result;

    curl_off_t total =
        info<curl_off_t>(CURLINFO_SIZE_DOWNLOAD_T) + info<curl_off_t>(CURLINFO_SIZE_UPLOAD_T);
    if (std::exchange(moved, total) != total) deadline = Clock::now() + patience;
    auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    if (left.count() <= 0) return CURLE_OPERATION_TIMEDOUT;
    ::curl_multi_poll(multi_.get(), nullptr, 0, static_cast<int>(left.count()), nullptr);
  }
  return CURLE_ABORTED_BY_CALLBACK;
}

CURLcode Transfer::perform(const Sink& sink, std::chrono::seconds patience,
                           const std::stop_token& stop) {
  sink_ = &sink;
  error_[0] = '\0';
  if (::curl_multi_add_handle(multi_.get(), easy_.get()) != CURLM_OK) check(CURLE_FAILED_INIT);
  CURLcode code = await_end(patience, stop);
  ::curl_multi_remove_handle(multi_.get(), easy_.get());
  if (sink_error_) std::rethrow_exception(std::exchange(sink_error_, nullptr));
  return code;
}

std::string Transfer::explain(CURLcode code) const {
  if (code == CURLE_ABORTED_BY_CALLBACK) return "cancelled";
  return error_[0] != '\0' ? error_.data() : ::curl_easy_strerror(code);
}

}  // namespace app::grid
