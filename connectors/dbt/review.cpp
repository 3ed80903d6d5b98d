// What the SQL proves of a model's columns, and what it leaves unknown.
#include "connectors/dbt/review.hpp"

#include <fmt/core.h>

#include <unordered_set>

#include "connectors/dbt/columns.hpp"
#include "connectors/dbt/dataset.hpp"
#include "connectors/dbt/dbt.hpp"
#include "connectors/dbt/types.hpp"
#include "core/audit/impact.hpp"

namespace coremodels::dbt {
namespace {

using enum Severity;
using Edges = std::vector<std::pair<const Edge*, Edge*>>;  // into one dataset: as governed, if it is, and as fresh

std::unordered_set<std::string> names_in(const Value& list) {
  std::unordered_set<std::string> names;
  for (const Value& name : list.items()) names.insert(lower_case(name.text()));
  return names;
}

bool reads(const Edge* edge, const std::string& name) {
  return edge != nullptr &&
         std::ranges::any_of(edge->columns(), [&](const ColumnEdge& column) { return overlaps(column.from, name); });
}

class ModelReview {
 public:
  ModelReview(const Pair& pair, Estate& governed, Estate& fresh, std::vector<Finding>& findings)
      : was_(pair.was),
        now_(pair.now),
        governed_(governed),
        fresh_(fresh),
        findings_(findings),
        before_(metadata_of(was_.facts)),
        after_(metadata_of(now_.facts)),
        has_changed_(has_changed(before_[kCode], after_[kCode])),
        knew_(before_[kSql].is_text(kComplete)),
        knows_(after_[kSql].is_text(kComplete)) {}

  void run(const Edges& edges) {
    if (knows_ && !(knew_ && has_same_columns())) settle_unselected();
    if (knew_ && (knows_ || !has_changed_)) drop_leftovers();
    if (knew_ && !knows_ && !has_changed_) overrule_old_catalog();
    if (!knew_ && !has_changed_) learn_selected();
    review_types({was_, now_}, has_changed_, governed_, fresh_, findings_);
    if (has_changed_) {
      report_change();
      report_unresolved(edges);
    } else if (is_one_of(after_[kSql].text(), {kUnread, kUncompiled})) {
      for (const auto& [known, edge] : edges) edge->trace = known != nullptr ? known->trace : nullptr;
    }
  }

 private:
  bool is_built() const { return is_in_catalog(now_) && !after_[kCatalogIsOlder].is_true(); }

  bool has_same_columns() const {
    return after_[kUnselected].is_null() &&
           std::ranges::equal(was_.elements, now_.elements, {}, &Element::name, &Element::name);
  }

  // A column is gone if the SQL selected it and no longer does. One that it never selected is no loss.
  void settle_unselected() {
    const std::unordered_set<std::string> spare = names_in(before_[kUnselected]);
    const std::unordered_set<std::string> dropped = names_in(after_[kUnselected]);
    const ColumnIndex present(now_.elements);
    std::unordered_set<std::string> gone;
    Graft graft(governed_.schema, fresh_.schema);
    for (const Element& column : was_.elements) {
      const std::string name = lower_case(column.name);
      const bool is_there = present.find(column.name).has_value();
      if (knew_ && !spare.contains(name)) {
        if (dropped.contains(name)) gone.insert(name);
      } else if (!is_there && is_no_loss(column, dropped.contains(name))) {
        now_.elements.push_back(graft.copy_element(column, now_.path));
        if (!dropped.contains(name)) edit_metadata(now_.facts).slot(kUnselected).push(column.name);
      }
    }
    std::erase_if(now_.elements, [&](const Element& column) { return gone.contains(lower_case(column.name)); });
  }

  // For a column that the SQL does not select, and was not known to.
  bool is_no_loss(const Element& column, bool is_still_told) {
    if (is_in_catalog(now_) && !is_still_told) return false;
    if (knew_ || !before_[kSql].is_null()) return knew_ || !has_changed_;
    // The baseline has nothing of the SQL, which may be unchanged. An incremental table keeps its old columns.
    if (!is_still_told) return after_["materialized"].is_text("incremental");
    if (type_source_of(metadata_of(column.facts)) >= TypeSource::Catalog) {
      Finding& doubt = findings_.emplace_back(
          finding_on(now_, Warning, "check-skipped",
                     "The SQL does not select the column, and the baseline does not say whether it did.",
                     "Run `coremodels import` on the baseline's manifest."));
      doubt.field = subject_part(column.name);
    }
    return true;
  }

