#include "connectors/live/service.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "connectors/live/json_path.hpp"
#include "connectors/live/replies.hpp"
#include "connectors/live/template.hpp"
#include "core/net/address.hpp"
#include "core/net/uri.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::live {
namespace {

constexpr int kMostRedirects = 5;
// Each may be a violation, which costs far more than the two bytes that a value can take.
constexpr std::size_t kMostValues = 1'000'000;

std::size_t count_values(const Value& value) {
  std::size_t count = 1;
  for (const Value& item : value.items()) count += count_values(item);
  for (const Member& member : value.members()) count += count_values(member.value);
  return count;
}

bool is_redirect(const http::Reply& reply) { return reply.status / 100 == 3 && !reply.header("location").empty(); }

bool is_on_loopback(const std::string& url) {
  const std::optional<http::Url> parts = http::parse_url(url);
  return parts && http::is_loopback(parts->host);
}

}  // namespace

const Definition& Service::definition() {
  const std::scoped_lock lock(mutex_);
  if (!definition_) definition_ = std::make_unique<Definition>(settings_.definition);
  return *definition_;
}

Credentials& Service::credentials() {
  const std::scoped_lock lock(mutex_);
  if (!credentials_) credentials_ = std::make_unique<Credentials>(settings_, definition(), trust_, secrets_);
  return *credentials_;
}

void Service::check_settings() {
  try {
    credentials();
    if (!http::is_private_channel(http::parse_url(base_url(nullptr))))
      throw InputError("The base URL is invalid or not https. Plain http is for loopback only.");
  } catch (const InputError& error) {
    throw error.prefixed(settings_.name + ": ");
  }
}

// With no endpoint, the one whose origin gets the credential.
std::string Service::base_url(const Endpoint* endpoint) {
  if (!settings_.base_url.empty()) return with_variables(settings_.base_url, settings_.variables, {});
  const Definition& described = definition();
  if (endpoint == nullptr && described.servers.items().empty())
    endpoint = &described.entities.front().endpoints.begin()->second;
  return server_url(endpoint != nullptr ? endpoint->servers : described.servers, settings_.variables);
}

bool Service::is_own_origin(const std::string& url) {
  const std::optional<http::Url> own = http::parse_url(base_url(nullptr));
  const std::optional<http::Url> other = http::parse_url(url);
  return own && other && http::origin_of(*own) == http::origin_of(*other);
}

std::vector<Parameter> Service::parameters_of(const Endpoint& endpoint) {
  std::vector<Parameter> open = endpoint.parameters;
  std::erase_if(open, [&](const Parameter& one) { return one.is_fixed || credentials().sets(one); });
  for (Parameter& parameter : open)
    parameter.is_required &= parameter.usual.is_null() && settings_.params[parameter.alias].is_null();
  return open;
}

Value Service::completed(const Endpoint& endpoint, const Value& params) const {
  Value all = Value::object();
  for (const Parameter& parameter : endpoint.parameters) {
    for (const Value* value : {&params[parameter.alias], &settings_.params[parameter.alias], &parameter.usual}) {
      if (value->is_null()) continue;
      all.add(parameter.alias, *value);
      break;
    }
  }
  // The paging parameter may be one that the description lacks.
  if (const Value* page = params.find(settings_.paging.param)) all.slot(settings_.paging.param) = *page;
  return all;
}

// Only a file may be had from another origin, and that gets no credential and none of the call's headers.
Service::Answer Service::call(Request request, Transfer transfer, bool may_leave) {
  Credentials& signer = credentials();  // which tells the secrets, too
  bool has_renewed = false;
  bool has_left = false;  // another origin is not to choose what the credential fetches
  for (int redirects = 0;;) {
    const bool is_own = !has_left && is_own_origin(request.url);
    has_left = !is_own;
    if (!is_own && secrets_.occur_in(request.url))
      throw InputError(fmt::format("{} leads to another origin, by a URL that holds the credential.", transfer.what));
    Request sent = request;
    const std::string token = is_own ? signer.sign(sent, base_url(nullptr), transfer.deadline) : "";
    Transfer step = transfer;
    step.is_operators_choice |= is_own || (is_on_loopback(request.url) && is_on_loopback(base_url(nullptr)));
    http::Reply reply = exchange(sent, step, trust_);
    if (reply.status == 401 && is_own && !std::exchange(has_renewed, true) && signer.forget(token)) continue;
    if (reply.status / 100 == 2) return {std::move(reply), std::move(request.url)};
    if (!is_redirect(reply)) throw InputError(refusal_in(reply, transfer.what, secrets_));
    if (++redirects > kMostRedirects) throw InputError(fmt::format("{} was redirected too often.", transfer.what));
    request.url = http::resolve_url(request.url, reply.header("location")).value_or("");
    if (reply.status < 307) request.body.reset();
    if (is_own && is_own_origin(request.url)) continue;
    if (!may_leave) {
      throw InputError(
          fmt::format("{} was redirected to another origin (HTTP {}), which is not followed. If the service has moved, "
                      "change `base_url`.",
                      transfer.what, reply.status));
    }
    request = {request.url};
    transfer.is_operators_choice = false;
  }
}

