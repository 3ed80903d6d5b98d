#include "cli/commands/setting.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>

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

Setting::Setting(const Arguments& arguments) : configuration(read_configuration(arguments.find("--config"))) {
  const char* variable = std::getenv("COREMODELS_GRAPH");
  const std::string unflagged = variable != nullptr && *variable != '\0' ? variable : configuration.graph;
  graph.is_named = arguments.has("--graph") || !unflagged.empty();
  if (graph.is_named) graph.path = arguments.text("--graph", unflagged);
  if (graph.path.empty()) throw InputError("--graph was given an empty path.");
  graph.project = arguments.text("--project", configuration.project.empty() ? kDefaultProject : configuration.project);
  graph.spaces = arguments.list("--space");
}

std::vector<PrefixMap> prefix_maps(const std::vector<std::string>& texts) {
  const auto without_last_dot = [](std::string prefix) {
    return prefix.ends_with('.') ? prefix.erase(prefix.size() - 1) : prefix;
  };
  std::vector<PrefixMap> maps;
  for (const std::string& text : texts) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos || equals + 1 == text.size())
      throw InputError(fmt::format("--map takes PREFIX=PREFIX, such as DEV_DB=PROD_DB, not '{}'.", text));
    maps.push_back({without_last_dot(text.substr(0, equals)), without_last_dot(text.substr(equals + 1))});
  }
  return maps;
}

Compatibility compatibility_named(const std::string& mode) {
  return mode == "backward"  ? Compatibility::Backward
         : mode == "forward" ? Compatibility::Forward
                             : Compatibility::Full;
}

void require_folders(const std::vector<std::string>& include_folders) {
  for (const std::string& folder : include_folders) {
    if (!std::filesystem::is_directory(folder)) throw InputError::in_file(folder, "-I names no folder.");
  }
}

}  // namespace coremodels
