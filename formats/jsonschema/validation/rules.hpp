#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "core/model/regex_matcher.hpp"
#include "formats/jsonschema/references.hpp"
#include "formats/jsonschema/validation/assertions.hpp"

namespace coremodels::jsonschema {

// One schema object, made ready to run. A null rule admits everything.
struct Rule {
  const Value* schema = nullptr;
  bool admits_nothing = false;
  std::string unresolved;  // a reference that leaves the schema
  Assertion type;
  std::vector<std::pair<std::string_view, Assertion>> assertions;  // each with its keyword

  std::vector<const Rule*> references;
  std::vector<const Rule*> all_of;
  std::vector<const Rule*> any_of;
  std::vector<const Rule*> one_of;
  const Rule* negated = nullptr;
  const Rule* condition = nullptr;
  const Rule* then = nullptr;
  const Rule* otherwise = nullptr;

  std::map<std::string_view, const Rule*> properties;
  std::vector<std::pair<regex::Matcher, const Rule*>> pattern_properties;
  std::map<std::string_view, const Rule*> dependents;
  const Rule* other_properties = nullptr;
  const Rule* property_names = nullptr;
  const Rule* unevaluated_properties = nullptr;

  std::vector<const Rule*> first_items;
  const Rule* other_items = nullptr;
  const Rule* contained = nullptr;
  std::int64_t least_contained = 1;
  std::int64_t most_contained = INT64_MAX;
  const Rule* unevaluated_items = nullptr;
};

// The rules of a schema and of all that it refers to. They point into it, so it never moves.
class Rules {
 public:
  explicit Rules(Value schema);
  Rules(const Rules&) = delete;
  Rules& operator=(const Rules&) = delete;

  const Rule& root() const { return rules_.at(&schema_); }
  bool has_unevaluated() const { return has_unevaluated_; }

 private:
  const Rule* rule_for(const Value* schema);
  std::vector<const Rule*> rules_for(const Value& schemas);
  void compile(const Value& schema, Rule& rule);
  void compile_applicators(const Value& schema, Rule& rule);

  Value schema_;
  References references_;
  std::unordered_map<const Value*, Rule> rules_;
  std::deque<const Value*> pending_;
  bool has_unevaluated_ = false;
};

}  // namespace coremodels::jsonschema
