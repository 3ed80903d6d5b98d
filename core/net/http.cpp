#include "core/net/http.hpp"

#include <curl/curl.h>
#include <fmt/core.h>
#include <netdb.h>

#include <array>
#include <memory>

#include "core/net/address.hpp"
#include "core/net/library.hpp"
#include "core/text/strings.hpp"

namespace coremodels::http {
namespace {

struct Curl {
  Curl() { COREMODELS_LOAD(file, curl_global_init)(CURL_GLOBAL_DEFAULT); }

  Library file{"libcurl.so.4", "libcurl4"};
  decltype(&curl_easy_init) open = COREMODELS_LOAD(file, curl_easy_init);
  decltype(&curl_easy_cleanup) close = COREMODELS_LOAD(file, curl_easy_cleanup);
  decltype(&curl_easy_setopt) set = COREMODELS_LOAD(file, curl_easy_setopt);
  decltype(&curl_easy_getinfo) get = COREMODELS_LOAD(file, curl_easy_getinfo);
  decltype(&curl_easy_perform) perform = COREMODELS_LOAD(file, curl_easy_perform);
  decltype(&curl_easy_strerror) explain = COREMODELS_LOAD(file, curl_easy_strerror);
  decltype(&curl_slist_append) append = COREMODELS_LOAD(file, curl_slist_append);
  decltype(&curl_slist_free_all) free_list = COREMODELS_LOAD(file, curl_slist_free_all);
  decltype(&curl_getdate) read_date = COREMODELS_LOAD(file, curl_getdate);
  decltype(&curl_url) open_url = COREMODELS_LOAD(file, curl_url);
  decltype(&curl_url_cleanup) close_url = COREMODELS_LOAD(file, curl_url_cleanup);
  decltype(&curl_url_set) set_url = COREMODELS_LOAD(file, curl_url_set);
  decltype(&curl_url_get) get_url = COREMODELS_LOAD(file, curl_url_get);
  decltype(&curl_free) free_text = COREMODELS_LOAD(file, curl_free);
};

const Curl& library() {
  static const Curl curl;
  return curl;
}

struct Transfer {
  const Request& request;
  Reply reply;
};

std::size_t take_body(char* bytes, std::size_t /*one*/, std::size_t count, void* state) {
  auto& [request, reply] = *static_cast<Transfer*>(state);
  if (reply.body.size() + count > request.most_reply_bytes) return 0;
  reply.body.append(bytes, count);
  return count;
}

std::size_t take_header(char* bytes, std::size_t /*one*/, std::size_t count, void* state) {
  const std::string_view line(bytes, count);
  if (const std::size_t colon = line.find(':'); colon != std::string_view::npos) {
    const std::string name = lower_case(line.substr(0, colon));
    std::string& value = static_cast<Transfer*>(state)->reply.headers[name];
    if (name != "link") value.clear();  // which is a list, and may come on several lines
    value.append(value.empty() ? "" : ", ").append(trim(line.substr(colon + 1)));
  }
  return count;
}

curl_socket_t open_admitted_socket(void* state, curlsocktype /*purpose*/, curl_sockaddr* peer) {
  std::array<char, NI_MAXHOST> address{};
  const bool is_admitted =
      getnameinfo(&peer->addr, peer->addrlen, address.data(), address.size(), nullptr, 0, NI_NUMERICHOST) == 0 &&
      static_cast<Transfer*>(state)->request.admits(address.data());
  return is_admitted ? socket(peer->family, peer->socktype, peer->protocol) : CURL_SOCKET_BAD;
}

std::string failure_of(CURLcode code, const Request& request) {
  if (code == CURLE_WRITE_ERROR || code == CURLE_FILESIZE_EXCEEDED)
    return fmt::format("the response is over the size cap of {} MB", request.most_reply_bytes >> 20U);
  if (code == CURLE_OPERATION_TIMEDOUT) return fmt::format("timed out after {} seconds", request.time_limit.count());
  return library().explain(code);
}

}  // namespace

std::string Reply::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found != headers.end() ? found->second : "";
}

