#include <fmt/core.h>

#include <algorithm>

#include "cli/mcp/entities/download.hpp"
#include "cli/mcp/entities/live_connector.hpp"
#include "cli/mcp/entities/shaping.hpp"
#include "cli/mcp/schemas.hpp"
#include "core/text/json.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::mcp {
namespace {

using live::Verb;

constexpr std::size_t kMostSearchedRows = 10'000;
constexpr std::size_t kMostSearchedPages = 100;
constexpr std::size_t kMostDriftListed = 10;
constexpr std::size_t kRoomForExtracted = 4000;
// Before a parameter of the list whose name `search` has a use of its own for.
constexpr std::string_view kListPrefix = "list_";

std::vector<const Value*> addresses_of(const std::vector<Value>& records) {
  return collect(records, [](const Value& record) { return &record; });
}

// The gravest differences, down to `least`, under `key`.
void add_drift(const live::Drift& drift, Severity least, const std::string& key, Value& holder) {
  constexpr std::size_t kLongest = 200;
  std::vector<live::Difference> all = drift.differences();
  std::erase_if(all, [&](const live::Difference& one) { return one.severity > least; });
  if (all.empty()) return;
  Value listed = Value::array();
  for (std::size_t at = 0; at < std::min(all.size(), kMostDriftListed); ++at) {
    listed.push(Value::object({{"severity", name_of(all[at].severity)},
                               {"code", all[at].code},
                               {"field", abbreviate(all[at].field, kLongest)},
                               {"message", abbreviate(all[at].message, kLongest)},
                               {"count", all[at].count}}));
  }
  holder.slot(key) = std::move(listed);
  if (all.size() > kMostDriftListed) holder.slot(key + "_omitted") = all.size() - kMostDriftListed;
}

// A field that is only new breaks no reader, and is `probe`'s to tell.
void add_drift(const live::Drift& drift, Value& meta) { add_drift(drift, Severity::Warning, "drift", meta); }

// What can be done with one operation of a service.
struct LiveActions {
  live::Service& service() const { return connector.service; }
  Value record_schema() const { return service().definition().record_schema(endpoint, verb); }
  bool takes(std::string_view name) const { return endpoint.find_parameter(name) != nullptr; }

  // With `own`, which the operation's parameters of the same names make way for if `renames`, and else replace.
  Value parameters(std::vector<Member> own = {}, bool renames = false) const {
    Value properties = Value::object(std::move(own));
    std::vector<std::string> required;
    for (const live::Parameter& parameter : service().parameters_of(endpoint)) {
      const bool is_taken = properties.find(parameter.alias) != nullptr;
      const std::string name = (is_taken && renames ? std::string(kListPrefix) : "") + parameter.alias;
      const bool is_shared = is_taken && name == "cursor";
      properties.slot(name) = is_shared ? schema::any_of({parameter.schema, properties[name]}) : parameter.schema;
      if (parameter.is_required) required.push_back(name);
    }
    return service().definition().standalone(schema::closed(std::move(properties.edit_members()), required));
  }

  // One page of the service, as far as it fits.
  Value list(const Execution& execution) const {
    const Value& params = execution.params;
    const std::optional<ListPosition> resumed = connector.position_of(params["cursor"].text(), endpoint);
    if (!resumed && !takes("cursor") && service().settings().paging.param != "cursor" &&
        !params["cursor"].text().empty())
      throw InputError("The cursor is none that this tool gave. Pass the last reply's meta.cursor.");
    const ListPosition start = resumed.value_or(ListPosition{&endpoint, params});
    live::Drift drift(service().definition(), endpoint);
    live::Page page = service().read_page(endpoint, start.params, start.page, drift, service().deadline());

    const Value schema = record_schema();
    const Selection selection(execution.call, Fields(schema, addresses_of(page.records)));
    const std::size_t count = page.records.size();
    const std::optional<std::size_t> limit = takes("limit") ? std::nullopt : count_in(params["limit"]);
    page.records.resize(std::min(count, start.row + limit.value_or(count)));
    Value meta = std::move(page.meta);
    shrink_to(meta, kRoomForExtracted);
    add_drift(drift, meta);
    Value data = rows_of(page.records, start.row, selection, execution.call, meta);
    if (const std::size_t row = start.row + data.items().size(); row < count) {
      meta.slot("has_more") = true;
      meta.slot("cursor") = connector.cursor_for({&endpoint, start.params, start.page, row});
      meta.slot("note") =
          fmt::format("{} more rows of this page come with meta.cursor, before any next page.", count - row);
    } else if (!page.next.is_start()) {
      meta.slot("has_more") = true;
      meta.slot("cursor") = connector.cursor_for({&endpoint, start.params, page.next});
    } else if (page.obstacle.empty()) {
      if (meta.find("has_more") == nullptr) meta.add("has_more", false);
    } else {
      meta.slot("note") = page.obstacle;
    }
    meta.slot("took_ms") = execution.call.milliseconds();
    return Value::object({{"data", std::move(data)}, {"meta", std::move(meta)}});
  }

