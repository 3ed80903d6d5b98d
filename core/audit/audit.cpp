#include "core/audit/audit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

#include "core/audit/evolution.hpp"
#include "core/audit/gaps.hpp"
#include "core/audit/verdicts.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels {
namespace {

using enum Section;
using enum Severity;

constexpr std::size_t kLongestDetail = 1000;

std::vector<std::pair<std::string, std::string>> measure(const GovernedEstate& governed, const Estate& fresh,
                                                         const Survey& survey) {
  std::unordered_map<std::string_view, const Type*> known;
  for (const Dataset& dataset : governed.estate.datasets) {
    known[governed.estate.type_of(dataset).path] = &governed.estate.type_of(dataset);
  }
  const std::size_t datasets = fresh.datasets.size() + survey.datasets_set_aside;
  std::size_t known_datasets = survey.datasets_set_aside;
  std::size_t known_fields = survey.fields_set_aside;
  std::size_t fields = survey.fields_set_aside;
  for (const Dataset& dataset : fresh.datasets) {
    const Type& type = fresh.type_of(dataset);
    fields += type.elements.size();
    const auto found = known.find(type.path);
    if (found == known.end()) continue;
    ++known_datasets;
    if (std::ranges::equal(type.elements, found->second->elements, {}, &Element::name, &Element::name)) {
      known_fields += type.elements.size();
      continue;
    }
    std::unordered_set<std::string_view> names;
    for (const Element& element : found->second->elements) names.insert(element.name);
    for (const Element& element : type.elements) known_fields += names.count(element.name);
  }
  NodeCount nodes = survey.nodes_set_aside;
  for (const Type& type : governed.estate.schema.types) {
    nodes.add(type.facts);
    nodes.add_fields(type);
  }
  return {
      {"Datasets (estate)", std::to_string(datasets)},
      {"Datasets governed", fmt::format("{} / {}", known_datasets, datasets)},
      {"Fields governed", fmt::format("{} / {}", known_fields, fields)},
      {"Governed nodes with canonical mappings",
       fmt::format("{} / {} ({}%)", nodes.mapped, nodes.all, nodes.all > 0 ? 100 * nodes.mapped / nodes.all : 0)},
      {"Last import", governed.record.imported_at.empty() ? "never" : governed.record.imported_at},
  };
}

void drop_implied(std::vector<Finding>& findings) {
  std::unordered_set<std::string> told;
  for (const Finding& finding : findings) {
    if (finding.implied_by.empty() && finding.section != Conformance) told.insert(finding.dataset);
  }
  std::erase_if(findings, [&](const Finding& finding) {
    return !finding.implied_by.empty() && told.contains(finding.implied_by);
  });
}

// A dataset is protected if either side says so: one change must not take away both a column and its protection.
void soften_unprotected(const Connector& connector, const std::vector<std::string>& classes, const Estate& governed,
                        const Estate& fresh, std::vector<Finding>& findings) {
  if (classes.empty() || connector.protected_by == nullptr) return;
  std::set<std::string> subjects = connector.protected_by(classes, governed);
  subjects.merge(connector.protected_by(classes, fresh));
  for (Finding& finding : findings) {
    const bool is_kept =
        finding.section != Drift || finding.code == kDownstreamBroken || subjects.contains(finding.dataset);
    if (!is_kept) finding.severity = std::max(finding.severity, Warning);
  }
}

void locate(const Connector& connector, const Estate& governed, const Reading& fresh, std::vector<Finding>& findings) {
  if (connector.locate == nullptr) return;
  std::unordered_map<std::string_view, const Type*> datasets;
  for (const Estate* side : {&governed, &fresh.estate}) {
    for (const Dataset& dataset : side->datasets) datasets[side->type_of(dataset).path] = &side->type_of(dataset);
  }
  for (Finding& finding : findings) {
    const auto found = datasets.find(finding.dataset);
    if (found != datasets.end()) connector.locate(*found->second, fresh, finding);
  }
}

}  // namespace

std::size_t Audit::count(Severity severity) const {
  return static_cast<std::size_t>(std::count_if(findings.begin(), findings.end(),
                                                [&](const Finding& finding) { return finding.severity == severity; }));
}

