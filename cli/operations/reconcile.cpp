#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cli/operations/govern.hpp"
#include "cli/operations/intake.hpp"
#include "core/report/markdown.hpp"
#include "core/text/error.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

using NamePair = std::pair<std::string_view, std::string_view>;
using LinksByEnds = std::map<NamePair, std::vector<NamePair>>;  // to their fields, sorted

LinksByEnds by_ends(const std::vector<Link>& links, const std::string& other_estate) {
  LinksByEnds result;
  for (const Link& link : links) {
    if (link.other_estate != other_estate) continue;
    std::vector<NamePair>& fields = result[{link.dataset, link.other_dataset}];
    fields.assign(link.fields.begin(), link.fields.end());
    std::sort(fields.begin(), fields.end());
  }
  return result;
}

std::size_t count_missing_from(const LinksByEnds& others, const LinksByEnds& links) {
  return static_cast<std::size_t>(
      std::count_if(links.begin(), links.end(), [&](const auto& link) { return !others.contains(link.first); }));
}

std::vector<Link> reversed(std::vector<Link> links) {
  for (Link& link : links) {
    std::swap(link.dataset, link.other_dataset);
    for (auto& [own, other] : link.fields) std::swap(own, other);
  }
  return links;
}

std::string section(std::string_view title, const std::vector<std::string>& columns,
                    const std::vector<std::vector<std::string>>& rows) {
  constexpr std::size_t kLongestUnfolded = 15;
  if (rows.empty()) return "";
  std::string table = markdown::table_head(columns);
  for (const std::vector<std::string>& row : rows) table += markdown::row(row);
  return fmt::format("\n## {} ({})\n\n{}", title, rows.size(),
                     rows.size() > kLongestUnfolded ? markdown::folded("Show", table) : table);
}

Report report_on(const EstateRecord& a, const EstateRecord& b, const Reconciliation& found, std::size_t added,
                 std::size_t removed) {
  Value links = Value::array();
  Value ambiguous = Value::array();
  Value mismatches = Value::array();
  std::vector<std::vector<std::string>> link_rows;
  std::vector<std::vector<std::string>> ambiguous_rows;
  std::vector<std::vector<std::string>> mismatch_rows;
  std::vector<std::vector<std::string>> unmatched_rows;
  for (const Link& link : found.links) {
    links.push(Value::object({{"a", link.dataset}, {"b", link.other_dataset}, {"fieldsLinked", link.fields.size()}}));
    link_rows.push_back({link.dataset, link.other_dataset, std::to_string(link.fields.size())});
  }
  for (const auto& [dataset, candidates] : found.ambiguous) {
    ambiguous.push(Value::object({{"a", dataset}, {"candidates", Value::strings(candidates)}}));
    ambiguous_rows.push_back({dataset, join(candidates, ", ")});
  }
  for (const auto& [field_a, field_b, type_a, type_b] : found.mismatches) {
    mismatches.push(Value::object({{"a", field_a}, {"b", field_b}, {"typeA", type_a}, {"typeB", type_b}}));
    mismatch_rows.push_back({field_a, type_a, field_b, type_b});
  }
  unmatched_rows.reserve(found.unmatched_a.size() + found.unmatched_b.size());
  for (const std::string& subject : found.unmatched_a) unmatched_rows.push_back({a.key(), subject});
  for (const std::string& subject : found.unmatched_b) unmatched_rows.push_back({b.key(), subject});

  Report report{Value::object({{"success", true},
                               {"vendorA", a.vendor},
                               {"vendorB", b.vendor},
                               {"links", std::move(links)},
                               {"linksAdded", added},
                               {"linksRemoved", removed},
                               {"ambiguous", std::move(ambiguous)},
                               {"unmatchedA", Value::strings(found.unmatched_a)},
                               {"unmatchedB", Value::strings(found.unmatched_b)},
                               {"typeMismatches", std::move(mismatches)}})};
  report.markdown = fmt::format("# Reconcile — {} and {}\n\n{} link(s): {} new, {} removed.\n", markdown::text(a.key()),
                                markdown::text(b.key()), found.links.size(), added, removed) +
                    section("Ambiguous, so not linked: say which with --map", {a.key(), "Candidates"}, ambiguous_rows) +
                    section("Types that disagree", {a.key(), "Type", b.key(), "Type"}, mismatch_rows) +
                    section("Links", {a.key(), b.key(), "Fields"}, link_rows) +
                    section("Unmatched", {"Estate", "Dataset"}, unmatched_rows);
  return report;
}

Report reconcile_pair(Project& project, const EstateName& a, const EstateName& b, const std::vector<PrefixMap>& maps,
                      bool dry_run, bool& has_changed) {
  const EstateRecord record_a = project.find_imported(a);
  const EstateRecord record_b = project.find_imported(b);
  if (record_a.key() == record_b.key())
    throw InputError(fmt::format("Both sides are {}. Name two estates.", record_a.key()));
  StoredEstate stored_a = project.open(record_a);
  StoredEstate stored_b = project.open(record_b);
  const Reconciliation found = reconcile({a.connector, stored_a.load()}, {b.connector, stored_b.load()}, maps);
  const std::vector<Link> stored_links = stored_a.links();
  const LinksByEnds before = by_ends(stored_links, record_b.key());
  const LinksByEnds after = by_ends(found.links, "");
  if (!dry_run && before != after) {
    has_changed = true;
    stored_a.replace_links(record_b.key(), found.links);
    stored_b.replace_links(record_a.key(), reversed(found.links));
  }
  return report_on(record_a, record_b, found, count_missing_from(before, after), count_missing_from(after, before));
}

}  // namespace

Write reconcile_estates(const GraphChoice& graph, const EstateName& a, const EstateName& b,
                        const std::vector<PrefixMap>& maps, bool dry_run) {
  Project project(graph, dry_run ? Store::Access::Read : Store::Access::Write);
  bool has_changed = false;
  Report report = reconcile_pair(project, a, b, maps, dry_run, has_changed);
  return project.finish(std::move(report), has_changed);
}

Write reconcile_estates(const GraphChoice& graph, const std::vector<EstatePair>& pairs, bool dry_run) {
  Project project(graph, dry_run ? Store::Access::Read : Store::Access::Write);
  bool has_changed = false;
  Report all{Value::object({{"success", true}})};
  for (const EstatePair& pair : pairs) {
    Report one =
        reconcile_pair(project, EstateName(pair.a), EstateName(pair.b), prefix_maps(pair.maps), dry_run, has_changed);
    all.json.slot("pairs").push(std::move(one.json));
    all.markdown += (all.markdown.empty() ? "" : "\n") + one.markdown;
  }
  return project.finish(std::move(all), has_changed);
}

}  // namespace coremodels
