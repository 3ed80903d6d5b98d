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

}  // namespace

std::optional<Call> find_call(std::string_view jinja) {
  for (std::size_t open = jinja.find('('); open != std::string_view::npos; open = jinja.find('(', open + 1)) {
    const std::string_view before = trim(jinja.substr(0, open));
    std::size_t start = before.size();
    while (start > 0 && is_word_character(before[start - 1])) --start;
    const std::string_view function = before.substr(start);
    if (function != "ref" && function != "source") continue;
    Call call;
    for (Argument& argument : read_arguments(jinja.substr(open + 1))) {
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
