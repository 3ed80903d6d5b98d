#include "cli/mcp/toolbox.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/mcp/arguments.hpp"
#include "cli/mcp/schemas.hpp"
#include "cli/operations/administer.hpp"
#include "connectors/registry.hpp"
#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"

namespace coremodels::mcp {
namespace {

Value input_schema(const Tool& tool) {
  std::vector<Member> sizing;
  if (tool.size == Tool::Size::Paged) sizing = Window::paging_arguments();
  if (tool.size == Tool::Size::PagesItself) sizing = {Window::bytes_argument()};
  return schema::closed(joined(tool.arguments, std::move(sizing)), tool.required);
}

Value definition_of(const Tool& tool) {
  using enum Tool::Effect;
  return Value::object(
      {{"name", tool.name},
       {"title", tool.title},
       {"description", tool.description},
       {"inputSchema", input_schema(tool)},
       {"outputSchema",
        schema::object(tool.size == Tool::Size::Small ? tool.result : joined(tool.result, Window::result_keys()))},
       {"annotations", Value::object({{"title", tool.title},
                                      {"readOnlyHint", tool.effect == None},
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
    if (!is_one_of(member.key, {"schema", "plan", "mixins"})) drop_zeros_and_nulls(member.value);
  }
}

Value text_block(std::string text) { return Value::object({{"type", "text"}, {"text", std::move(text)}}); }

// With no structuredContent, which a client would hold against the output schema. The message has a block of its own,
// so that an agent can relay it word for word.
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

Value run(const Tool& tool, const Host& host, Value arguments) {
  try {
    const Call call(host, checked_arguments(input_schema(tool), std::move(arguments)));
    Value result = tool.run(call);
    if (tool.size == Tool::Size::Paged) drop_zeros_and_nulls(result);
    if (tool.size != Tool::Size::Small) call.window.fit(result, tool.size == Tool::Size::Paged);
    // Some clients show the model only the text.
    Value answer = Value::object({{"content", Value::array({text_block(compact_json(result))})}});
    answer.add("structuredContent", std::move(result));
    return answer;
  } catch (const InputError& error) {
    return failure(error);
  } catch (const std::filesystem::filesystem_error& error) {
    return failure(InputError::in_file(error.path1().string(), error.code().message()));
  }
}

const Tool* find_tool(const Tools& tools, const std::string& name) {
  const auto found = std::find_if(tools.begin(), tools.end(), [&](const Tool& tool) { return tool.name == name; });
  return found != tools.end() ? &*found : nullptr;
}

}  // namespace

Toolbox::Toolbox(const Host& host) : host_(host) {
  for (const auto group : {conversion_tools, gate_tools, estate_tools, meaning_tools, guidance_tools}) {
    for (Tool& tool : group()) {
      if (tool.role <= host.role) fixed_.push_back(std::move(tool));
    }
  }
}

Tools Toolbox::vendor_tools() const {
  std::set<std::string> imported;
  try {
    imported = imported_vendors(host_.workspace().graph);
  } catch (const InputError&) {
    return {};  // the other tools stay of use, and those that need the graph say what is wrong with it
  }
  Tools tools;
  for (const Connector& connector : all_connectors()) {
    if (!imported.contains(std::string(connector.name))) continue;
    for (Tool& tool : entity_tools(connector)) tools.push_back(std::move(tool));
  }
  return tools;
}

Value Toolbox::list() const {
  Value definitions = Value::array();
  for (const Tool& tool : fixed_) definitions.push(definition_of(tool));
  for (const Tool& tool : vendor_tools()) definitions.push(definition_of(tool));
  return definitions;
}

std::optional<Value> Toolbox::call(const std::string& name, Value arguments) const {
  if (const Tool* tool = find_tool(fixed_, name)) return run(*tool, host_, std::move(arguments));
  const Tools of_vendors = vendor_tools();
  if (const Tool* tool = find_tool(of_vendors, name)) return run(*tool, host_, std::move(arguments));
  return std::nullopt;
}

}  // namespace coremodels::mcp
