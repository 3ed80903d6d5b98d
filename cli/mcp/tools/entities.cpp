#include <fmt/core.h>

#include "cli/mcp/arguments.hpp"
#include "cli/mcp/entities/actions.hpp"
#include "cli/mcp/schemas.hpp"
#include "core/text/error.hpp"
#include "core/text/strings.hpp"

namespace coremodels::mcp {
namespace {

using namespace schema;

std::string names_of(const auto& rows) {
  return join(collect<std::string>(rows, [](const auto& row) { return row.name; }), " | ");
}

const Entity& entity_of(const Call& call) {
  if (const Entity* entity = find_entity(call.text("entity"))) return *entity;
  throw InputError(fmt::format("Unknown entity '{}'. Use: {}.", call.text("entity"), names_of(all_entities())));
}

Value execute(const Connector& connector, const Call& call) {
  const Entity& entity = entity_of(call);
  const std::vector<Action> actions = actions_of(entity);
  for (const Action& action : actions) {
    if (action.name != call.text("action")) continue;
    const Value checked =
        checked_arguments(closed({{"params", action.parameters(entity)}}), Value::object({{"params", call["params"]}}));
    return action.run(
        {entity, {connector, call.graph(), call.text("projectName"), call.configuration()}, checked["params"], call});
  }
  throw InputError(
      fmt::format("The entity {} has no action '{}'. Use: {}.", entity.name, call.text("action"), names_of(actions)));
}

Value describe_connector(const Connector& connector) {
  Value entities = Value::array();
  for (const Entity& entity : all_entities()) {
    Value names = Value::array();
    Value parameters = Value::object();
    for (const Action& action : actions_of(entity)) {
      names.push(action.name);
      parameters.add(std::string(action.name), action.parameters(entity));
    }
    entities.push(Value::object({{"entity_name", entity.name},
                                 {"description", entity.description},
                                 {"available_actions", std::move(names)},
                                 {"parameters", std::move(parameters)}}));
  }
  return Value::object({{"connector_name", connector.name},
                        {"connector_version", COREMODELS_VERSION},
                        {"entities", std::move(entities)}});
}

Tool execute_tool(const Connector& connector) {
  return {.name = fmt::format("{}__execute", connector.name),
          .title = fmt::format("Browse {}", connector.title),
          .description = fmt::format(
              "Lists, gets, searches or downloads what the graph knows of {}: its structure, never its rows. Use it to "
              "filter and sort datasets, fields, lineage or findings. {}__connector_info gives each action's params.",
              connector.title, connector.name),
          .arguments =
              {project_id(),
               {"projectName", text("Only the estate of this name.")},
               {"entity", text(names_of(all_entities()))},
               {"action", text("list | get | search | download")},
               {"params",
                any_object(
                    R"(Such as {"limit": 5}, {"id": "..."} or {"query": {"filter": {"like": {"name": "%mail%"}}}}.)")},
               {"select_fields", texts("Dot paths to keep. It wins over exclude_fields.")},
               {"exclude_fields", texts("Dot paths to leave out.")},
               {"skip_truncation", boolean("Do not cut text at 200 characters in list and search.")}},
          .required = {"entity", "action"},
          .result = {{"data", list(any_object())},
                     {"meta",
                      object({{"total", count()}, {"has_more", boolean()}, {"cursor", text()}, {"took_ms", count()}})},
                     {"download", object({{"file_path", text("Where a local server saved it.")},
                                          {"content", text("From a remote server, which saves nothing.")},
                                          {"size_bytes", count()},
                                          {"entity", text()},
                                          {"message", text()}})},
                     {"lossiness", ledger()}},
          .run = [&connector](const Call& call) { return execute(connector, call); },
          .size = Tool::Size::PagesItself,
          .effect = Tool::Effect::SavesFile};
}

}  // namespace

Tools entity_tools(const Connector& connector) {
  const Value entity = object(
      {{"entity_name", text()}, {"description", text()}, {"available_actions", texts()}, {"parameters", any_object()}});
  return {
      execute_tool(connector),
      {.name = fmt::format("{}__connector_info", connector.name),
       .title = fmt::format("Describe {}", connector.title),
       .description = fmt::format(
           "Lists the entities of {0}__execute, with their actions and params. Call it before {0}__execute.",
           connector.name),
       .arguments = {project_id()},
       .result = {{"connector_name", text()}, {"connector_version", text()}, {"entities", list(entity)}},
       .run = [&connector](const Call&) { return describe_connector(connector); },
       .size = Tool::Size::Small},
      {.name = fmt::format("{}__entity_schema", connector.name),
       .title = fmt::format("Describe an entity of {}", connector.title),
       .description = "Gives the JSON Schema of an entity's records. Call it to learn which fields can be selected, "
                      "filtered and sorted.",
       .arguments = {project_id(), {"entity", text(names_of(all_entities()))}},
       .required = {"entity"},
       .result = {{"type", text()}, {"properties", any_object()}},
       .run = [](const Call& call) { return entity_of(call).schema; },
       .size = Tool::Size::Small},
  };
}

}  // namespace coremodels::mcp
