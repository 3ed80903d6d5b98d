#include "connectors/dbt/parse/templates.hpp"

#include <fmt/core.h>

#include "connectors/dbt/jinja.hpp"
#include "connectors/dbt/parse/project_file.hpp"
#include "core/text/digest.hpp"
#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/text/yaml.hpp"

namespace coremodels::dbt {
namespace {

std::vector<std::string> words_in(std::string_view text) {
  std::string spaced(text);
  std::ranges::replace_if(spaced, std::not_fn(is_word_character), ' ');
  std::vector<std::string> words = split(spaced, ' ');
  std::erase(words, "");
  return words;
}

// Python's literals are YAML too. None for anything else.
std::optional<Value> literal_of(std::string_view text) {
  char quote = '\0';
  std::string unquoted;
  for (const char letter : text) {
    if (quote == '\0' && !is_among(letter, "'\"")) unquoted += letter;
    if (quote == '\0' ? is_among(letter, "'\"") : letter == quote) quote = quote == '\0' ? letter : '\0';
  }
  const auto is_constant = [](const std::string& word) {
    return is_digit(word.front()) || is_one_of(lower_case(word), {"true", "false", "none"});
  };
  if (unquoted.find_first_of("(~+*|%<>=") != std::string::npos || !std::ranges::all_of(words_in(unquoted), is_constant))
    return std::nullopt;
  if (lower_case(text) == "none") return Value();
  try {
    return parse_stored_json(compact_json(parse_yaml(Source("", fmt::format("[{}]", text))))).items().at(0);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

void read_config_call(std::string_view call, Value& settings, std::string& computed) {
  Value given;
  for (const std::string_view argument : arguments_of(call)) {
    const std::string_view key = trim(argument.substr(0, argument.find('=')));
    const std::string_view text = key == argument ? "" : trim(argument.substr(argument.find('=') + 1));
    if (!text.empty() && std::ranges::all_of(key, is_word_character)) {
      given.slot(key) = literal_of(text).value_or(fmt::format("{{{{ {} }}}}", text));
    } else if (const std::optional<Value> mapping = literal_of(argument)) {
      merge_settings(*mapping, settings);
    } else {
      computed += fmt::format("{}\n", argument);
    }
  }
  merge_settings(given, settings);
}

}  // namespace

std::vector<Block> blocks_in(const Source& file, const std::string& keyword) {
  const std::string_view text = file.text();
  const std::optional<std::vector<Tag>> tags = tags_of(text);
  if (!tags) throw InputError({&file, 0}, "A Jinja tag in the file is never closed.");
  std::vector<Block> blocks;
  const Tag* opening = nullptr;
  for (const Tag& tag : *tags) {
    const std::vector<std::string> words = tag.mark == '%' ? words_in(tag.inside) : std::vector<std::string>();
    if (opening == nullptr && words.size() > 1 && words.front() == keyword) opening = &tag;
    if (opening == nullptr || words.empty() || words.front() != "end" + keyword) continue;
    const auto lines_before = static_cast<std::size_t>(std::ranges::count(text.substr(0, opening->end), '\n'));
    blocks.push_back({words_in(opening->inside)[1], std::string(text.substr(opening->begin, tag.end - opening->begin)),
                      std::string(lines_before, '\n').append(text.substr(opening->end, tag.begin - opening->end))});
    opening = nullptr;
  }
  if (opening != nullptr) throw InputError({&file, opening->begin}, fmt::format("The {0} has no end{0}.", keyword));
  return blocks;
}

std::string expressions_of(std::string_view jinja) {
  const std::optional<std::vector<Tag>> tags = tags_of(jinja);
  if (!tags) return std::string(jinja);
  std::string expressions;
  for (const Tag& tag : *tags) {
    if (tag.mark != '#') expressions.append(tag.inside).push_back('\n');
  }
  return expressions;
}

Value inline_settings(std::string_view code, bool is_python, std::string& computed) {
  const std::string expressions = is_python ? std::string(code) : expressions_of(code);
  std::vector<std::string_view> calls = calls_in(expressions);
  std::erase_if(calls, [](std::string_view call) { return callee_of(call) != "config"; });
  Value settings;
  for (const std::string_view call : calls) {
    read_config_call(call, settings, computed);
    if (calls.size() == 1) continue;
    for (const std::string_view argument : arguments_of(call)) computed += fmt::format("{}\n", argument);
  }
  return settings;
}

void Definitions::add(const Block& macro) {
  macros_[macro.name] += replace_all(macro.text, "\r", "");
  by_word_.emplace(macro.name, macro.name);
  if (const std::size_t mark = macro.name.find("__"); mark != std::string::npos)
    by_word_.emplace(macro.name.substr(mark + 2), macro.name);
}

std::set<std::string> Definitions::macros_in(std::string_view expressions) const {
  std::set<std::string> names;
  for (const std::string& word : words_in(expressions)) {
    for (auto [entry, end] = by_word_.equal_range(word); entry != end; ++entry) names.insert(entry->second);
  }
  return names;
}

std::string Definitions::vars_in(std::string_view expressions) const {
  std::string values;
  for (const std::string_view call : calls_in(expressions)) {
    if (callee_of(call) != "var") continue;
    const std::vector<std::string_view> arguments = arguments_of(call);
    const std::optional<Value> name = arguments.empty() ? std::nullopt : literal_of(arguments.front());
    if (!name) return canonical_json(vars_);
    values += canonical_json(vars_[name->text()]);
  }
  return values;
}

std::string Definitions::digest_of(const std::string& expressions) const {
  std::string reached;
  std::set<std::string> seen;
  for (std::vector<std::string> waiting{expressions}; !waiting.empty();) {
    const std::string text = std::move(waiting.back());
    waiting.pop_back();
    reached += text + vars_in(text);
    for (const std::string& name : macros_in(text)) {
      if (seen.insert(name).second) waiting.push_back(macros_.at(name));
    }
  }
  std::erase_if(reached, is_space);
  return digest16(reached);
}

}  // namespace coremodels::dbt
