#include "connectors/live/entities.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "connectors/live/json_path.hpp"
#include "connectors/live/template.hpp"
#include "core/model/naming.hpp"
#include "core/text/strings.hpp"

namespace coremodels::live {
namespace {

// A path, as far as it names something.
struct PathWords {
  explicit PathWords(const std::string& path) {
    for (const std::string& segment : split(path, '/')) {
      const std::string rest = fill_in(segment, "{", "}", [&](const std::string& name) {
        parameters.push_back(to_word(name));
        return "";
      });
      const bool has_parameter = rest != segment;
      if (!segment.empty()) ends_in_parameter = has_parameter;
      // `/v1` and `/api` at the start, and `.json` at the end, say nothing.
      const bool is_version = rest.size() > 1 && rest.front() == 'v' && is_digit(rest[1]);
      if (words.empty() && (is_version || rest == "api")) continue;
      for (const std::string& word :
           split(to_word(rest.ends_with(".json") ? rest.substr(0, rest.rfind('.')) : rest), '_')) {
        if (!word.empty()) words.push_back(word);
      }
    }
  }

  std::string name() const { return words.empty() ? "root" : join(words, "_"); }

  std::vector<std::string> words;
  std::vector<std::string> parameters;
  bool ends_in_parameter = false;
};

class EntityTable {
 public:
  bool has(const std::string& name, Verb verb) const {
    const auto found = index_.find(name);
    return found != index_.end() && entities[found->second].endpoints.contains(verb);
  }

  // A second operation for the same action is told by its parameters: `packages_by_owner`.
  void add(std::string name, Verb verb, Endpoint endpoint) {
    const std::vector<std::string> parameters = PathWords(endpoint.path).parameters;
    if (has(name, verb) && !parameters.empty()) name += "_by_" + join(parameters, "_");
    const std::string stem = name;
    for (int number = 2; has(name, verb); ++number) name = fmt::format("{}_{}", stem, number);
    const auto [entry, is_new] = index_.try_emplace(name, entities.size());
    if (is_new) entities.push_back({name, {}});
    entities[entry->second].endpoints.emplace(verb, std::move(endpoint));
  }

  std::vector<Entity> entities;

 private:
  std::map<std::string, std::size_t> index_;
};

// A GraphQL document may hold several operations, each starting outside all brackets.
bool has_mutation(const std::string& query) {
  std::string outside;
  int depth = 0;
  for (const std::string& line : lines_of(query)) {
    for (const char letter : line.substr(0, trim(line).starts_with('#') ? 0 : line.size()) + " ") {
      depth += static_cast<int>(is_among(letter, "{(")) - static_cast<int>(is_among(letter, "})"));
      outside += depth <= 0 && is_word_character(letter) ? letter : ' ';
    }
  }
  return (" " + outside).find(" mutation ") != std::string::npos;
}

// The path to the records of a list; empty where the reply is itself the list, or one record, or not described.
std::string records_in(const Endpoint& endpoint, const Definition& definition) {
  const jsonschema::Outline reply = definition.outline_of(endpoint.reply);
  std::vector<std::string> lists = reply.keys();
  std::erase_if(lists, [&](const std::string& key) {
    const jsonschema::Outline member = reply.member(key);
    return !member.is_list() || !(member.item().has_type("object") || member.item().keyword("type").is_null());
  });
  const std::string key = enveloped_list(lists, reply.declares("id"), endpoint.path);
  return key.empty() ? "" : path_of_member(key);
}

void add_marked(const api::Operation& operation, Endpoint endpoint, const Definition& definition, EntityTable& table) {
  for (const Verb verb : {Verb::List, Verb::Get, Verb::ApiSearch, Verb::Download}) {
    if (!operation.rest["x-airbyte-action"].is_text(name_of(verb))) continue;
    if (has_mutation(endpoint.graphql["query"].text())) return;
    if (endpoint.records.empty() && (verb == Verb::List || verb == Verb::ApiSearch))
      endpoint.records = records_in(endpoint, definition);
    return table.add(operation.rest["x-airbyte-entity"].text(), verb, std::move(endpoint));
  }
}

void add_plain(std::vector<Endpoint> endpoints, const Definition& definition, EntityTable& table) {
  // The plainer path gets the plainer name, whatever the order of the description.
  std::ranges::stable_sort(endpoints, {}, [](const Endpoint& one) { return std::ranges::count(one.path, '{'); });
  std::vector<Endpoint> singletons;
  for (Endpoint& endpoint : endpoints) {
    const PathWords path(endpoint.path);
    const jsonschema::Outline reply = definition.outline_of(endpoint.reply);
    const bool is_list = reply.is_list();
    const Verb verb = endpoint.is_file ? Verb::Download : path.ends_in_parameter && !is_list ? Verb::Get : Verb::List;
    if (verb == Verb::List && !is_list) {
      endpoint.records = records_in(endpoint, definition);
      if (endpoint.records.empty() && reply.has_type("object")) singletons.push_back(endpoint);
    }
    table.add(path.name(), verb, std::move(endpoint));
  }
  // `/user` is a list of one, which `get` gives uncut.
  for (Endpoint& endpoint : singletons) {
    const std::string name = PathWords(endpoint.path).name();
    if (!table.has(name, Verb::Get)) table.add(name, Verb::Get, std::move(endpoint));
  }
}

}  // namespace

std::string enveloped_list(const std::vector<std::string>& lists, bool has_id, const std::string& path) {
  const std::string name = lower_case(PathWords(path).name());
  for (const std::string& key : lists) {
    if (("_" + name).ends_with("_" + lower_case(key))) return key;
  }
  if (has_id) return "";
  for (const std::string& key : lists) {
    if (is_one_of(lower_case(key), {"data", "items", "results", "records", "rows", "value", "values", "content"}))
      return key;
  }
  return lists.size() == 1 ? lists.front() : "";
}

std::vector<Entity> entities_of(const std::vector<api::Operation>& operations, const Definition& definition,
                                const std::function<Endpoint(const api::Operation&)>& read) {
  const bool is_marked = std::ranges::any_of(
      operations, [](const api::Operation& one) { return one.rest["x-airbyte-action"].is_string(); });
  EntityTable table;
  std::vector<Endpoint> plain;
  for (const api::Operation& operation : operations) {
    if (operation.is_outbound || !operation.caller.empty()) continue;
    if (!is_marked && operation.method == "GET") plain.push_back(read(operation));
    if (is_marked && is_one_of(operation.method, {"GET", "POST"}) && !operation.rest["x-airbyte-entity"].text().empty())
      add_marked(operation, read(operation), definition, table);
  }
  add_plain(std::move(plain), definition, table);
  return std::move(table.entities);
}

}  // namespace coremodels::live
