#pragma once

#include <map>
#include <optional>
#include <string>

#include "cli/operations/project.hpp"
#include "cli/operations/report.hpp"
#include "core/graph/roster.hpp"

// The operations on who may use a served graph.
namespace coremodels {

// A member who is there already gets the new role.
Write add_member(const GraphChoice& graph, const std::string& subject, MemberRole role);
Write remove_member(const GraphChoice& graph, const std::string& subject);
Report list_members(const GraphChoice& graph);

// The markdown is the token alone. `lifetime` is such as 90d, 12h, 30m or 2s; with none it does not expire.
Write create_token(const GraphChoice& graph, const std::string& subject, const std::optional<std::string>& lifetime);
// `which` is a token, its id, or a subject, who loses all of theirs.
Write revoke_tokens(const GraphChoice& graph, const std::string& which);
Report list_tokens(const GraphChoice& graph);

// Makes the graph if there is none, and refuses one that cannot be served.
void prepare_to_serve(const GraphChoice& graph);

struct Caller {
  std::string subject;
  std::map<std::string, MemberRole> roles;  // by the id of a project that exists
};

bool looks_like_own_token(std::string_view token);
std::optional<Caller> caller_with_token(const GraphChoice& graph, const std::string& token);
Caller caller_named(const GraphChoice& graph, const std::string& subject);

}  // namespace coremodels