Value Service::json_of(const Endpoint& endpoint, const http::Reply& reply) {
  constexpr std::size_t kLongestCause = 300;
  if (reply.status == 204) return {};
  std::optional<Value> body = json_in(reply.body, secrets_);
  if (!body) {
    const std::string type = secrets_.hidden_in(reply.header("content-type"));
    throw InputError(fmt::format("{} was answered with no valid JSON: {} bytes of {}.", endpoint.subject,
                                 reply.body.size(),
                                 type.empty() || !is_utf8(type) ? "no stated type" : printable(abbreviate(type, 80))));
  }
  if (count_values(*body) > kMostValues)
    throw InputError(fmt::format("{} was answered with over {} values. Ask for less.", endpoint.subject, kMostValues));
  if (const std::string cause = failure_in(endpoint, *body, definition().error_check); !cause.empty())
    throw InputError(fmt::format("{} failed: {}", endpoint.subject, printable(abbreviate(cause, kLongestCause))));
  return std::move(*body);
}

void Service::find_next(const Endpoint& endpoint, const Answer& answer, const Value& body, Page& page) {
  const Paging& paging = settings_.paging;
  const std::string links = answer.reply.header("link");
  const Value next = paging.next.empty() ? Value() : JsonPath(paging.next).first(body);
  const bool has_value = next.is_number() || (next.is_string() && !next.text().empty());
  const std::string link = has_value && paging.param.empty() ? next.text() : link_to(links, "next");
  if (has_value && !paging.param.empty()) {
    page.next.value = next;
  } else if (!link.empty()) {
    const std::string url = http::resolve_url(answer.url, link).value_or("");
    if (is_own_origin(url)) page.next.url = url;
    if (page.next.is_start()) page.obstacle = "The link to the next page leads to another origin than the base URL's.";
  } else if (paging.next.empty() && !page.records.empty() && link_to(links, "prev").empty() &&
             link_to(links, "first").empty() &&
             answer.reply.header("x-total-count") != std::to_string(page.records.size()) &&
             seems_paged(endpoint, page.meta)) {
    page.obstacle = "The service may have more pages. It sent no Link header, and the connector has no `paging`.";
  }
}

Page Service::read_page(const Endpoint& endpoint, const Value& params, const Bookmark& at, Drift& drift,
                        Deadline deadline) {
  Value all = completed(endpoint, params);
  if (!at.value.is_null()) all.slot(settings_.paging.param) = at.value;
  Request request = compose(endpoint, base_url(&endpoint), all);
  if (!at.url.empty()) request.url = at.url;
  const Answer answer = call(std::move(request), {endpoint.subject, deadline}, false);
  const Value body = json_of(endpoint, answer.reply);
  const std::vector<const Value*> records = records_of(endpoint, body);
  if (answer.reply.status != 204) drift.check(body, records);
  Page page{{}, meta_of(endpoint, body, secrets_.hidden_in(answer.reply.header("link")))};
  for (const Value* record : records) page.records.push_back(*record);
  find_next(endpoint, answer, body, page);
  std::erase_if(page.records, [&](const Value& record) { return !is_served(endpoint, record); });
  return page;
}

Value Service::read_record(const Endpoint& endpoint, const Value& params, Drift& drift) {
  const Answer answer =
      call(compose(endpoint, base_url(&endpoint), completed(endpoint, params)), {endpoint.subject, deadline()}, false);
  if (answer.reply.status == 204) return Value::object();
  const Value body = json_of(endpoint, answer.reply);
  const Value& record = JsonPath(endpoint.records).first(body);
  if (record.is_null() || !is_served(endpoint, record))
    throw InputError(fmt::format("{} was answered with no record.", endpoint.subject));
  drift.check(body, {&record});
  return record;
}

File Service::read_file(const Endpoint& endpoint, const Value& params) {
  const Value all = completed(endpoint, params);
  Request request = compose(endpoint, base_url(&endpoint), all);
  Transfer transfer{endpoint.subject, deadline()};
  if (!endpoint.file_url.empty()) {
    request.set_header("Accept", "application/json");
    const Answer described = call(std::move(request), transfer, false);
    const JsonPath path(fill_in(endpoint.file_url, "{", "}",
                                [&](const std::string& name) { return percent_encoded(wire_text(all[name])); }));
    const std::string url = path.first(json_of(endpoint, described.reply)).text();
    if (url.empty())
      throw InputError(fmt::format("{} was answered with no URL at {}.", endpoint.subject, endpoint.file_url));
    request = {http::resolve_url(described.url, url).value_or("")};
    transfer.is_operators_choice = false;
  }
  transfer.most_bytes = kMostFileBytes;
  Answer answer = call(std::move(request), transfer, true);
  // To hide it would break a file of any other kind than plain text.
  if (secrets_.occur_in(answer.reply.body))
    throw InputError(
        fmt::format("The file of {} holds the connector's credential, so it is withheld.", endpoint.subject));
  return {std::move(answer.reply.body), lower_case(answer.reply.header("content-type"))};
}

}  // namespace coremodels::live
