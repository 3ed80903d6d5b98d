#include "cli/mcp/toolbox.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/mcp/arguments.hpp"
#include "cli/mcp/schemas.hpp"
#include "connectors/registry.hpp"
#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::mcp {
namespace {

Value input_schema(const Tool& tool) {
  std::vector<Member> sizing;
  if (tool.size == Tool::Size::Paged) sizing = Window::paging_arguments();
  if (tool.size == Tool::Size::FitsItself) sizing = {Window::bytes_argument()};
  return schema::closed(joined(tool.arguments, std::move(sizing)), tool.required);
}

Value definition_of(const Tool& tool) {
  using enum Tool::Effect;
  return Value::object(
      {{"name", tool.name},
       {"title", tool.title},
       {"description", tool.description},
       {"inputSchema", input_schema(tool)},
       // Spelling out each result would be a third of the list, and tells an agent no more than the result does.
       {"outputSchema", schema::any_object()},
       {"annotations", Value::object({{"readOnlyHint", tool.effect == None},
                                      {"destructiveHint", tool.effect == RewritesLinks},
                                      {"idempotentHint", tool.effect != SavesFile},
                                      {"openWorldHint", tool.is_open_world}})}});
}

// Under these keys stands what users wrote, where a zero or a null says something.
void drop_zeros_and_nulls(Value& value) {
  if (value.is_array()) {
    for (Value& item : value.edit_items()) drop_zeros_and_nulls(item);
  }
  if (!value.is_object()) return;
  std::erase_if(value.edit_members(), [](const Member& member) {
    return member.value.is_null() || (member.value.is_number() && member.value.text() == "0");
  });
  for (Member& member : value.edit_members()) {
    if (!is_one_of(member.key, {"schema", "plan", "mixins", "parameters"})) drop_zeros_and_nulls(member.value);
  }
}

Value text_block(std::string text) { return Value::object({{"type", "text"}, {"text", std::move(text)}}); }

// The message has a block of its own, so that an agent can relay it word for word.
Value failure(const InputError& error) {
  constexpr std::size_t kLongestMessage = 8000;
  Value content = Value::array({text_block(abbreviate(error.what(), kLongestMessage))});
  const Position& at = error.position;
  if (!at.file.empty()) {
    const std::string file = abbreviate(at.file, kLongestMessage);
    content.push(text_block(at.line > 0 ? fmt::format("At {}:{}:{}", file, at.line, at.column) : "In " + file));
  }
  return Value::object({{"content", std::move(content)}, {"isError", true}});
}

bool takes_project(const Tool& tool) {
  return std::ranges::any_of(tool.arguments, [](const Member& one) { return one.key == "graphProjectId"; });
}

Outcome run(const Tool& tool, const Host& host, Value arguments) {
  try {
    const Call call(host, checked_arguments(input_schema(tool), std::move(arguments)));
    if (takes_project(tool)) call.require(tool.role, tool.name);
    Value result = tool.run(call);
    if (tool.size == Tool::Size::Paged) {
      drop_zeros_and_nulls(result);
      call.window.fit(result, true);
    }
    // Some clients show the model only the text.
    Value answer = Value::object({{"content", Value::array({text_block(compact_json(result))})}});
    answer.add("structuredContent", std::move(result));
    return {std::move(answer)};
  } catch (const Forbidden& error) {
    return {failure(error), true};
  } catch (const InputError& error) {
    return {failure(error)};
  } catch (const std::filesystem::filesystem_error& error) {
    return {failure(InputError::in_file(error.path1().string(), error.code().message()))};
  }
}

Tools local_tools() {
  Tools tools;
  for (const auto group : {conversion_tools, gate_tools, estate_tools, meaning_tools, guidance_tools}) {
    for (Tool& tool : group()) tools.push_back(std::move(tool));
  }
  for (const Connector& connector : all_connectors()) {
    for (Tool& tool : entity_tools(connector)) tools.emplace_back(std::move(tool)).vendor = connector.name;
  }
  return tools;
}

Tools as_remote(Tools tools) {
  for (Tool& tool : tools) {
    std::erase_if(tool.arguments,
                  [](const Member& one) { return one.key.ends_with("Path") || one.key.ends_with("Paths"); });
    if (takes_project(tool)) tool.required.insert(tool.required.begin(), "graphProjectId");
    if (tool.effect == Tool::Effect::SavesFile) tool.effect = Tool::Effect::None;
  }
  return tools;
}

const Tools& all_tools(bool is_remote) {
  if (is_remote) {
    static const Tools remote = as_remote(local_tools());
    return remote;
  }
  static const Tools local = local_tools();
  return local;
}

const Tool* find_tool(const Tools& tools, std::string_view name) {
  return find_where(tools, [&](const Tool& tool) { return tool.name == name; });
}

}  // namespace

const Tool& remote_tool(std::string_view name) { return *find_tool(all_tools(true), name); }

Toolbox::Toolbox(const Host& host) : host_(host) {
  for (const std::shared_ptr<LiveConnector>& connector : host.connectors) {
    for (Tool& tool : live_tools(connector)) live_.push_back(std::move(tool));
  }
  if (host.is_remote()) live_ = as_remote(std::move(live_));
}

std::set<std::string> Toolbox::vendors() const {
  try {
    return imported_vendors(host_.workspace().graph, host_.visibility());
  } catch (const InputError&) {
    return {};  // the other tools stay of use, and those that need the graph say what is wrong with it
  }
}

Value Toolbox::list() const {
  const std::set<std::string> imported = vendors();
  Value definitions = Value::array();
  for (const Tool& tool : all_tools(host_.is_remote())) {
    if (tool.role <= host_.role && (tool.vendor.empty() || imported.contains(tool.vendor)))
      definitions.push(definition_of(tool));
  }
  for (const Tool& tool : live_) definitions.push(definition_of(tool));
  return definitions;
}

std::optional<Outcome> Toolbox::call(const std::string& name, Value arguments) const {
  const Tool* tool = find_tool(all_tools(host_.is_remote()), name);
  if (tool == nullptr) tool = find_tool(live_, name);
  if (tool == nullptr || tool->role > host_.role || !(tool->vendor.empty() || vendors().contains(tool->vendor)))
    return std::nullopt;
  return run(*tool, host_, std::move(arguments));
}

}  // namespace coremodels::mcp
