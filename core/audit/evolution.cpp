#include "core/audit/evolution.hpp"

#include <map>
#include <set>

#include "core/audit/verdicts.hpp"
#include "core/compare/spellings.hpp"
#include "core/model/walk.hpp"
#include "core/transform/lowering/passes.hpp"

namespace coremodels {
namespace {

using Kind = Change::Kind;

std::vector<Dataset> datasets_of(const Schema& schema) {
  std::vector<Dataset> datasets;
  for (TypeId id = 0; id < schema.types.size(); ++id) {
    const Type& type = schema.types[id];
    if (schema.root == id || (!type.anonymous && !type.imported)) datasets.push_back({id});
  }
  return datasets;
}

Estate normalised(const Estate& estate) {
  Estate result{estate.schema};
  std::vector<bool> is_dataset(result.schema.types.size());
  for (const Dataset& dataset : estate.datasets) is_dataset[dataset.type] = true;
  for (TypeId id = 0; id < is_dataset.size(); ++id)
    result.schema.types[id].imported = !is_dataset[id] && !result.schema.types[id].anonymous;
  const std::string root = result.schema.root ? result.schema.types[*result.schema.root].path : "";
  Tally unreported(number_nodes(result.schema), "");
  lowering::normalise(result.schema, unreported);
  if (result.schema.root && result.schema.types[*result.schema.root].anonymous)
    result.schema.types[*result.schema.root].path = root;
  unify_spellings(result.schema);
  result.datasets = datasets_of(result.schema);
  return result;
}

// A root is often named after its file, and two versions may be two files.
void pair_roots(Estate& before, const Estate& after) {
  if (!before.schema.root || !after.schema.root) return;
  std::string& was = before.schema.types[*before.schema.root].path;
  const std::string& now = after.schema.types[*after.schema.root].path;
  if (!datasets_by_subject(after).contains(was) && !datasets_by_subject(before).contains(now)) was = now;
}

struct Breaks {
  bool backward = false;  // a reader of the new schema, on old data
  bool forward = false;
};

bool must_be_given(const Element& element, const Schema& schema) {
  // Where absence is a state of its own, a default is only a note.
  const bool is_filled_in = has(element.facts, Feature::Generated) ||
                            (has(element.facts, Feature::Default) && !schema.tells_absent_from_null);
  return element.required && !is_filled_in && (schema.tells_absent_from_null || !element.shape.nullable);
}

Breaks breaks_of(const Change& change, const Schema& before, const Schema& after) {
  switch (change.kind) {
    case Kind::DatasetAdded: return {};
    case Kind::FieldAdded: return {.backward = must_be_given(*change.element, after)};
    case Kind::FieldRemoved:
      return {!has(after.types[change.type].facts, Feature::OpenContent),
              change.element->required && (before.tells_absent_from_null || !change.element->shape.nullable)};
    case Kind::DatasetRemoved:
    case Kind::TypeNarrowed:
    case Kind::NowRequired:
    case Kind::EnumNarrowed:
    case Kind::ConstraintTightened: return {.backward = true};
    case Kind::TypeWidened:
    case Kind::NowOptional:
    case Kind::EnumWidened:
    case Kind::EnumRemoved: return {.forward = true};
    default: return {change.effect != Change::Effect::Relaxes, change.effect != Change::Effect::Tightens};
  }
}

bool is_error(const Change& change, Breaks breaks, Compatibility mode) {
  if (mode != Compatibility::Full) return mode == Compatibility::Backward ? breaks.backward : breaks.forward;
  return breaks.backward || breaks.forward || change.kind == Kind::FieldRemoved;
}

Finding finding_of(Change change, bool is_error) {
  const Kind kind = change.kind;
  Finding finding = finding_for(std::move(change));
  const bool is_addition = kind == Kind::DatasetAdded || kind == Kind::FieldAdded;
  finding.severity = is_error ? Severity::Error : is_addition ? Severity::Info : Severity::Warning;
  if (is_addition) {
    finding.section = Section::Drift;
    finding.code = kind == Kind::FieldAdded ? "field-added" : "dataset-added";
    finding.message = kind == Kind::DatasetAdded ? "The type is new."
                      : is_error                 ? "The field is new, and older data lacks it."
                                                 : "The field is new.";
  }
  if (kind == Kind::DatasetRemoved || kind == Kind::FieldRemoved)
    finding.message = kind == Kind::FieldRemoved ? "The field is gone." : "The type is gone.";
  return finding;
}

}  // namespace

Estate estate_of(Schema schema) {
  Estate estate{std::move(schema)};
  estate.datasets = datasets_of(estate.schema);
  std::map<std::string, std::size_t> bearers;
  for (const Dataset& dataset : estate.datasets) ++bearers[estate.type_of(dataset).path];
  std::map<std::string, std::size_t> given;
  for (const Dataset& dataset : estate.datasets) {
    Type& type = estate.schema.types[dataset.type];
    if (bearers[type.path] > 1 || type.path.empty())
      type.path = type.name.empty() ? subject_part("") : type.qualified_name();
    if (const std::size_t count = ++given[type.path]; count > 1) type.path += "_" + std::to_string(count);
  }
  return estate;
}

std::vector<Finding> judge_evolution(const Estate& before, const Estate& after, Compatibility mode,
                                     const Format* format) {
  std::vector<Finding> findings;
  const bool has_own_rules = format != nullptr && format->breaking_changes != nullptr;
  std::set<std::tuple<std::string, std::string, Kind>> told;
  if (has_own_rules) {
    for (Change& change : format->breaking_changes(before.schema, after.schema, mode)) {
      told.emplace(change.dataset, change.field, change.kind);
      findings.push_back(finding_of(std::move(change), true));
    }
  }
  Estate was = normalised(before);
  const Estate now = normalised(after);
  pair_roots(was, now);
  const DatasetsBySubject declared_before = datasets_by_subject(before);
  const DatasetsBySubject declared_now = datasets_by_subject(after);
  for (Change& change : compare(was, now)) {
    // An alias that is used is compared where it is used.
    if (change.kind == Kind::DatasetRemoved && declared_now.contains(change.dataset)) continue;
    if (change.kind == Kind::DatasetAdded && declared_before.contains(change.dataset)) continue;
    if (told.contains({change.dataset, change.field, change.kind})) continue;
    const bool breaks = !has_own_rules && is_error(change, breaks_of(change, was.schema, now.schema), mode);
    findings.push_back(finding_of(std::move(change), breaks));
  }
  return findings;
}

}  // namespace coremodels
