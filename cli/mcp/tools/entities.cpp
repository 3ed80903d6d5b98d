#include <fmt/core.h>

#include "cli/mcp/entities/catalog.hpp"
#include "cli/mcp/entities/live_connector.hpp"
#include "cli/mcp/schemas.hpp"

namespace coremodels::mcp {
namespace {

using namespace schema;

// What sets one connector's three tools apart from another's.
struct Browsing {
  std::string name;
  std::string title;
  std::string purpose;
  std::string entities;
  std::string actions;
  std::function<Catalog(const Call&)> catalog;
  bool is_live = false;
};

Tools browsing_tools(const Browsing& browsing) {
  const auto on_catalog = [&](Value (*serve)(const Catalog&, const Call&)) {
    return [serve, catalog = browsing.catalog](const Call& call) { return serve(catalog(call), call); };
  };
  std::vector<Member> scope{project_id()};
  if (!browsing.is_live) scope.push_back({"projectName", text("Only the estate of this name.")});
  return {
      {.name = browsing.name + "__execute",
       .title = "Browse " + browsing.title,
       .description = fmt::format("{} {}__connector_info gives each action's params.", browsing.purpose, browsing.name),
       .arguments = joined(
           std::move(scope),
           {{"entity", text(browsing.entities)},
            {"action", text(browsing.actions)},
            {"params",
             any_object(R"(For search: {"query": {"filter": F, "sort": [{"name": "asc"}]}, "limit": 25}. F is )"
                        R"({"OP": {"FIELD": VALUE}} with eq, neq, gt, gte, lt, lte, in (a list), like (% wildcards), )"
                        R"(fuzzy (all the words), keyword (any word), contains (a list's member) or any (an )"
                        R"(F on a list's items); or {"not": F}, {"and": [F]}, {"or": [F]}.)")},
            {"select_fields", texts("Dot paths to keep. It wins over exclude_fields.")},
            {"exclude_fields", texts("Dot paths to leave out.")},
            {"skip_truncation", boolean("Do not cut text at 200 characters in list and search.")}}),
       .required = {"entity", "action"},
       .run = on_catalog(execute),
       .size = Tool::Size::FitsItself,
       .effect = Tool::Effect::SavesFile,
       .is_open_world = browsing.is_live},
      {.name = browsing.name + "__connector_info",
       .title = "Describe " + browsing.title,
       .description = fmt::format(
           "Lists the entities of {0}__execute, with their actions and params. Call it before {0}__execute.",
           browsing.name),
       .arguments = {project_id(), {"entity", text("Only this one.")}},
       .run = on_catalog(describe_connector)},
      {.name = browsing.name + "__entity_schema",
       .title = "Describe an entity of " + browsing.title,
       .description = "Gives the JSON Schema of an entity's records. Call it to learn which fields can be selected, "
                      "filtered and sorted.",
       .arguments = {project_id(), {"entity", text(browsing.entities)}},
       .required = {"entity"},
       .run = on_catalog(describe_entity),
       .size = Tool::Size::FitsItself},
  };
}

}  // namespace

Tools entity_tools(const Connector& connector) {
  return browsing_tools(
      {.name = std::string(connector.name),
       .title = std::string(connector.title),
       .purpose =
           fmt::format("Lists, gets, searches or downloads what the graph knows of {}: its structure, never its rows. "
                       "Use it to filter and sort datasets, fields, lineage or findings.",
                       connector.title),
       .entities = "datasets | fields | lineage | findings",
       .actions = "list | get | search | download",
       .catalog = [&connector](const Call&) { return estate_catalog(connector); }});
}

Tools live_tools(const std::shared_ptr<LiveConnector>& connector) {
  const std::string& name = connector->service.settings().name;
  return browsing_tools(
      {.name = name,
       .title = name,
       .purpose = fmt::format(
           "Reads the rows of the live service {}, and changes nothing there. `search` filters the pages of "
           "`list`, so prefer params that the service filters by. meta.drift says where a reply departs "
           "from the service's description.",
           name),
       .actions = "list | get | search | api_search | download",
       .catalog =
           [connector](const Call& call) {
             // It reads with the operator's credential.
             if (call.host.is_remote()) call.require(MemberRole::Editor, "A live connector");
             return live_catalog(*connector);
           },
       .is_live = true});
}

}  // namespace coremodels::mcp
