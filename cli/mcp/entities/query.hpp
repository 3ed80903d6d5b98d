#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "cli/mcp/entities/paths.hpp"

namespace coremodels::mcp {

// The filter and the order of a search, checked against the fields of its records.
class Query {
 public:
  Query(const Fields& fields, const Value& filter, const Value& sort);

  bool matches(const Value& record) const { return test_(record); }
  bool is_sorted() const { return !order_.empty(); }
  // A record that lacks the field comes last, in either direction.
  bool comes_before(const Value& a, const Value& b) const;
  bool reads(const std::string& top_field) const { return top_fields_.contains(top_field); }

 private:
  using Test = std::function<bool(const Value&)>;
  struct Key {
    Path path;
    bool is_descending;
  };

  Test compile(const Fields& fields, const Value& condition);
  Test compile_operator(const Fields& fields, const std::string& name, const Value& operand);

  std::set<std::string> top_fields_;
  Test test_;
  std::vector<Key> order_;
};

}  // namespace coremodels::mcp
