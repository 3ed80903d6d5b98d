#include "connectors/airbyte/envelope.hpp"

#include <fmt/core.h>

#include <optional>

#include "core/model/naming.hpp"
#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::airbyte {
namespace {

bool is_message(const Value& value) { return is_one_of(value["type"].text(), {"CATALOG", "LOG", "TRACE", "CONTROL"}); }

bool is_outside_items(std::span<const std::string_view> keys) {
  if (is_one_of(keys.front(), {"catalog", "syncCatalog"})) keys = keys.subspan(1);
  return keys.size() < 2 || keys.front() != "streams";
}

const Value& catalog_in(const Value& envelope) {
  return envelope["syncCatalog"].is_object() ? envelope["syncCatalog"]
         : envelope["catalog"].is_object()   ? envelope["catalog"]
                                             : envelope;
}

[[noreturn]] void refuse_failed_run(const Value& trace) {
  throw InputError(trace.where, fmt::format("The discover run failed and printed no catalog: {}",
                                            abbreviate(trace["trace"]["error"]["message"].text(), 300)));
}

// None if no line is a protocol message, and the file is therefore no such output.
std::optional<Value> find_catalog_line(const Source& source) {
  const std::string_view text = source.text();
  std::optional<Value> catalog;
  std::optional<Value> failure;
  bool has_messages = false;
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    end = end_of_line(text, begin);
    const std::string_view line = trim(text.substr(begin, end - begin));
    if (!line.starts_with('{') || line.find("\"type\"") == std::string_view::npos) continue;
    Value message;
    try {
      message = parse_json(source, begin, end);
    } catch (const InputError&) {
      if (line.find("\"CATALOG\"") != std::string_view::npos) throw;  // cut short, and no mere log line
    }
    has_messages |= is_message(message);
    if (message["type"].is_text("CATALOG")) {
      if (catalog) throw InputError(message.where, "The file holds a second CATALOG message. Keep one run in a file.");
      catalog = std::move(message);
    } else if (message["trace"]["error"].is_object()) {
      failure = std::move(message);
    }
  }
  if (!catalog && failure) refuse_failed_run(*failure);
  if (!catalog && has_messages) throw InputError({&source, text.size()}, "The discover output has no CATALOG message.");
  return catalog;
}

[[noreturn]] void refuse_envelope(const Value& envelope) {
  if (envelope["trace"]["error"].is_object()) refuse_failed_run(envelope);
  for (const Value* cause : {&envelope["message"], &envelope["detail"], &envelope["error"],
                             &envelope["jobInfo"]["failureReason"]["externalMessage"]}) {
    if (!cause->is_string()) continue;
    throw InputError(cause->where, fmt::format("The file is an error reply, not a catalog: {} Fetch the catalog again.",
                                               compact_json(abbreviate(cause->text(), 300))));
  }
  throw InputError(envelope.where,
                   "The file is not an Airbyte catalog: it has no list 'streams', at the top or under "
                   "'catalog' or 'syncCatalog'.");
}

}  // namespace

const Value& member(const Value& object, std::string_view snake_case_key) {
  const Value& value = object[snake_case_key];
  if (!value.is_null()) return value;
  std::string camel_case = pascal_case(snake_case_key);
  camel_case[0] = to_lower(camel_case[0]);
  return object[camel_case];
}

Value read_envelope(const Source& source) {
  try {
    return parse_json(source, is_outside_items);
  } catch (const InputError&) {
    std::optional<Value> message = find_catalog_line(source);
    if (!message) throw;
    return std::move(*message);
  }
}

const std::vector<Value>& items_of(const Value& envelope) {
  const Value& streams = catalog_in(envelope)["streams"];
  if (!streams.is_array()) refuse_envelope(envelope);
  return streams.items();
}

void visit_entry(const Value& item, const Value& envelope, const KnownObjects& known,
                 const std::function<void(const Entry&)>& visit) {
  static const Value none;
  const Value full = item.is_object() ? parse_json_object(item.where, known) : item;
  const bool is_connection = envelope["syncCatalog"].is_object();
  const bool is_configured = full["stream"].is_object();
  const Value& settings = !is_configured ? none : full["config"].is_object() ? full["config"] : full;
  // In a reply to `discover_schema`, `selected` is only a suggestion.
  const bool is_suggestion = !is_connection && &catalog_in(envelope) != &envelope;
  if (!is_suggestion && settings["selected"].is_boolean() && !settings["selected"].is_true()) return;
  visit({is_configured ? full["stream"] : full, settings, is_connection ? envelope : none});
}

}  // namespace coremodels::airbyte
