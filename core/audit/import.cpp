#include "core/audit/import.hpp"

#include <map>
#include <set>

#include "core/audit/evolution.hpp"
#include "core/audit/gaps.hpp"
#include "core/audit/meanings.hpp"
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
  std::vector<const Fact*> unread;  // operations, and parts of new files, which are governed by their digests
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
    if ((usual_bearing(fact) == Bearing::Unknown || UnreadPart::is(&fact) || is_operation(fact)) &&
        !known.contains(fact.key))
      news.unread.push_back(&fact);
  }
  return news;
}

// Whether the governed edge lacked any.
bool add_details(const Edge& fresh, Edge& governed) {
  const bool gains_owner = governed.owner.empty() && !fresh.owner.empty();
  if (gains_owner) governed.owner = fresh.owner;
  const std::vector<ColumnEdge>& had = governed.columns();
  const bool is_traced = governed.is_traced() || fresh.is_traced();
  if (is_traced == governed.is_traced() &&
      std::includes(had.begin(), had.end(), fresh.columns().begin(), fresh.columns().end()))
    return gains_owner;
  std::vector<ColumnEdge> columns = had;
  columns.insert(columns.end(), fresh.columns().begin(), fresh.columns().end());
  governed.trace = make_trace(std::move(columns), is_traced);
  return true;
}

}  // namespace

ImportCounts add_what_is_new(const Connector& connector, Estate& governed, const Estate& fresh) {
  ImportCounts counts;
  const std::size_t enriched_before = count_enriched(governed.schema);
  const bool is_first = is_empty(governed);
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

  std::map<Edge, std::size_t> known;
  for (std::size_t at = 0; at < governed.lineage.size(); ++at) known.emplace(governed.lineage[at], at);
  for (const Edge& edge : fresh.lineage) {
    const auto [entry, is_new] = known.try_emplace(edge, governed.lineage.size());
    if (is_new) governed.lineage.push_back(edge);
    if (is_new || add_details(edge, governed.lineage[entry->second])) ++counts.edges_added;
  }
  if (is_first) start_marking_annotations(governed);
  counts.edges_skipped = fresh.lineage.size() - counts.edges_added;
  governed.evidence.insert(fresh.evidence.begin(), fresh.evidence.end());
  return counts;
}

}  // namespace coremodels