  static std::string reason_to_stop(std::size_t rows, std::size_t pages, bool is_repeated, bool is_settled) {
    if (rows == kMostSearchedRows)
      return fmt::format("A search reads at most {} rows. Narrow the list with its params.", kMostSearchedRows);
    if (pages == kMostSearchedPages)
      return fmt::format("A search reads at most {} pages. Ask for larger ones, or narrow the list.",
                         kMostSearchedPages);
    if (is_repeated) return "The service named a page that it had given already.";
    return is_settled ? "It found more matches than were asked for." : "";
  }

  Value search(const Execution& execution) const {
    const Value own = Value::object(search_parameters());
    Value params = Value::object();
    for (const live::Parameter& parameter : endpoint.parameters) {
      const std::string name = (own.find(parameter.alias) != nullptr ? std::string(kListPrefix) : "") + parameter.alias;
      if (const Value* given = execution.params.find(name)) params.add(parameter.alias, *given);
    }
    const live::Deadline deadline = service().deadline();
    live::Drift drift(service().definition(), endpoint);
    live::Page page = service().read_page(endpoint, params, {}, drift, deadline);
    const Value schema = record_schema();
    const Fields fields(schema, addresses_of(page.records));
    Search search(execution, fields, query_in(execution.params, fields), execution.params["fields"]);

    std::set<std::string> visited;
    std::size_t rows = 0;
    std::string stop;
    for (std::size_t pages = 1;; ++pages) {
      const std::size_t taken = std::min(page.records.size(), kMostSearchedRows - rows);
      for (std::size_t at = 0; at < taken; ++at) search.matches.offer(std::move(page.records[at]));
      rows += taken;
      // Some services repeat their last cursor for ever.
      const bool is_repeated = !visited.insert(page.next.url + compact_json(page.next.value)).second;
      if (taken == page.records.size() && (page.next.is_start() || (is_repeated && taken == 0))) {
        stop = page.obstacle;
        break;
      }
      stop = reason_to_stop(rows, pages, is_repeated, search.matches.is_settled());
      if (!stop.empty()) break;
      try {
        page = service().read_page(endpoint, params, page.next, drift, deadline);
      } catch (const InputError& error) {
        stop = error.what();
        break;
      }
    }
    Value meta = Value::object({{"rows_read", rows}});
    if (!stop.empty()) meta.add("stopped_early", stop);
    add_drift(drift, meta);
    return search.reply(stop.empty(), std::move(meta));
  }

  Value get(const Execution& execution) const {
    live::Drift drift(service().definition(), endpoint);
    Value record = service().read_record(endpoint, execution.params, drift);
    const Value schema = record_schema();
    const Selection selection(execution.call, Fields(schema, {&record}));
    // A record has no meta, so only what would fail a gate is put into it.
    Value notes = Value::object();
    add_drift(drift, Severity::Error, "_drift", notes);
    return whole_record(std::move(record), selection, execution.call, notes);
  }

  Value download(const Execution& execution) const {
    const live::File file = service().read_file(endpoint, execution.params);
    return deliver(file.bytes, extension_of(file.bytes, file.media_type), execution);
  }

  void add_to(std::vector<Action>& actions) const {
    const auto add = [&](std::string_view name, Value schema, Value (LiveActions::*run)(const Execution&) const) {
      actions.push_back({std::string(name), std::move(schema), std::bind_front(run, *this)});
    };
    if (verb == Verb::Get) return add("get", parameters(), &LiveActions::get);
    if (verb == Verb::Download) return add("download", parameters(), &LiveActions::download);
    add(name_of(verb), parameters(paging_parameters()), &LiveActions::list);
    if (verb == Verb::List) add("search", parameters(search_parameters(), true), &LiveActions::search);
  }

  LiveConnector& connector;
  Verb verb;
  const live::Endpoint& endpoint;
};

}  // namespace

Catalog live_catalog(LiveConnector& connector) {
  const live::Definition& definition = connector.service.definition();
  return {connector.service.settings().name, definition.version,
          collect(definition.entities, [&](const live::Entity& entity) {
            const auto schema = [&] {
              // The first that describes any field: a list may have no schema where its `get` has.
              Value found = Value::object();
              for (const auto& [verb, endpoint] : entity.endpoints) {
                if (verb != Verb::Download && jsonschema::Outline(found).keys().empty() && !endpoint.reply.is_null())
                  found = definition.record_schema(endpoint, verb);
              }
              return found;
            };
            const auto actions = [&] {
              std::vector<Action> all;
              for (const auto& [verb, endpoint] : entity.endpoints) LiveActions{connector, verb, endpoint}.add_to(all);
              return all;
            };
            const live::Endpoint& first = entity.endpoints.begin()->second;
            return Entity{entity.name, first.description.empty() ? first.subject : first.description, schema, actions};
          })};
}

}  // namespace coremodels::mcp
