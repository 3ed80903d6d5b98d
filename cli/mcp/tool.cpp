#include "cli/mcp/tool.hpp"

#include <fmt/core.h>

#include "cli/mcp/schemas.hpp"
#include "core/text/error.hpp"
#include "core/text/files.hpp"

namespace coremodels::mcp {

Visibility Host::visibility() const {
  return [this](const std::string& project) { return !caller || caller->roles.contains(project); };
}

void Host::require(MemberRole needed, const std::string& project, std::string_view what) const {
  if (!visibility()(project)) throw InputError(fmt::format("The graph has no project '{}'.", project));
  if ((caller ? caller->roles.at(project) : role) >= needed) return;
  throw Forbidden(fmt::format("{} requires the {} role{}.", what,
                              needed == MemberRole::Admin ? "Admin" : "Editor or Admin",
                              caller ? " in the project" : ", which `mcp-stdio --admin` gives"));
}

const Workspace& Call::workspace() const {
  if (!workspace_) workspace_ = host.workspace();
  return *workspace_;
}

GraphChoice Call::graph() const {
  GraphChoice graph = workspace().graph;
  graph.project = text("graphProjectId", graph.project);
  if (!arguments_["spaces"].items().empty()) graph.spaces = arguments_["spaces"].texts();
  if (has("spaceId")) graph.spaces = {text("spaceId")};
  return graph;
}

std::string Call::estate(std::string_view vendor, std::string_view name) const {
  return text(name).empty() ? text(vendor) : text(vendor) + ":" + text(name);
}

std::unique_ptr<Source> Call::find_source(std::string_view text_name, std::string_view path_name) const {
  if (has(text_name) && has(path_name))
    throw InputError(fmt::format("Give either `{}` or `{}`, not both.", text_name, path_name));
  if (has(path_name)) return read_schema(host.access, text(path_name), migration_options({}));
  return has(text_name) ? source_from_bytes(fmt::format("<{}>", text_name), arguments_[text_name].text()) : nullptr;
}

std::unique_ptr<Source> Call::source(std::string_view text_name, std::string_view path_name) const {
  std::unique_ptr<Source> found = find_source(text_name, path_name);
  if (found) return found;
  throw InputError(fmt::format("Give the text as `{}`{}.", text_name,
                               host.is_remote() ? "" : fmt::format(", or a file as `{}`", path_name)));
}

MigrationOptions Call::migration_options(MigrationOptions configured) const {
  if (has("migrations")) configured.is_migrations = arguments_["migrations"].is_true();
  for (const Member& given : arguments_["placeholders"].members())
    configured.placeholders.insert(configured.placeholders.begin(), given.key + "=" + given.value.text());
  return configured;
}

Member migrations_argument() {
  return {"migrations", schema::boolean("Whether a folder holds migrations, if its layout does not tell.")};
}
Member placeholders_argument() {
  return {"placeholders", schema::map(schema::text(), "Values for ${NAME} in migrations.")};
}

std::vector<Member> joined(std::vector<Member> first, std::vector<Member> second) {
  std::move(second.begin(), second.end(), std::back_inserter(first));
  return first;
}

}  // namespace coremodels::mcp
