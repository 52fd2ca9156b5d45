#include "grid/client.hpp"

#include <fmt/format.h>

#include <cerrno>

#include "grid/transfer.hpp"

namespace app::grid {
namespace {

constexpr std::size_t largest_answer = std::size_t{64} << 20;

class Headers {
 public:
  void add(const std::string& line) {
    list_.reset(::curl_slist_append(list_.release(), line.c_str()));
  }
  curl_slist* get() const { return list_.get(); }

 private:
  std::unique_ptr<curl_slist, void (*)(curl_slist*)> list_{nullptr, ::curl_slist_free_all};
};

Sink appending_to(std::string& text) {
  return [&text](std::string_view bytes) {
    if (text.append(bytes).size() > largest_answer)
      throw std::runtime_error("the manager's answer is too long");
  };
}

Refused refusal(int status, const std::string& text) {
  try {
    Json body = parse_json(text);
    return {status, body.at("error").get<std::string>(), body};
  } catch (const std::exception&) {
    return {
        status, fmt::format("the answer has HTTP status {}, and is not a manager's", status), {}};
  }
}

}  // namespace

std::string Access::origin() const {
  return fmt::format("{}://{}:{}", pin.empty() ? "http" : "https", host, port);
}

std::string to_string(const Access& access) {
  return fmt::format("granule://{}@{}:{}/{}", access.token, access.host, access.port, access.pin);
}

Access parse_access(std::string_view text) {
  try {
    Url url(std::string(text.substr(0, text.find_last_not_of(" \t\r\n") + 1)));
    Access access{url.part(CURLUPART_HOST), std::stoi(url.part(CURLUPART_PORT)),
                  url.part(CURLUPART_USER), url.part(CURLUPART_PATH).substr(1)};
    // A string that has lost its end must not send the token in the clear.
    bool is_safe = access.pin.size() == 44 ||
                   (access.pin.empty() &&
                    (access.host == "[::1]" || scope_of(access.host) == Scope::loopback));
    if (url.part(CURLUPART_SCHEME) == "granule" && !access.token.empty() && is_safe) return access;
  } catch (const std::logic_error&) {  // NOLINT(bugprone-empty-catch): its text shows the token.
  }
  throw std::invalid_argument(
      "that is not a whole string from a manager, like granule://TOKEN@HOST:PORT/KEY");
}

std::string escape(std::string_view text) {
  if (text.empty()) return "";
  char* escaped = ::curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size()));
  return std::unique_ptr<char, void (*)(void*)>(escaped, ::curl_free).get();
}

std::string unescape(std::string_view text) {
  if (text.empty()) return "";
  int size = 0;
  char* plain = ::curl_easy_unescape(nullptr, text.data(), static_cast<int>(text.size()), &size);
  return std::string(std::unique_ptr<char, void (*)(void*)>(plain, ::curl_free).get(), size);
}

Client::Client(Access access)
    : access_(std::move(access)), transfer_(std::make_unique<Transfer>()) {
  if (access_.pin.empty()) return;
  // The pinned key vouches for the manager, in place of an authority and a name.
  transfer_->set(CURLOPT_PINNEDPUBLICKEY, ("sha256//" + access_.pin).c_str());
  transfer_->set(CURLOPT_SSL_VERIFYPEER, 0L);
  transfer_->set(CURLOPT_SSL_VERIFYHOST, 0L);
}

Client::~Client() = default;

void Client::stream(const Call& call, const Sink& sink) {
  Headers headers;
  headers.add("Authorization: Bearer " + access_.token);
  headers.add("Expect:");
  headers.add("Content-Type:");
  transfer_->set(CURLOPT_HTTPHEADER, headers.get());
  transfer_->set(CURLOPT_URL, (access_.origin() + call.path).c_str());
  transfer_->set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(call.body.size()));
  transfer_->set(CURLOPT_POSTFIELDS, call.body.empty() ? "" : call.body.data());
  if (call.method == "GET") transfer_->set(CURLOPT_HTTPGET, 1L);
  transfer_->set(CURLOPT_CUSTOMREQUEST, call.method.c_str());

  auto status = [&] { return static_cast<int>(transfer_->info<long>(CURLINFO_RESPONSE_CODE)); };
  std::string complaint;
  Sink complain = appending_to(complaint);
  CURLcode code =
      transfer_->perform([&](std::string_view bytes) { (status() < 300 ? sink : complain)(bytes); },
                         call.patience, call.stop);
  if (status() >= 300) throw refusal(status(), complaint);
  if (code == CURLE_OK) return;

  std::string cause = code == CURLE_SSL_PINNEDPUBKEYNOTMATCH
                          ? "its certificate is not the pinned one"
                          : transfer_->explain(code);
  throw Unreachable(
      fmt::format("cannot reach the manager at {}: {}", access_.origin(), cause),
      code == CURLE_COULDNT_CONNECT && transfer_->info<long>(CURLINFO_OS_ERRNO) == ECONNREFUSED);
}

Json Client::ask(const Call& call) {
  std::string text;
  stream(call, appending_to(text));
  return text.empty() ? Json() : parse_json(text);
}

std::string Client::local_address() const { return transfer_->text(CURLINFO_LOCAL_IP); }

std::string Client::remote_address() const { return transfer_->text(CURLINFO_PRIMARY_IP); }

}  // namespace app::grid
