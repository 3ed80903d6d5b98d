#include "connectors/live/replies.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "connectors/live/entities.hpp"
#include "connectors/live/json_path.hpp"
#include "connectors/live/request.hpp"
#include "core/model/naming.hpp"
#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"

namespace coremodels::live {
namespace {

bool is_truthy(const Value& value) {
  if (value.is_boolean() || value.is_number()) return value.text() != "0";
  return !value.text().empty() || !value.items().empty() || !value.members().empty();
}

// Where the description does not tell, or the reply is not as described.
const Value& list_within(const Endpoint& endpoint, const Value& body) {
  std::vector<std::string> lists;
  for (const Member& member : body.members()) {
    if (member.value.is_array() && std::ranges::all_of(member.value.items(), &Value::is_object))
      lists.push_back(member.key);
  }
  const std::string key = enveloped_list(lists, body.find("id") != nullptr, endpoint.path);
  return key.empty() ? body : body[key];
}

bool has_word(const std::string& name, std::initializer_list<std::string_view> wanted) {
  return std::ranges::any_of(split(lower_case(snake_case(to_word(name))), '_'),
                             [&](const std::string& word) { return is_one_of(word, wanted); });
}

}  // namespace

std::vector<const Value*> records_of(const Endpoint& endpoint, const Value& body) {
  std::vector<const Value*> found = JsonPath(endpoint.records).select(body);
  if (endpoint.records.empty() || (found.empty() && body.is_array())) found = {&list_within(endpoint, body)};
  std::vector<const Value*> records;
  for (const Value* match : found) {
    for (const Value& item : match->items()) records.push_back(&item);
    if (!match->is_array() && !match->is_null()) records.push_back(match);
  }
  return records;
}

// The filter may keep private records back, so one that is not understood is never passed over.
bool is_served(const Endpoint& endpoint, const Value& record) {
  if (endpoint.filter.empty()) return true;
  std::vector<std::string> words = split(replace_all(replace_all(endpoint.filter, "{{", " "), "}}", " "), ' ');
  std::erase(words, "");
  const bool is_negated = words.size() == 2 && words.front() == "not";
  const std::vector<std::string> path = split(words.size() == (is_negated ? 2U : 1U) ? words.back() : "", '.');
  if (path.size() < 2 || path.front() != "record" || !std::ranges::all_of(path, is_identifier))
    throw InputError(
        fmt::format("{} has a record filter that is not understood: {}", endpoint.subject, endpoint.filter));
  return is_truthy(JsonPath(join({path.begin() + 1, path.end()}, ".")).first(record)) != is_negated;
}

std::string link_to(std::string_view header, std::string_view relation) {
  for (std::size_t open = header.find('<'); open != std::string_view::npos;) {
    const std::size_t close = header.find('>', open);
    if (close == std::string_view::npos) break;
    const std::size_t next = header.find('<', close);
    for (const std::string& attribute : split(header.substr(close + 1, next - close - 1), ';')) {
      std::string words = " " + lower_case(attribute) + " ";
      std::ranges::replace_if(
          words, [](char letter) { return is_among(letter, "=\"',\t"); }, ' ');
      if (trim(words).starts_with("rel ") && words.find(fmt::format(" {} ", relation)) != std::string::npos)
        return std::string(trim(header.substr(open + 1, close - open - 1)));
    }
    open = next;
  }
  return "";
}

Value meta_of(const Endpoint& endpoint, const Value& body, const std::string& link_header) {
  constexpr std::string_view kLink = "@link.";
  Value meta = Value::object();
  for (const Member& entry : endpoint.meta.members()) {
    const std::string& path = entry.value.text();
    Value found =
        path.starts_with(kLink) ? Value(link_to(link_header, path.substr(kLink.size()))) : JsonPath(path).first(body);
    if (!path.empty() && !found.is_null() && !found.is_text("")) meta.add(entry.key, std::move(found));
  }
  if (!endpoint.graphql.is_null() && !body["errors"].items().empty()) meta.slot("errors") = body["errors"];
  return meta;
}

bool seems_paged(const Endpoint& endpoint, const Value& meta) {
  for (const Member& entry : meta.members()) {
    if (entry.value.is_boolean() && has_word(entry.key, {"more", "next"})) return entry.value.is_true();
  }
  const auto leads_on = [](const std::string& name) {
    return has_word(name, {"next", "cursor", "offset", "page", "skip"}) ||
           is_one_of(lower_case(name), {"after", "starting_after", "start", "startat", "marker", "continue"});
  };
  // Where the description extracts the way on, a reply without it is the last.
  if (std::ranges::any_of(endpoint.meta.members(), leads_on, &Member::key))
    return std::ranges::any_of(meta.members(),
                               [&](const Member& one) { return leads_on(one.key) && is_truthy(one.value); });
  return std::ranges::any_of(endpoint.parameters, [&](const Parameter& one) {
    return one.place != Parameter::Place::Path && leads_on(one.name);
  });
}

std::string failure_in(const Endpoint& endpoint, const Value& body, const Value& error_check) {
  if (!endpoint.graphql.is_null() && !body["errors"].items().empty() &&
      (body["data"].is_null() || records_of(endpoint, body).empty()))
    return compact_json(body["errors"]);
  const Value* flag = error_check.is_null() ? nullptr : body.find(error_check["field"].text());
  if (flag == nullptr || canonical_json(*flag) != canonical_json(error_check["on_value"])) return "";
  const Value& message = body[error_check["message_field"].text()];
  return wire_text(is_truthy(message) ? message : body);
}

}  // namespace coremodels::live
