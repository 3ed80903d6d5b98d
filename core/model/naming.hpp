#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "core/model/schema.hpp"

namespace coremodels {

// What a target allows in one scope of names.
struct NameRules {
  using Rewrite = std::function<std::string(std::string_view)>;

  Rewrite legalise{};  // returns a legal name unchanged; none: every name is legal
  Rewrite identity{};  // two names clash when this is equal; none: when they are
  std::size_t max_bytes = SIZE_MAX;
  std::string_view separator = "_";  // before the number that tells two apart
};

struct NameRequest {
  std::string name;
  bool invented = false;
};

// The one naming rule. The source's legal names are served first, in order, so they keep their spelling. Any other
// name is made legal, cut to length, and on a clash gets `_2`, `_3` and so on.
class NameScope {
 public:
  explicit NameScope(NameRules rules = {}) : rules_(std::move(rules)) {}

  bool is_free(std::string_view name) const { return !taken_.contains(identity_of(name)); }
  bool reserve(std::string_view name) { return taken_.insert(identity_of(name)).second; }
  std::string claim(std::string_view wanted);
  std::vector<std::string> claim_all(const std::vector<NameRequest>& requests);

 private:
  std::string identity_of(std::string_view name) const;
  std::string legal_form(std::string_view name) const;

  NameRules rules_;
  std::unordered_set<std::string> taken_;
  std::unordered_map<std::string, std::size_t> last_suffix_;
};

std::vector<NameRequest> requests_for(const std::vector<Element>& elements);
// For a target with one scope of types: those that share a simple name ask for it behind their enclosing scope's.
std::vector<NameRequest> requests_for_flat_types(const Schema& schema, std::string_view separator);

// [A-Za-z0-9_]*: without accents, and with `_` for any other character.
std::string to_word(std::string_view name);
// [A-Za-z_][A-Za-z0-9_]*
bool is_identifier(std::string_view name);
std::string to_identifier(std::string_view name);
std::string pascal_case(std::string_view name);
std::string snake_case(std::string_view name);
// The name of a type that the source left unnamed: `Order` and `ship_to` give `OrderShipTo`.
std::string nested_type_name(std::string_view owner, std::string_view part);

}  // namespace coremodels