Reply send(const Request& request) {
  const Curl& curl = library();
  const std::unique_ptr<CURL, decltype(curl.close)> handle(curl.open(), curl.close);
  const std::unique_ptr<curl_slist, decltype(curl.free_list)> headers(curl.append(nullptr, "Expect:"), curl.free_list);
  for (const std::string& header : request.headers) curl.append(headers.get(), header.c_str());
  Transfer transfer{request, {}};
  const auto set = [&](CURLoption option, auto value) { curl.set(handle.get(), option, value); };
  set(CURLOPT_URL, request.url.c_str());
  set(CURLOPT_PROTOCOLS_STR, "https,http");
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_TIMEOUT, static_cast<long>(request.time_limit.count()));
  set(CURLOPT_HTTPHEADER, headers.get());
  set(CURLOPT_USERAGENT, "coremodels");
  set(CURLOPT_ACCEPT_ENCODING, "");  // all that it can decompress
  set(CURLOPT_MAXFILESIZE_LARGE, static_cast<curl_off_t>(request.most_reply_bytes));
  if (request.body) {
    set(CURLOPT_POSTFIELDS, request.body->c_str());
    set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body->size()));
  }
  if (request.admits) {
    set(CURLOPT_PROXY, "");
    set(CURLOPT_OPENSOCKETFUNCTION, open_admitted_socket);
    set(CURLOPT_OPENSOCKETDATA, &transfer);
  }
  if (!request.ca_file.empty()) set(CURLOPT_CAINFO, request.ca_file.c_str());
  set(CURLOPT_WRITEFUNCTION, take_body);
  set(CURLOPT_WRITEDATA, &transfer);
  set(CURLOPT_HEADERFUNCTION, take_header);
  set(CURLOPT_HEADERDATA, &transfer);
  if (const CURLcode code = curl.perform(handle.get()); code != CURLE_OK) {
    return {.failure = failure_of(code, request)};
  }
  curl.get(handle.get(), CURLINFO_RESPONSE_CODE, &transfer.reply.status);
  return std::move(transfer.reply);
}

std::optional<Url> parse_url(const std::string& text) {
  const Curl& curl = library();
  const std::unique_ptr<CURLU, decltype(curl.close_url)> url(curl.open_url(), curl.close_url);
  if (curl.set_url(url.get(), CURLUPART_URL, text.c_str(), CURLU_NON_SUPPORT_SCHEME) != CURLUE_OK) return std::nullopt;
  const auto part = [&](CURLUPart which) {
    char* found = nullptr;
    curl.get_url(url.get(), which, &found, 0);
    const std::unique_ptr<char, decltype(curl.free_text)> owned(found, curl.free_text);
    return std::string(owned ? found : "");
  };
  return Url{part(CURLUPART_SCHEME), part(CURLUPART_HOST), part(CURLUPART_PORT), part(CURLUPART_PATH)};
}

bool is_private_channel(const std::optional<Url>& url) {
  return url && (url->scheme == "https" || (url->scheme == "http" && is_loopback(url->host)));
}

std::string origin_of(const Url& url) {
  const std::string port = !url.port.empty() ? url.port : url.scheme == "https" ? "443" : "80";
  return fmt::format("{}://{}:{}", url.scheme, lower_case(url.host), port);
}

std::optional<std::string> resolve_url(const std::string& base, const std::string& reference) {
  const Curl& curl = library();
  const std::unique_ptr<CURLU, decltype(curl.close_url)> url(curl.open_url(), curl.close_url);
  char* found = nullptr;
  if (curl.set_url(url.get(), CURLUPART_URL, base.c_str(), 0) == CURLUE_OK &&
      curl.set_url(url.get(), CURLUPART_URL, reference.c_str(), 0) == CURLUE_OK)
    curl.get_url(url.get(), CURLUPART_URL, &found, 0);
  const std::unique_ptr<char, decltype(curl.free_text)> owned(found, curl.free_text);
  return owned ? std::optional<std::string>(found) : std::nullopt;
}

std::optional<std::int64_t> parse_date(const std::string& text) {
  const std::int64_t seconds = library().read_date(text.c_str(), nullptr);
  return seconds >= 0 ? std::optional(seconds) : std::nullopt;
}

}  // namespace coremodels::http