  // A table keeps a column whose removal was accepted, until it is built again.
  void drop_leftovers() {
    if (before_[kUnselected].is_null()) return;
    const std::unordered_set<std::string> spare = names_in(before_[kUnselected]);
    const std::unordered_set<std::string> dropped = names_in(after_[kUnselected]);
    const ColumnIndex known(was_.elements);
    std::erase_if(now_.elements, [&](const Element& column) {
      const std::string name = lower_case(column.name);
      return spare.contains(name) && (!knows_ || dropped.contains(name)) && !known.find(name);
    });
  }

  // The code is the same, so the baseline knows its columns better than a catalog of an earlier build.
  void overrule_old_catalog() {
    if (!after_[kCatalogIsOlder].is_true()) return;
    const ColumnIndex present(now_.elements);
    Graft graft(governed_.schema, fresh_.schema);
    for (const Element& column : was_.elements) {
      if (!present.find(column.name) && metadata_of(column.facts)[kCatalogType].is_null())
        now_.elements.push_back(graft.copy_element(column, now_.path));
    }
  }

  // That more is read from the same code is no change.
  void learn_selected() {
    const ColumnIndex known(was_.elements);
    Graft graft(fresh_.schema, governed_.schema);
    for (const Element& column : now_.elements) {
      if (metadata_of(column.facts)[kOnlyInSql].is_true() && !known.find(column.name))
        was_.elements.push_back(graft.copy_element(column, was_.path));
    }
  }

  void report_change() {
    const std::string& state = after_[kSql].text();
    const bool is_promised = has(now_.facts, Feature::Contract) && state != kUncompiled;
    if (state.empty()) {
      if (is_built() || kind_of(now_.path) != "seed") return;
      findings_.push_back(finding_on(now_, Warning, "check-skipped",
                                     "The seed has changed, and its columns were not compared.",
                                     "Give a catalog that was made after it was loaded."));
    } else if (!knows_ && !is_built() && !is_promised) {
      findings_.push_back(finding_on(now_, Error, "not-compared",
                                     "The code has changed, and its columns are not known.", obstacle_of(state)));
    } else if (!lists_all_columns(was_)) {
      findings_.push_back(finding_on(now_, Error, "not-compared",
                                     "The code has changed, and the columns of its old version are not known.",
                                     obstacle_of(before_[kSql].text())));
    } else {
      findings_.push_back(
          finding_on(now_, Info, "definition-changed", "The code has changed, and gives the same columns."));
      findings_.back().implied_by = now_.path;
    }
  }

  // A column that was dropped from one of the model's own subqueries. One that a parent has lost is told elsewhere.
  void report_unresolved(const Edges& edges) {
    if (!is_one_of(before_[kSql].text(), {kComplete, kOpen})) return;
    const std::unordered_set<std::string> old = names_in(before_[kUnresolved]);
    for (const std::string& name : after_[kUnresolved].texts()) {
      const auto lost_it = [&](const auto& edge) { return reads(edge.first, name) && reads(edge.second, name); };
      if (old.contains(name) || std::ranges::any_of(edges, lost_it)) continue;
      const bool was_a_column = ColumnIndex(was_.elements).find(name) ||
                                std::ranges::any_of(edges, [&](const auto& edge) { return reads(edge.first, name); });
      findings_.push_back(finding_on(now_, was_a_column ? Error : Warning, kDownstreamBroken,
                                     fmt::format("It reads '{}', which nothing that it selects from has.", name)));
      findings_.back().before = name;
    }
  }

  Type& was_;
  Type& now_;
  Estate& governed_;
  Estate& fresh_;
  std::vector<Finding>& findings_;
  const Value& before_;
  const Value& after_;
  bool has_changed_;
  bool knew_;
  bool knows_;
};

}  // namespace

std::vector<Pair> pairs_of(Estate& governed, Estate& fresh) {
  const DatasetsBySubject known = datasets_by_subject(governed);
  std::vector<Pair> pairs;
  for (const Dataset& dataset : fresh.datasets) {
    const auto found = known.find(fresh.type_of(dataset).path);
    if (found != known.end()) pairs.push_back({governed.schema.types[found->second], fresh.schema.types[dataset.type]});
  }
  return pairs;
}

std::vector<Finding> review(Estate& governed, Estate& fresh) {
  std::vector<Finding> findings;
  review_relations(governed, fresh, findings);
  const std::set<Edge> known(governed.lineage.begin(), governed.lineage.end());
  std::unordered_map<std::string_view, Edges> edges;
  for (Edge& edge : fresh.lineage) {
    const auto found = known.find(edge);
    edges[edge.to].emplace_back(found != known.end() ? &*found : nullptr, &edge);
  }
  for (const Pair& pair : pairs_of(governed, fresh))
    ModelReview(pair, governed, fresh, findings).run(edges[pair.now.path]);
  return findings;
}

}  // namespace coremodels::dbt
