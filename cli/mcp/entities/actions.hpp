#pragma once

#include "cli/mcp/entities/entity.hpp"

// What `<vendor>__execute` can do with an entity.
namespace coremodels::mcp {

struct Execution {
  const Entity& entity;
  Origin origin;
  Value params;  // they fit the action's schema
  const Call& call;
};

struct Action {
  std::string_view name;
  Value (*parameters)(const Entity& entity);  // their schema
  Value (*run)(const Execution& execution);
};

std::vector<Action> actions_of(const Entity& entity);
Action download_action();

}  // namespace coremodels::mcp
