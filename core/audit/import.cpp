#include "core/audit/import.hpp"

#include <set>

#include "core/audit/gaps.hpp"
#include "core/compare/compare.hpp"
#include "core/compare/unread.hpp"
#include "core/model/subjects.hpp"
#include "core/model/walk.hpp"

namespace coremodels {
namespace {

std::size_t count_enriched(const Schema& schema) {
  std::size_t count = 0;
  walk(schema, [&](const Fact& fact) { count += fact.feature == Feature::Mixin ? 1 : 0; });
  return count;
}

struct News {
  std::set<std::string> datasets;
  std::vector<std::pair<Type*, const Element*>> fields;
  std::vector<const Fact*> unread;  // parts of new files, which are governed by their digests
};

News news_in(const Estate& fresh, Estate& governed) {
  News news;
  std::unordered_map<const Type*, Type*> records;
  for (Type& type : governed.schema.types) records[&type] = &type;
  std::set<std::pair<const Type*, std::string_view>>
      added;  // a governed type that is shared may be offered one field twice
  Comparison comparison(governed, fresh);
  for (const Change& change : comparison.changes()) {
    if (change.kind == Change::Kind::DatasetAdded) news.datasets.insert(change.dataset);
    if (change.kind == Change::Kind::FieldAdded && change.type.before != nullptr &&
        added.emplace(change.type.before, change.element.after->name).second)
      news.fields.emplace_back(records.at(change.type.before), change.element.after);
  }
  std::set<std::string_view> known;
  for (const Fact& fact : governed.schema.facts) known.insert(fact.key);
  for (const Fact& fact : fresh.schema.facts) {
    if ((usual_bearing(fact) == Bearing::Unknown || UnreadPart::is(&fact)) && !known.contains(fact.key))
      news.unread.push_back(&fact);
  }
  return news;
}

}  // namespace

ImportCounts add_what_is_new(const Connector& connector, Estate& governed, const Estate& fresh) {
  ImportCounts counts;
  const std::size_t enriched_before = count_enriched(governed.schema);
  const bool is_first = governed.datasets.empty();
  const Learnt learnt = learn(connector, governed, fresh);
  counts.fields_added = learnt.fields.size();
  counts.datasets_completed = learnt.datasets;

  const News news = news_in(fresh, governed);
  const std::set<std::string>& subjects = news.datasets;
  Graft graft = copy_datasets(fresh, subjects, governed);
  if (is_first) copy_schema_facts(fresh, governed, graft);
  for (const auto& [record, element] : news.fields) {
    record->elements.push_back(graft.copy_element(*element, record->path));
    adopt_choice(*record, *element);
  }
  counts.fields_added += news.fields.size();
  for (const Fact* fact : is_first ? std::vector<const Fact*>() : news.unread) {
    governed.schema.facts.push_back(graft.copy_fact(*fact, ""));
    ++counts.datasets_completed;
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
