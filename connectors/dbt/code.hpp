#pragma once

#include <string>
#include <unordered_map>

#include "connectors/dbt/project.hpp"
#include "formats/sql/dialects/dialect.hpp"

// Digests that tell whether a model's code has changed. Comments, layout and `config(…)` do not move them.
namespace coremodels::dbt {

// A model's own text; empty where the manifest leaves it out.
const std::string& raw_code_of(const Resource& dataset);

class CodeDigests {
 public:
  CodeDigests(const Project& project, const sql::Dialect& dialect) : project_(project), dialect_(dialect) {}

  // Null for a dataset that has no code.
  Value of(const Resource& dataset, bool with_compiled);

 private:
  const std::string& of_macro(const std::string& id);

  const Project& project_;
  const sql::Dialect& dialect_;
  std::unordered_map<const Value*, std::string> own_;
  std::unordered_map<std::string, std::string> with_callees_;
};

// By the digests that both have.
bool has_changed(const Value& before, const Value& after);

}  // namespace coremodels::dbt
