#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/mcp/tool.hpp"

// What the three tools of a connector serve, whether from the graph or from a live service.
namespace coremodels::mcp {

struct Execution {
  const Call& call;
  std::string entity;
  Value params;  // they fit the action's schema
};

struct Action {
  std::string name;
  Value parameters;  // their schema
  std::function<Value(const Execution&)> run;
};

// A large description has hundreds, so the parts of one are made when it is used.
struct Entity {
  std::string name;
  std::string description;
  std::function<Value()> schema;
  std::function<std::vector<Action>()> actions;
};

struct Catalog {
  std::string name;
  std::string version;
  std::vector<Entity> entities;
};

Value execute(const Catalog& catalog, const Call& call);
Value describe_connector(const Catalog& catalog, const Call& call);
Value describe_entity(const Catalog& catalog, const Call& call);

Catalog estate_catalog(const Connector& connector);
Catalog live_catalog(LiveConnector& connector);

}  // namespace coremodels::mcp
