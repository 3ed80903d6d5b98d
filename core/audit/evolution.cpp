#include "core/audit/evolution.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/audit/verdicts.hpp"
#include "core/compare/unread.hpp"
#include "core/model/second_core.hpp"
#include "core/model/walk.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

using Kind = Change::Kind;
using enum Severity;

constexpr const char* kComplete = "complete";
constexpr const char* kDerived = "derived";
constexpr const char* kChosenRules = "chosen rules";

std::vector<Dataset> datasets_of(const Schema& schema) {
  std::vector<Dataset> datasets;
  for (TypeId id = 0; id < schema.types.size(); ++id) {
    const Type& type = schema.types[id];
    if (schema.root == id || (!type.anonymous && !type.imported)) datasets.push_back({id});
  }
  return datasets;
}

Severity usual_severity(const Change& change, Compatibility mode) {
  const bool is_addition = change.kind == Kind::DatasetAdded || change.kind == Kind::FieldAdded;
  const bool fails_any_removal = breaking_in(mode) == kEither;
  if (change.kind == Kind::NotCompared || (change.kind == Kind::FieldRemoved && fails_any_removal)) return Error;
  if (!(change.effect & breaking_in(mode)).any())
    return is_addition || change.kind == Kind::NoteChanged ? Info : Warning;
  // An optional property that is new to a closed record.
  return mode == Compatibility::Unnamed && is_addition && !change.effect.tightens ? Warning : Error;
}

// The words of an audit speak of what is governed.
void reword(const Change& change, Finding& finding) {
  switch (change.kind) {
    case Kind::DatasetRemoved: finding.message = "The type is gone."; return;
    case Kind::FieldRemoved: finding.message = "The field is gone."; return;
    case Kind::DatasetAdded: finding.message = "The type is new."; break;
    case Kind::FieldAdded:
      finding.message = finding.severity == Info ? "The field is new."
                        : change.effect.tightens ? "The field is new, and older data lacks it."
                                                 : "The field is new, and older readers refuse it.";
      break;
    default: return;
  }
  finding.section = Section::Drift;
  finding.code = change.kind == Kind::FieldAdded ? "field-added" : "dataset-added";
}

struct MissingName {
  std::string dataset;
  Span where;
};

std::vector<std::string> missing_imports(const Schema& schema) {
  std::vector<std::string> paths;
  for (const Fact& fact : schema.facts) {
    if (fact.feature == Feature::Import)
      paths.push_back((fact.value.items().empty() ? fact.value : fact.value.items().front()).text());
  }
  return paths;
}

// The types that may be in a file which was not found.
std::map<std::string, MissingName> missing_names(const Estate& estate, BearingOf bearing_of) {
  const bool lacks_imports = has(estate.schema.facts, Feature::Import);
  std::map<std::string, MissingName> names;
  const auto look_in = [&](const auto& node, const std::string& subject) {
    walk(node, [&](const Fact& fact) {
      if (fact.feature == Feature::Unresolved && (lacks_imports || bearing_of(fact) == Bearing::Missing))
        names.try_emplace(fact.value.text(), MissingName{subject, fact.where});
    });
  };
  for (const Type& type : estate.schema.types) look_in(type, type.path);
  for (const Fact& fact : estate.schema.facts)
    look_in(fact, is_operation(fact) ? fact.key : subject_part(estate.schema.name));
  return names;
}

// That both sides lack a type does not show that it is unchanged.
void report_missing(const Estate& before, const Estate& after, Versions<const Evolution*> rows,
                    std::vector<Finding>& findings) {
  for (const Fact& fact : after.schema.facts) {
    if (!UnreadPart::is(&fact) || UnreadPart(fact).bearing() != Bearing::Missing) continue;
    const bool was_missing = may_lack_parts(before) || find(before.schema.facts, fact.feature, fact.key) != nullptr;
    findings.push_back(
        {.section = Section::Coverage,
         .severity = Error,
         .code = "not-compared",
         .dataset = fact.key,
         .field = "",
         .message = fmt::format("The {} was not found, so a change inside it cannot be seen.", UnreadPart(fact).noun()),
         .detail = "Put it where the path leads, or give its folder with -I.",
         .position = fact.where.position(),
         .before = was_missing ? fact.key : "",
         .after = fact.key,
         .is_of_missing_input = true});
  }
  const std::map<std::string, MissingName> missing = missing_names(after, rows.after->bearing_of);
  if (missing.empty()) return;
  const std::map<std::string, MissingName> known = missing_names(before, rows.before->bearing_of);
  const std::vector<std::string> imports = missing_imports(after.schema);
  for (const auto& [name, place] : missing) {
    findings.push_back({.section = Section::Coverage,
                        .severity = Error,
                        .code = "not-compared",
                        .dataset = place.dataset,
                        .field = "",
                        .message = fmt::format("'{}' was not found, so a change inside it cannot be seen.", name),
                        .detail = imports.empty() ? "Give its folder with -I."
                                                  : fmt::format("Give the folder of {} with -I.", join(imports, ", ")),
                        .position = place.where.position(),
                        .before = known.contains(name) ? name : "",
                        .after = name,
                        .is_of_missing_input = true});
  }
}

