#include "connectors/dbt/jinja.hpp"

#include <fmt/core.h>

#include <utility>
#include <vector>

#include "core/text/strings.hpp"

namespace coremodels::dbt {
namespace {

struct Argument {
  std::string keyword;
  std::string value;
};

// From after the opening parenthesis. Only literals are understood.
std::vector<Argument> read_arguments(std::string_view text) {
  std::vector<Argument> arguments(1);
  char quote = '\0';
  for (std::size_t at = 0; at < text.size() && (quote != '\0' || text[at] != ')'); ++at) {
    const char c = text[at];
    Argument& last = arguments.back();
    if (quote != '\0' && c == '\\' && at + 1 < text.size()) {
      last.value += text[++at];
    } else if (quote != '\0' ? c == quote : c == '\'' || c == '"') {
      quote = quote == '\0' ? c : '\0';
    } else if (quote == '\0' && c == ',') {
      arguments.emplace_back();
    } else if (quote == '\0' && c == '=') {
      last.keyword = std::exchange(last.value, {});
    } else if (quote != '\0' || !is_space(c)) {
      last.value += c;
    }
  }
  return arguments;
}

std::string literal(std::string_view text) {
  return "'" + replace_all(replace_all(text, "\\", "\\\\"), "'", "\\'") + "'";
}

// The first `wanted` from `at` on that is in no string and no brackets.
std::size_t find_outside(std::string_view text, std::string_view wanted, std::size_t at) {
  char quote = '\0';
  for (int depth = 0; at < text.size(); ++at) {
    if (quote != '\0') {
      if (text[at] == quote) quote = '\0';
      at += text[at] == '\\' ? 1U : 0U;
    } else if (depth == 0 && text.substr(at).starts_with(wanted)) {
      return at;
    } else if (is_among(text[at], "'\"")) {
      quote = text[at];
    } else {
      depth += is_among(text[at], "([{") ? 1 : is_among(text[at], ")]}") ? -1 : 0;
    }
  }
  return std::string_view::npos;
}

}  // namespace

std::string_view function_of(std::string_view expression) {
  const std::size_t open = expression.find('(');
  const bool is_call =
      open != std::string_view::npos && find_outside(expression, ")", open + 1) == expression.size() - 1;
  return is_call ? trim(expression.substr(0, open)) : "";
}

std::vector<std::string_view> arguments_of(std::string_view call) {
  const std::size_t open = call.find('(') + 1;
  const std::string_view list = call.substr(0, find_outside(call, ")", open));
  std::vector<std::string_view> arguments;
  for (std::size_t at = open; at < list.size();) {
    const std::size_t end = std::min(find_outside(list, ",", at), list.size());
    if (const std::string_view argument = trim(list.substr(at, end - at)); !argument.empty())
      arguments.push_back(argument);
    at = end + 1;
  }
  return arguments;
}

bool is_plain_call(std::string_view expression) {
  if (!is_one_of(function_of(expression), {"ref", "source"})) return false;
  const std::string_view inside = expression.substr(expression.find('(') + 1);
  return inside.find_first_of("(~+[|") == std::string_view::npos;
}

std::optional<std::vector<Tag>> tags_of(std::string_view jinja) {
  std::vector<Tag> tags;
  std::size_t done = 0;
  for (std::size_t open = jinja.find('{'); open < jinja.size() - 1; open = jinja.find('{', std::max(open + 1, done))) {
    const char mark = jinja[open + 1];
    if (!is_among(mark, "{#%")) continue;
    const std::size_t close =
        mark == '#' ? jinja.find("#}", open + 2) : find_outside(jinja, mark == '{' ? "}}" : "%}", open + 2);
    if (close == std::string_view::npos) return std::nullopt;
    done = close + 2;
    Tag& tag = tags.emplace_back(Tag{mark, jinja.substr(open + 2, close - open - 2), open, done});
    tag.strips_before = tag.inside.starts_with('-');
    if (tag.strips_before) tag.inside.remove_prefix(1);
    tag.strips_after = tag.inside.ends_with('-');
    if (tag.strips_after) tag.inside.remove_suffix(1);
    tag.inside = trim(tag.inside);
  }
  return tags;
}

Rendered render(std::string_view jinja, const Expand& expand) {
  const std::optional<std::vector<Tag>> tags = tags_of(jinja);
  if (!tags) return {std::string(jinja), false};
  Rendered result;
  std::size_t done = 0;
  for (const Tag& tag : *tags) {
    result.text += jinja.substr(done, tag.begin - done);
    done = tag.end;
    while (tag.strips_before && !result.text.empty() && is_space(result.text.back())) result.text.pop_back();
    while (tag.strips_after && done < jinja.size() && is_space(jinja[done])) ++done;
    if (tag.mark == '#' || (tag.mark == '{' && function_of(tag.inside) == "config")) continue;
    const std::optional<std::string> text = tag.mark == '{' ? expand(tag.inside) : std::nullopt;
    result.is_whole &= text.has_value();
    result.text += text ? *text : jinja.substr(tag.begin, tag.end - tag.begin);
  }
  result.text += jinja.substr(done);
  return result;
}

std::vector<std::string_view> calls_in(std::string_view jinja) {
  std::vector<std::string_view> calls;
  for (std::size_t open = jinja.find('('); open != std::string_view::npos; open = jinja.find('(', open + 1)) {
    std::size_t end = open;
    while (end > 0 && is_space(jinja[end - 1])) --end;
    std::size_t start = end;
    while (start > 0 && is_word_character(jinja[start - 1])) --start;
    if (start < end) calls.push_back(jinja.substr(start));
  }
  return calls;
}

std::string_view callee_of(std::string_view call) { return trim(call.substr(0, call.find('('))); }

std::optional<Call> find_call(std::string_view jinja) {
  for (const std::string_view text : calls_in(jinja)) {
    const std::string_view function = callee_of(text);
    if (function != "ref" && function != "source") continue;
    Call call;
    for (Argument& argument : read_arguments(text.substr(text.find('(') + 1))) {
      if (is_one_of(argument.keyword, {"v", "version"})) {
        call.version = std::move(argument.value);
      } else if (!argument.value.empty()) {
        (function == "ref" ? call.package : call.source) = std::exchange(call.name, std::move(argument.value));
      }
    }
    return call;
  }
  return std::nullopt;
}

std::string to_jinja(const Call& call) {
  if (!call.source.empty()) return fmt::format("source({}, {})", literal(call.source), literal(call.name));
  return fmt::format("ref({}{}{})", call.package.empty() ? "" : literal(call.package) + ", ", literal(call.name),
                     call.version.empty() ? "" : ", v=" + literal(call.version));
}

// A closing mark alone makes dbt render the text too, and rendering drops a final line break.
bool has_jinja(std::string_view text) {
  for (const std::string_view mark : {"{{", "{%", "{#", "}}", "%}", "#}"}) {
    if (text.find(mark) != std::string_view::npos) return true;
  }
  return false;
}

std::string as_jinja_text(std::string_view text) { return has_jinja(text) ? as_raw_block(text) : std::string(text); }

std::string as_raw_block(std::string_view text) {
  return "{% raw %}" + replace_all(text, "endraw", "end{% endraw %}{% raw %}raw") + "{% endraw %}";
}

}  // namespace coremodels::dbt
