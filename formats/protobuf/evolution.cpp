// An error is a change that breaks one of the rules of `buf breaking` which hold for its file.
#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "core/audit/evolution.hpp"
#include "core/compare/compare.hpp"
#include "core/text/strings.hpp"
#include "formats/protobuf/breaks.hpp"
#include "formats/protobuf/declarations.hpp"
#include "formats/protobuf/protobuf.hpp"
#include "formats/protobuf/rules.hpp"
#include "formats/protobuf/types.hpp"

namespace coremodels::protobuf {
namespace {

using Kind = Change::Kind;

Rules with_choice(Rules rules, const Schema& schema) {
  if (const std::string chosen = chosen_rules(schema); !chosen.empty())
    rules.use = {upper_case(replace_all(chosen, "-", "_"))};
  return rules;
}

class Scales {
 public:
  explicit Scales(Versions<const Estate*> sides) : after_(sides.after->schema) {
    for (const Estate* side : {sides.before, sides.after}) {
      for (const Type& type : side->schema.types) {
        owners_[&type] = &type;
        for (const Fact& fact : type.facts) owners_[&fact] = &type;
        for (const Element& element : type.elements) owners_[&element] = &type;
      }
    }
    files_ = std::ranges::count_if(
        after_.facts, [](const Fact& fact) { return fact.feature == Feature::Spelling && fact.key == kSyntax; });
  }

  std::optional<Severity> weigh(Change& change) const {
    const Type* was = owner_among({change.fact.before, change.element.before, change.type.before});
    const Type* now = owner_among({change.fact.after, change.element.after, change.type.after});
    const bool was_note = change.kind == Kind::NoteChanged;
    const std::optional<Break> found = break_of(change, was != nullptr ? was : now);
    if (!found) return std::nullopt;
    const Rules rules = rules_for(was, now);
    const std::string* rule = find_where(found->rules, [&](const std::string& one) { return rules.has(one); });
    if (rule != nullptr) {
      change.detail = trim(fmt::format("{} {} ({})", change.detail, found->advice, *rule));
      return Severity::Error;
    }
    if (change.kind == Kind::NotCompared) return Severity::Error;
    const bool is_addition = change.kind == Kind::FieldAdded || change.kind == Kind::DatasetAdded;
    return found->rules.empty() && (is_addition || (was_note && change.kind == Kind::NoteChanged)) ? Severity::Info
                                                                                                   : Severity::Warning;
  }

 private:
  const Type* owner_among(std::initializer_list<const Node*> nodes) const {
    const auto* known = find_where(nodes, [&](const Node* node) { return owners_.contains(node); });
    return known != nullptr ? owners_.at(*known) : nullptr;
  }

  // The new side says which hold. Only the old one knows where a type was that is gone.
  Rules rules_for(const Type* was, const Type* now) const {
    if (now != nullptr) return with_choice(Rules::among(now->facts), after_);
    Rules rules = Rules::among(files_ == 1 || was == nullptr ? after_.facts : was->facts);
    if (files_ > 1) rules.use = Rules::among(after_.facts).use;
    return with_choice(std::move(rules), after_);
  }

  const Schema& after_;
  std::ptrdiff_t files_ = 0;
  std::unordered_map<const Node*, const Type*> owners_;
};

// Generated code breaks whoever reads and whoever writes, so the mode makes no difference.
std::vector<Finding> weigh_all(Comparison& comparison, Versions<const Estate*> sides, Compatibility /*mode*/) {
  std::vector<Finding> findings;
  if (comparison.changes().empty()) return findings;
  const Scales scales(sides);
  for (Change& change : comparison.changes()) {
    if (const std::optional<Severity> severity = scales.weigh(change))
      findings.push_back(finding_between_versions(change, *severity));
  }
  return findings;
}

// Unless files are held to their types, a type may move within its package.
std::optional<std::string> unit_of(const Schema& file) {
  if (with_choice(Rules::among(file.facts), file).has("MESSAGE_NO_DELETE")) return std::nullopt;
  const Fact* package = find(file.facts, Feature::Namespace);
  return package != nullptr ? package->value.text() : "";
}

}  // namespace

const Evolution kEvolution{
    .pairing = {.is_nominal = true},
    .normalise = spell_out_declarations,
    .has_json_data = false,
    .weigh_all = weigh_all,
    .unit_of = unit_of,
};

}  // namespace coremodels::protobuf
