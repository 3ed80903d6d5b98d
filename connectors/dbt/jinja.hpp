#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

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