// Findings on one subject stay in the order of the comparison and of the rules.
void Audit::sort() {
  std::stable_sort(findings.begin(), findings.end(), [](const Finding& a, const Finding& b) {
    return std::tie(a.severity, a.section, a.dataset, a.field) < std::tie(b.severity, b.section, b.dataset, b.field);
  });
}

std::vector<Finding> drift_between(const Connector& connector, Estate& governed, Estate& fresh, Compatibility mode) {
  if (connector.judge != nullptr) return connector.judge(std::exchange(governed, {}), std::exchange(fresh, {}), mode);
  std::vector<Finding> findings;
  Comparison comparison(governed, fresh);
  Examples examples(comparison, kEither);
  for (const Change& change : comparison.changes()) examples.add(change, findings.emplace_back(finding_for(change)));
  for (Finding& finding : broken_readers(governed, fresh, findings)) findings.push_back(std::move(finding));
  return findings;
}

std::vector<Finding> conformance_of(const Connector& connector, const Estate& estate) {
  std::vector<Finding> findings;
  for (const Rule& rule : connector.rules) {
    rule.check(estate, [&](const Type& dataset, std::string message, std::string detail) {
      findings.push_back({Conformance, rule.severity, rule.code, dataset.path, "", std::move(message),
                          std::move(detail), dataset.where.position()});
    });
  }
  return findings;
}

void NodeCount::add(const Facts& facts) {
  ++all;
  mapped += has(facts, Feature::Mapping) ? 1U : 0U;
}

void NodeCount::add_fields(const Type& type) {
  for (const Element& element : type.elements) add(element.facts);
}

void Survey::add(const Connector& connector, const Estate& piece) {
  fingerprint.add(piece);
  std::ranges::move(conformance_of(connector, piece), std::back_inserter(conformance));
}

Audit audit(const Connector& connector, GovernedEstate governed, Reading fresh, const AuditOptions& options,
            Impact& impact) {
  Survey survey;
  survey.add(connector, fresh.estate);
  return audit(connector, std::move(governed), std::move(fresh), std::move(survey), options, impact);
}

Audit audit(const Connector& connector, GovernedEstate governed, Reading fresh, Survey survey,
            const AuditOptions& options, Impact& impact) {
  Audit result{governed.record.vendor,      governed.record.name,       measure(governed, fresh.estate, survey),
               survey.fingerprint.finish(), std::move(fresh.lossiness), std::move(survey.conformance)};
  std::vector<Finding>& findings = result.findings;
  const auto add = [&](std::vector<Finding> more) {
    std::move(more.begin(), more.end(), std::back_inserter(findings));
  };
  add(std::move(fresh.findings));
  if (is_empty(governed.estate) && survey.datasets_set_aside == 0) {
    findings.push_back({Coverage, options.allow_no_baseline ? Info : Error, "no-baseline", result.estate, "",
                        "Nothing was imported for this estate, so nothing was compared.",
                        fmt::format("Run `coremodels import {}` on the artifact that you trust.", connector.name)});
  } else {
    if (connector.review != nullptr) add(connector.review(governed.estate, fresh.estate));
    for (const auto& [artifact, subjects] : assume_unchanged(connector, governed.estate, fresh.estate)) {
      findings.push_back(
          {Coverage, Warning, "check-skipped", result.estate, "",
           fmt::format("{} governed dataset(s) could not be checked in full without '{}'.", subjects.size(), artifact),
           abbreviate(join({subjects.begin(), subjects.end()}, ", "), kLongestDetail)});
    }
    for (const Change& change : learn(connector, governed.estate, fresh.estate).fields)
      findings.push_back(finding_for(change));
    add(drift_between(connector, governed.estate, fresh.estate, options.mode));
    drop_implied(findings);
    soften_unprotected(connector, options.protect, governed.estate, fresh.estate, findings);
    impact.add(governed.record.key(), governed.estate, fresh.estate, findings);
  }
  locate(connector, governed.estate, fresh, findings);
  result.sort();
  return result;
}

}  // namespace coremodels
