#include "core/audit/impact.hpp"

#include <fmt/core.h>

#include <unordered_set>

#include "core/model/subjects.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

constexpr std::size_t kMostImpacted = 200;
// Once the findings of a run have named this many subjects in all, each further one names only the nearest few.
constexpr std::size_t kImpactBudget = 200'000;
constexpr std::size_t kFewImpacted = 3;

std::unordered_set<std::string> fields_read(const Edge& edge, bool with_missing) {
  std::unordered_set<std::string> fields;
  for (const ColumnEdge& column : edge.columns()) {
    if (with_missing || column.kind != ColumnEdge::Kind::Missing) fields.insert(lower_case(column.from));
  }
  return fields;
}

// The field itself, or the struct that held it.
const std::string* find_gone(const std::map<std::string, std::string>& gone, const std::string& field) {
  std::string path;
  for (const std::string& part : split_subject(lower_case(field))) {
    path += (path.empty() ? "" : ".") + part;
    if (const auto found = gone.find(path); found != gone.end()) return &found->second;
  }
  return nullptr;
}

// What reads a field now, and what read it before unless it has learnt to do without.
Edge both_versions(const Edge& was, Edge now, const Type* reader) {
  if (was.trace == now.trace || (was.trace && now.trace && *was.trace == *now.trace)) return now;
  const std::unordered_set<std::string> still_read = fields_read(now, true);
  std::unordered_set<std::string> kept;
  for (std::size_t at = 0; reader != nullptr && at < reader->elements.size(); ++at)
    kept.insert(lower_case(subject_part(reader->elements[at].name)));
  std::vector<ColumnEdge> columns = now.columns();
  std::copy_if(was.columns().begin(), was.columns().end(), std::back_inserter(columns), [&](const ColumnEdge& column) {
    return !now.is_traced() || still_read.contains(lower_case(column.from)) ||
           (column.gives_value() && !kept.contains(lower_case(column.to)));
  });
  now.trace = make_trace(std::move(columns), was.is_traced() && now.is_traced());
  return now;
}

std::vector<Edge> lineage_of_both(const Estate& governed, const Estate& fresh) {
  const std::set<Edge> known(governed.lineage.begin(), governed.lineage.end());
  const DatasetsBySubject datasets = datasets_by_subject(fresh);
  std::vector<Edge> edges = governed.lineage;
  for (const Edge& edge : fresh.lineage) {
    const auto was = known.find(edge);
    const auto reader = datasets.find(edge.to);
    const Type* type = reader != datasets.end() ? &fresh.schema.types[reader->second] : nullptr;
    edges.push_back(was == known.end() ? edge : both_versions(*was, edge, type));
  }
  return edges;
}

Owners owners_in(const Estate& estate) {
  Owners owners;
  for (const Dataset& dataset : estate.datasets) {
    const Type& type = estate.type_of(dataset);
    if (const Fact* owner = find(type.facts, Feature::Owner)) owners[type.path] = owner->value.text();
  }
  return owners;
}

}  // namespace

std::vector<Finding> broken_readers(const Estate& governed, const Estate& fresh, const std::vector<Finding>& drift) {
  std::map<std::string, std::map<std::string, std::string>> gone;  // by dataset, and by field in lower case
  for (const Finding& finding : drift) {
    if (finding.code == "field-removed") gone[finding.dataset][lower_case(finding.field)] = finding.field;
  }
  const std::set<Edge> known(governed.lineage.begin(), governed.lineage.end());
  std::vector<Finding> findings;
  for (const Edge& edge : fresh.lineage) {
    const auto removed = gone.find(edge.from);
    if (edge.columns().empty() || (removed == gone.end() && edge.columns().back().kind != ColumnEdge::Kind::Missing))
      continue;
    // A removal that was accepted still breaks those who were not mended.
    const auto was = known.find(edge);
    const auto once_read = was != known.end() ? fields_read(*was, false) : std::unordered_set<std::string>();
    std::set<std::string> broken;
    for (const ColumnEdge& column : edge.columns()) {
      const std::string* field = removed != gone.end() ? find_gone(removed->second, column.from) : nullptr;
      if (field == nullptr && column.kind == ColumnEdge::Kind::Missing && once_read.contains(lower_case(column.from)))
        field = &column.from;
      if (field != nullptr && column.kind != ColumnEdge::Kind::Copy) broken.insert(edge.from + "." + *field);
    }
    for (const std::string& subject : broken) {
      findings.push_back({.section = Section::Drift,
                          .severity = Severity::Error,
                          .code = kDownstreamBroken,
                          .dataset = edge.to,
                          .field = "",
                          .message = fmt::format("It still reads {}, which is gone.", subject),
                          .before = subject});
    }
  }
  return findings;
}

void Impact::add(const std::string& estate, const Estate& governed, const Estate& fresh,
                 std::vector<Finding>& findings) {
  if (std::ranges::none_of(findings, [](const Finding& finding) { return finding.section == Section::Drift; })) return;
  if (!network_) network_ = load_();
  network_->add(estate, lineage_of_both(governed, fresh));
  for (const Estate* side : {&fresh, &governed})
    network_->add_owners(estate, [owners = owners_in(*side)] { return owners; });
  const auto nothing = std::make_shared<const Reach>();
  for (Finding& finding : findings) {
    if (finding.section != Section::Drift) continue;
    finding.impact = nothing;
    if (!network_->knows(estate, finding.dataset)) continue;
    finding.impact = std::make_shared<const Reach>(
        network_->walk(estate, finding.dataset, finding.field, Network::Direction::Downstream,
                       listed_ < kImpactBudget ? kMostImpacted : kFewImpacted));
    listed_ += finding.impact->nodes.size();
  }
}

}  // namespace coremodels
