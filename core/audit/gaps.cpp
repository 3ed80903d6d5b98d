#include "core/audit/gaps.hpp"

#include <unordered_map>

namespace coremodels {
namespace {

bool could_tell(const Estate& fresh, const std::string& evidence) {
  return evidence.empty() || fresh.evidence.contains(evidence);
}

}  // namespace

Unchecked assume_unchanged(const Connector& connector, const Estate& governed, Estate& fresh) {
  Unchecked unchecked;
  std::set<std::string_view> assumed;
  const DatasetsBySubject present = datasets_by_subject(fresh);
  Graft graft(governed.schema, fresh.schema);
  for (const Dataset& dataset : governed.datasets) {
    const Type& known = governed.type_of(dataset);
    const auto found = present.find(known.path);
    if (found == present.end() && !could_tell(fresh, dataset.evidence)) {
      fresh.datasets.push_back({graft.copy_type(dataset.type, known.path), true, dataset.evidence});
      unchecked[dataset.evidence].insert(known.path);
      assumed.insert(known.path);
    } else if (found != present.end() && connector.fill_gaps != nullptr) {
      for (const std::string& artifact : connector.fill_gaps(fresh.schema.types[found->second], known, graft)) {
        if (!artifact.empty()) unchecked[artifact].insert(known.path);
      }
    }
  }
  const std::set<Edge> edges(fresh.lineage.begin(), fresh.lineage.end());
  for (const Edge& edge : governed.lineage) {
    if (could_tell(fresh, edge.evidence) || edges.contains(edge)) continue;
    fresh.lineage.push_back(edge);
    if (!assumed.contains(edge.from) && !assumed.contains(edge.to)) unchecked[edge.evidence].insert(edge.to);
  }
  return unchecked;
}

Learnt learn(const Connector& connector, Estate& governed, const Estate& fresh) {
  Learnt learnt;
  if (connector.fill_gaps == nullptr) return learnt;
  const DatasetsBySubject known = datasets_by_subject(governed);
  Graft graft(fresh.schema, governed.schema);
  for (const Dataset& dataset : fresh.datasets) {
    const auto found = known.find(fresh.type_of(dataset).path);
    if (found == known.end()) continue;
    Type& type = governed.schema.types[found->second];
    const std::size_t had = type.elements.size();
    learnt.datasets += connector.fill_gaps(type, fresh.type_of(dataset), graft).empty() ? 0U : 1U;
    for (std::size_t at = had; at < type.elements.size(); ++at) {
      const Element& element = type.elements[at];
      learnt.fields.push_back({.kind = Change::Kind::FieldAdded,
                               .dataset = type.path,
                               .field = subject_part(element.name),
                               .text = {"", governed.schema.describe(element.shape)},
                               .where = element.where});
    }
  }
  return learnt;
}

}  // namespace coremodels
