#include "cli/commands/setting.hpp"

#include <cstdlib>
#include <filesystem>

#include "core/text/files.hpp"
#include "core/text/output.hpp"

namespace coremodels {

Option config_option() { return {"--config", "PATH", "The configuration (default: coremodels.yaml, here or above)"}; }

std::vector<Option> with_graph_options(std::vector<Option> own) {
  own.push_back(
      {"--graph", "PATH", "The graph, .db or .jsonl (default: $COREMODELS_GRAPH, the configuration's, coremodels.db)"});
  own.push_back({"--project", "NAME|ID", "The project in the graph (default: default)"});
  own.push_back(repeatable("--space", "NAME|ID", "Only this space of the project"));
  own.push_back(config_option());
  return own;
}

void protect_graph(const std::string& path) {
  for (const char* companion : {"", "-journal", "-wal", "-shm"}) protect(path + companion, "the graph");
}

Workspace workspace_of(const Arguments& arguments) {
  Configuration configuration = read_configuration(arguments.find("--config"));
  GraphChoice graph;
  const char* variable = std::getenv("COREMODELS_GRAPH");
  const std::string unflagged = variable != nullptr && *variable != '\0' ? variable : configuration.graph;
  graph.is_named = arguments.has("--graph") || !unflagged.empty();
  if (graph.is_named) graph.path = arguments.text("--graph", unflagged);
  if (graph.path.empty()) throw InputError("--graph was given an empty path.");
  protect_graph(graph.path);
  graph.project = arguments.text("--project", configuration.project.empty() ? kDefaultProject : configuration.project);
  graph.spaces = arguments.list("--space");
  return {std::move(configuration), std::move(graph)};
}

Option encoding_option() {
  return {"--encoding", "NAME", "Of files with no byte-order mark, such as latin1 or windows-1252 (default: UTF-8)"};
}

std::string encoding_of(const Arguments& arguments) {
  if (arguments.has("--encoding")) require_encoding(arguments.text("--encoding"));
  return arguments.text("--encoding");
}

std::vector<Option> with_migration_options(std::vector<Option> own) {
  own.push_back(encoding_option());
  own.push_back(flag("--migrations", "Apply a folder's SQL files in order, where its layout leaves that open"));
  own.push_back(flag("--no-migrations", "Read each SQL file of a folder by itself"));
  own.push_back(repeatable("--placeholder", "NAME=VALUE", "What ${NAME} stands for in migrations"));
  return own;
}

MigrationOptions migration_options_of(const Arguments& arguments, MigrationOptions configured) {
  if (arguments.has("--migrations") && arguments.has("--no-migrations"))
    throw InputError("Give either --migrations or --no-migrations, not both.");
  if (arguments.has("--migrations") || arguments.has("--no-migrations"))
    configured.is_migrations = arguments.has("--migrations");
  if (arguments.has("--encoding")) configured.encoding = encoding_of(arguments);
  const std::vector<std::string> given = arguments.list("--placeholder");
  configured.placeholders.insert(configured.placeholders.begin(), given.begin(), given.end());
  return configured;
}

std::vector<Option> with_trust_options(std::vector<Option> own) {
  own.push_back(
      repeatable("--allow-host", "HOST[:PORT]", "Fetch artifacts from this host even if its address is not public"));
  own.push_back({"--ca-file", "PATH", "Trust these certificates too when fetching artifacts"});
  return own;
}

http::Trust trust_of(const Arguments& arguments) {
  const std::optional<std::string> ca_file = arguments.find("--ca-file");
  if (ca_file && !std::filesystem::exists(*ca_file)) throw InputError::in_file(*ca_file, "--ca-file names no file.");
  if (ca_file) protect(*ca_file, kInputRole);
  return {arguments.list("--allow-host"), ca_file.value_or("")};
}

}  // namespace coremodels
