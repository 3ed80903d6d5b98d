#include "core/net/http.hpp"

#include <curl/curl.h>
#include <dlfcn.h>

#include <memory>

#include "core/text/error.hpp"
#include "core/text/strings.hpp"

namespace coremodels::http {
namespace {

template <class Function>
Function* load(const char* name) {
  static void* const library = dlopen("libcurl.so.4", RTLD_NOW);
  void* const address = library != nullptr ? dlsym(library, name) : nullptr;
  if (address == nullptr) throw InputError("libcurl.so.4 could not be loaded. Install the package libcurl4.");
  return reinterpret_cast<Function*>(address);
}

struct Curl {
  Curl() { load<decltype(curl_global_init)>("curl_global_init")(CURL_GLOBAL_DEFAULT); }

  decltype(&curl_easy_init) open = load<decltype(curl_easy_init)>("curl_easy_init");
  decltype(&curl_easy_cleanup) close = load<decltype(curl_easy_cleanup)>("curl_easy_cleanup");
  decltype(&curl_easy_setopt) set = load<decltype(curl_easy_setopt)>("curl_easy_setopt");
  decltype(&curl_easy_getinfo) get = load<decltype(curl_easy_getinfo)>("curl_easy_getinfo");
  decltype(&curl_easy_perform) perform = load<decltype(curl_easy_perform)>("curl_easy_perform");
  decltype(&curl_easy_strerror) explain = load<decltype(curl_easy_strerror)>("curl_easy_strerror");
  decltype(&curl_slist_append) append = load<decltype(curl_slist_append)>("curl_slist_append");
  decltype(&curl_slist_free_all) free_list = load<decltype(curl_slist_free_all)>("curl_slist_free_all");
  decltype(&curl_getdate) read_date = load<decltype(curl_getdate)>("curl_getdate");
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
    static_cast<Transfer*>(state)->reply.headers[lower_case(line.substr(0, colon))] = trim(line.substr(colon + 1));
  }
  return count;
}

}  // namespace

Reply post(const Request& request) {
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
  set(CURLOPT_POSTFIELDS, request.body.c_str());
  set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
  set(CURLOPT_WRITEFUNCTION, take_body);
  set(CURLOPT_WRITEDATA, &transfer);
  set(CURLOPT_HEADERFUNCTION, take_header);
  set(CURLOPT_HEADERDATA, &transfer);
  if (const CURLcode code = curl.perform(handle.get()); code != CURLE_OK) {
    return {.failure = code == CURLE_WRITE_ERROR ? "The reply is too large" : curl.explain(code)};
  }
  curl.get(handle.get(), CURLINFO_RESPONSE_CODE, &transfer.reply.status);
  return std::move(transfer.reply);
}

std::optional<std::int64_t> parse_date(const std::string& text) {
  const std::int64_t seconds = library().read_date(text.c_str(), nullptr);
  return seconds >= 0 ? std::optional(seconds) : std::nullopt;
}

}  // namespace coremodels::http
