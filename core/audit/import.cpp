#include "core/audit/import.hpp"

#include <set>

#include "core/audit/gaps.hpp"
#include "core/compare/compare.hpp"
#include "core/model/subjects.hpp"
#include "core/model/walk.hpp"

namespace coremodels {
namespace {

std::size_t count_enriched(const Schema& schema) {
  std::size_t count = 0;
  walk(schema, [&](const Fact& fact) { count += fact.feature == Feature::Mixin ? 1 : 0; });
  return count;
}

}  // namespace

ImportCounts add_what_is_new(const Connector& connector, Estate& governed, const Estate& fresh) {
  ImportCounts counts;
  const std::size_t enriched_before = count_enriched(governed.schema);
  const bool is_first = governed.datasets.empty();
  const Learnt learnt = learn(connector, governed, fresh);
  counts.fields_added = learnt.fields.size();
  counts.datasets_completed = learnt.datasets;

  const std::vector<Change> changes = compare(governed, fresh);
  std::set<std::string> subjects;
  for (const Change& change : changes) {
    if (change.kind == Change::Kind::DatasetAdded) subjects.insert(change.dataset);
  }
  Graft graft = copy_datasets(fresh, subjects, governed);
  if (is_first) copy_schema_facts(fresh, governed, graft);
  std::set<std::pair<TypeId, std::string>> added;  // a governed type that is shared may be offered one field twice
  for (const Change& change : changes) {
    if (change.kind != Change::Kind::FieldAdded || !added.emplace(change.type, change.element->name).second) continue;
    Type& owner = governed.schema.types[change.type];
    owner.elements.push_back(graft.copy_element(*change.element, owner.path));
    adopt_choice(owner, *change.element);
    ++counts.fields_added;
  }
  counts.datasets_added = subjects.size();
  counts.datasets_skipped = fresh.datasets.size() - counts.datasets_added;
  counts.nodes_enriched = count_enriched(governed.schema) - enriched_before;

  std::set<Edge> known(governed.lineage.begin(), governed.lineage.end());
  for (const Edge& edge : fresh.lineage) {
    if (!known.insert(edge).second) continue;
    governed.lineage.push_back(edge);
    ++counts.edges_added;
  }
  counts.edges_skipped = fresh.lineage.size() - counts.edges_added;
  governed.evidence.insert(fresh.evidence.begin(), fresh.evidence.end());
  return counts;
}

}  // namespace coremodels