void drop_unpaired_derived(Estate& side, const Estate& other) {
  std::set<std::string_view> names;
  for (const Dataset& dataset : other.datasets) names.insert(other.type_of(dataset).name);
  std::erase_if(side.datasets, [&](const Dataset& dataset) {
    const Type& type = side.type_of(dataset);
    return find(type.facts, Feature::Spelling, kDerived) != nullptr && !names.contains(type.name);
  });
}

// A format's rules may say of a type what the usual ones say more mildly.
void drop_milder_twins(std::vector<Finding>& findings) {
  std::set<std::pair<std::string_view, std::string>> errors;
  const auto is_of_a_type = [](const Finding& finding) { return finding.code.starts_with("dataset-"); };
  for (const Finding& finding : findings) {
    if (finding.severity == Error && is_of_a_type(finding)) errors.emplace(finding.code, finding.dataset);
  }
  std::erase_if(findings, [&](const Finding& finding) {
    return finding.severity != Error && errors.contains({finding.code, finding.dataset});
  });
}

std::vector<Finding> weigh_each(Comparison& comparison, const Evolution& rules, Compatibility mode, bool is_partial,
                                bool is_new_file) {
  std::vector<Finding> findings;
  Examples examples(comparison, breaking_in(mode));
  for (Change& change : comparison.changes()) {
    const bool is_news_to_baseline = is_partial && change.fact.before == nullptr &&
                                     (change.kind == Kind::NotCompared || change.kind == Kind::NoteChanged);
    const std::optional<Severity> severity =
        rules.weigh != nullptr ? rules.weigh(change, mode, usual_severity(change, mode)) : usual_severity(change, mode);
    if (!severity || (is_news_to_baseline && change.kind != Kind::DefinitionChanged)) continue;
    // What was never there cannot break, unless it is a statement, which may act on what another file made.
    const bool is_harmless = is_new_file && change.kind == Kind::NotCompared && !UnreadPart::is(change.fact.after);
    findings.push_back(finding_between_versions(change, is_harmless ? Warning : *severity));
    if (rules.has_json_data) examples.add(change, findings.back());
  }
  return findings;
}

}  // namespace

Finding finding_between_versions(const Change& change, Severity severity) {
  Finding finding = finding_for(change);
  finding.severity = severity;
  reword(change, finding);
  return finding;
}

bool is_empty(const Estate& estate) {
  return estate.datasets.empty() && std::ranges::none_of(estate.schema.facts, is_operation);
}

void choose_rules(Estate& estate, const std::string& name) {
  if (!name.empty() && !estate.schema.format.empty())
    estate.schema.facts.emplace_back(Feature::Spelling, name, Span{}, kChosenRules);
}

std::string chosen_rules(const Schema& schema) {
  const Fact* chosen = find(schema.facts, Feature::Spelling, kChosenRules);
  return chosen != nullptr ? chosen->value.text() : "";
}

Effect breaking_in(Compatibility mode) { return {mode != Compatibility::Forward, mode != Compatibility::Backward}; }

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

void mark_as_derived(Type& dataset) { dataset.facts.emplace_back(Feature::Spelling, Value(), Span{}, kDerived); }

void mark_as_complete(Estate& estate) {
  estate.schema.facts.emplace_back(Feature::Spelling, Value(), Span{}, kComplete);
}

bool may_lack_parts(const Estate& estate) {
  return !estate.datasets.empty() && find(estate.schema.facts, Feature::Spelling, kComplete) == nullptr;
}

std::vector<Finding> judge_evolution(Estate before, Estate after, Compatibility mode, Versions<const Evolution*> rows) {
  static const Evolution usual;
  const Evolution& rules = before.schema.format == after.schema.format ? *rows.after : usual;
  const bool is_partial = may_lack_parts(before);
  const bool is_new_file = before.schema.types.empty() && before.schema.facts.empty();
  std::vector<Finding> findings;
  report_missing(before, after, rows, findings);
  const bool spell_alike = rows.before->translate == rows.after->translate;
  if (&rules == &usual && !spell_alike && rows.before->translate != nullptr) rows.before->translate(before.schema);
  if (&rules == &usual && !spell_alike && rows.after->translate != nullptr) rows.after->translate(after.schema);
  if (&rules == &usual) drop_unpaired_derived(before, after);
  if (&rules == &usual || is_partial) drop_unpaired_derived(after, before);
  if (rules.normalise != nullptr) rules.normalise(before, after);
  auto comparison = std::make_unique<Comparison>(before, after, rules.pairing,
                                                 Versions<BearingOf>{rows.before->bearing_of, rows.after->bearing_of});
  for (Finding& finding : rules.weigh_all != nullptr ? rules.weigh_all(*comparison, {&before, &after}, mode)
                                                     : weigh_each(*comparison, rules, mode, is_partial, is_new_file)) {
    if (rules.weigh_all != nullptr && is_new_file) finding.severity = std::max(finding.severity, Warning);
    findings.push_back(std::move(finding));
  }
  for (Finding& finding : findings) {
    if (finding.is_of_missing_input && (is_new_file || (is_partial && !finding.before.empty())))
      finding.severity = Warning;
  }
  if (rules.review != nullptr) rules.review(before, after, findings);
  drop_milder_twins(findings);
  merge_repeats(findings, 0);
  if (is_large(after.schema)) free_aside(std::move(comparison), std::move(before), std::move(after));
  return findings;
}

}  // namespace coremodels
