#include "cli/mcp/entities/estate_actions.hpp"

#include <fmt/core.h>

#include "cli/mcp/entities/shaping.hpp"
#include "cli/mcp/schemas.hpp"
#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"

namespace coremodels::mcp {
namespace {

using namespace schema;

// What can be done with one entity of one vendor.
struct EstateActions {
  Value page(const Execution& execution, Query query) const {
    const bool is_filtered_by_detail = query.reads(entity.detail);
    Search search(execution, Fields(entity.schema), std::move(query), execution.params["fields"]);
    const bool shows_detail = search.selection.asks_for(entity.detail);
    entity.for_each(origin_of(connector, execution.call), is_filtered_by_detail || shows_detail,
                    [&](Value record) { search.matches.offer(std::move(record)); });
    if (!shows_detail) search.selection.leave_out(entity.detail);
    return search.reply(true);
  }

  // Those of the fields that the entity has, each to be equal to its parameter.
  std::vector<Member> equalities(std::initializer_list<const char*> fields) const {
    std::vector<Member> parameters;
    for (const char* field : fields) {
      if (entity.schema["properties"].find(field) != nullptr) parameters.push_back({field, text()});
    }
    return parameters;
  }

  Query query_of_equalities(Value wanted) const {
    for (const Member& paging : paging_parameters()) wanted.erase(paging.key);
    return {Fields(entity.schema), wanted.members().empty() ? Value() : Value::object({{"eq", wanted}}), {}};
  }

  Value get(const Execution& execution) const {
    constexpr std::size_t kMostListed = 10;
    const Value& params = execution.params;
    if (params.members().empty()) throw InputError("`get` needs params.id, or params.subject where records have one.");
    const Fields fields(entity.schema);
    const Selection selection(execution.call, fields);
    // A subject is as good as an id, as it is for the other tools.
    const bool is_subject = params.members().size() == 1 && !equalities({"subject"}).empty();
    const Value& wanted = params.members().front().value;
    const auto equal = [&](const char* field) { return Value::object({{"eq", Value::object({{field, wanted}})}}); };
    Matches matches(is_subject
                        ? Query(fields, Value::object({{"or", Value::array({equal("id"), equal("subject")})}}), {})
                        : query_of_equalities(params),
                    kMostListed);
    entity.for_each(origin_of(connector, execution.call), true,
                    [&](Value record) { matches.offer(std::move(record)); });
    if (matches.total() == 0)
      throw InputError(fmt::format("No record of {} has {}.", entity.name, compact_json(params)));
    std::set<std::string> ids;  // the branches of a union may each have a field of one name
    for (const Value& record : matches.first())
      ids.insert(fmt::format("{} in {}", record["id"].text(), record["estate"].text()));
    if (ids.size() > 1)
      throw InputError(fmt::format("Several records have {}. Give one id: {}.", compact_json(params),
                                   join({ids.begin(), ids.end()}, ", ")));
    return whole_record(std::move(matches.first().front()), selection, execution.call);
  }

  std::vector<Action> operator()() const {
    std::vector<Action> actions{
        {"list", closed(joined(paging_parameters(), equalities({"dataset", "severity", "code", "from", "to"}))),
         [*this](const Execution& execution) { return page(execution, query_of_equalities(execution.params)); }},
        {"get", closed(equalities({"id", "subject"})), [*this](const Execution& execution) { return get(execution); }},
        {"search", closed(search_parameters()), [*this](const Execution& execution) {
           return page(execution, query_in(execution.params, Fields(entity.schema)));
         }}};
    if (entity.can_download) actions.push_back(estate_download(connector, entity));
    return actions;
  }

  const Connector& connector;
  const EstateEntity& entity;
};

}  // namespace

Origin origin_of(const Connector& connector, const Call& call) {
  return {connector, call.graph(), call.text("projectName"), call.configuration()};
}

Catalog estate_catalog(const Connector& connector) {
  return {std::string(connector.name), COREMODELS_VERSION, collect(estate_entities(), [&](const EstateEntity& entity) {
            return Entity{entity.name, entity.description, [&entity] { return entity.schema; },
                          EstateActions{connector, entity}};
          })};
}

}  // namespace coremodels::mcp
