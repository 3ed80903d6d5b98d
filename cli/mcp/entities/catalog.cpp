#include "cli/mcp/entities/catalog.hpp"

#include <fmt/core.h>

#include "cli/mcp/arguments.hpp"
#include "cli/mcp/schemas.hpp"
#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/text/suggestions.hpp"

namespace coremodels::mcp {
namespace {

constexpr std::size_t kRoomForAdvice = 1000;

const Entity& entity_of(const Catalog& catalog, const Call& call) {
  constexpr std::size_t kMostNamed = 30;
  const std::string name = call.text("entity");
  if (const Entity* found = find_where(catalog.entities, [&](const Entity& one) { return one.name == name; }))
    return *found;
  const auto names = collect(catalog.entities, &Entity::name);
  throw InputError(fmt::format(
      "Unknown entity '{}'.{} {}.", name, did_you_mean(name, names),
      names.size() > kMostNamed ? catalog.name + "__connector_info lists them" : "Use: " + join(names, " | ")));
}

Value checked_params(Value schema, const Value& given) {
  Value definitions = schema["$defs"];
  schema.erase("$defs");
  Value whole = schema::closed({{"params", std::move(schema)}});
  if (!definitions.is_null()) whole.add("$defs", std::move(definitions));
  return checked_arguments(whole, Value::object({{"params", given.is_null() ? Value::object() : given}}))["params"];
}

// A property may be named as a keyword is, but then it is no text.
void remove_prose(Value& schema) {
  if (schema.is_array()) {
    for (Value& item : schema.edit_items()) remove_prose(item);
  }
  if (!schema.is_object()) return;
  std::erase_if(schema.edit_members(), [](const Member& member) {
    return (member.key == "description" && member.value.is_string()) ||
           (member.key == "examples" && member.value.is_array());
  });
  for (Member& member : schema.edit_members()) remove_prose(member.value);
}

// The prose goes first, and then the definitions that are furthest from the root.
void fit_schema(Value& schema, std::size_t bytes) {
  if (compact_json(schema).size() <= bytes) return;
  remove_prose(schema);
  schema.slot("$comment") = "Parts are left out to fit the reply. For all of it, raise `maxBytes`.";
  std::size_t size = compact_json(schema).size();
  if (Value* definitions = schema.find("$defs")) {
    for (std::vector<Member>& all = definitions->edit_members(); size > bytes && !all.empty(); all.pop_back())
      size -= compact_json(all.back().value).size() + all.back().key.size();
  }
  shrink_to(schema, bytes);
}

}  // namespace

Value execute(const Catalog& catalog, const Call& call) {
  const Entity& entity = entity_of(catalog, call);
  const std::vector<Action> actions = entity.actions();
  for (const Action& action : actions) {
    if (action.name == call.text("action"))
      return action.run({call, entity.name, checked_params(action.parameters, call["params"])});
  }
  throw InputError(fmt::format("The entity {} has no action '{}'. Use: {}.", entity.name, call.text("action"),
                               join(collect(actions, &Action::name), " | ")));
}

Value describe_connector(const Catalog& catalog, const Call& call) {
  const Entity* only = call.has("entity") ? &entity_of(catalog, call) : nullptr;
  const std::size_t room = call.window.bytes() - kRoomForAdvice;
  Value entities = Value::array();
  for (const Entity& entity : catalog.entities) {
    if (only != nullptr && only != &entity) continue;
    Value names = Value::array();
    Value parameters = Value::object();
    for (Action& action : entity.actions()) {
      names.push(action.name);
      parameters.add(action.name, std::move(action.parameters));
    }
    if (only != nullptr) fit_schema(parameters, room - kRoomForAdvice);
    entities.push(Value::object({{"entity_name", entity.name},
                                 {"description", entity.description},
                                 {"available_actions", std::move(names)},
                                 {"parameters", std::move(parameters)}}));
  }
  Value result = Value::object({{"connector_name", catalog.name}, {"connector_version", catalog.version}});
  // To know of every entity matters more than to know the params of the first few.
  if (only == nullptr && compact_json(entities).size() > room) {
    for (Value& entity : entities.edit_items()) entity.erase("parameters");
    result.add("message", "The params of all entities are too many for one reply. Give `entity` for those of one.");
  }
  result.add("entities", std::move(entities));
  return result;
}

Value describe_entity(const Catalog& catalog, const Call& call) {
  Value schema = entity_of(catalog, call).schema();
  fit_schema(schema, call.window.bytes());
  return schema;
}

}  // namespace coremodels::mcp
