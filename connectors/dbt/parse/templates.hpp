#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/text/value.hpp"

// What can be told of a project's Jinja without rendering it.
namespace coremodels::dbt {

// A `{% macro name(…) %}` or the like, up to its end tag.
struct Block {
  std::string name;
  std::string text;  // with both tags
  std::string body;  // on the lines that it has in the file
};
std::vector<Block> blocks_in(const Source& file, const std::string& keyword);

// The text inside its tags, comments apart.
std::string expressions_of(std::string_view jinja);

// What a model's `config(…)` calls set. A value that is no literal is Jinja, and `computed` gets the calls whose effect
// depends on a condition or on another value.
Value inline_settings(std::string_view code, bool is_python, std::string& computed);

// The macros and vars of a project.
class Definitions {
 public:
  explicit Definitions(Value vars) : vars_(std::move(vars)) {}

  void add(const Block& macro);
  const std::map<std::string, std::string>& macros() const { return macros_; }
  // The macros that the expressions may call, in the form of any adapter.
  std::set<std::string> macros_in(std::string_view expressions) const;
  // The values of the vars that they read, as text.
  std::string vars_in(std::string_view expressions) const;
  // Changes when they do, or a macro or var that they reach.
  std::string digest_of(const std::string& expressions) const;

 private:
  Value vars_;
  std::map<std::string, std::string> macros_;
  std::multimap<std::string, std::string, std::less<>> by_word_;
};

}  // namespace coremodels::dbt
