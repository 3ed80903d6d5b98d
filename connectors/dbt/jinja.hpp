#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace coremodels::dbt {

// A `ref(…)` or a `source(…)`. A part that it does not give is empty.
struct Call {
  std::string source;
  std::string package;
  std::string name;
  std::string version;
};

std::optional<Call> find_call(std::string_view jinja);
std::string to_jinja(const Call& call);

// Each call by name, as the text from that name on.
std::vector<std::string_view> calls_in(std::string_view jinja);
std::string_view callee_of(std::string_view call);
// As they are written, each with its keyword.
std::vector<std::string_view> arguments_of(std::string_view call);
// The function, if the expression is one call.
std::string_view function_of(std::string_view expression);

// A `{{ … }}`, a `{% … %}` or a `{# … #}`.
struct Tag {
  char mark;  // its second character
  std::string_view inside;
  std::size_t begin;
  std::size_t end;
  bool strips_before = false;
  bool strips_after = false;
};
// None if one is never closed.
std::optional<std::vector<Tag>> tags_of(std::string_view jinja);

// What a `{{ … }}` stands for, given the text inside it; none to leave it as it is.
using Expand = std::function<std::optional<std::string>(std::string_view expression)>;
struct Rendered {
  std::string text;
  bool is_whole = true;  // no Jinja is left in it
};
// Comments and `config(…)` are left out.
Rendered render(std::string_view jinja, const Expand& expand);
// Whether the expression is a `ref(…)` or a `source(…)` of literals, and nothing more.
bool is_plain_call(std::string_view expression);

bool has_jinja(std::string_view text);
// Templates that give `text`: the first is `text` itself where that will do.
std::string as_jinja_text(std::string_view text);
std::string as_raw_block(std::string_view text);

}  // namespace coremodels::dbt
