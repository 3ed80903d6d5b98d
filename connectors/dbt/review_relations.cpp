// Where readers find a model, and who may.
#include <fmt/core.h>

#include <array>

#include "connectors/dbt/dataset.hpp"
#include "connectors/dbt/dbt.hpp"
#include "connectors/dbt/review.hpp"
#include "core/model/subjects.hpp"

namespace coremodels::dbt {
namespace {

using enum Severity;

constexpr std::string_view kMoved = "relation-moved";

std::string folded(const Type& dataset, std::string_view key) {
  return lower_case(metadata_of(dataset.facts)[key].text());
}

Finding& went(const Type& dataset, std::string_view code, std::string_view what, const std::string& before,
              const std::string& after, std::vector<Finding>& findings) {
  const auto shown = [](const std::string& text) { return text.empty() ? "none" : text; };
  Finding& finding = findings.emplace_back(
      finding_on(dataset, Error, code, fmt::format("The {} went from {} to {}.", what, shown(before), shown(after))));
  finding.before = before;
  finding.after = after;
  return finding;
}

// A model that is given its first version, and keeps its table, goes on under the subject that it is governed by.
void pair_first_versions(Estate& governed, Estate& fresh, std::vector<Finding>& findings) {
  const DatasetsBySubject known = datasets_by_subject(governed);
  const DatasetsBySubject present = datasets_by_subject(fresh);
  std::map<std::string, std::string> heirs;
  for (const Dataset& dataset : fresh.datasets) {
    const Type& type = fresh.type_of(dataset);
    const std::string suffix = ".v" + metadata_of(type.facts)["version"].text();
    if (suffix == ".v" || !type.path.ends_with(suffix)) continue;
    const std::string plain = type.path.substr(0, type.path.size() - suffix.size());
    const auto was = known.find(plain);
    if (was != known.end() && !present.contains(plain) &&
        folded(governed.schema.types[was->second], "table") == folded(type, "table"))
      heirs.try_emplace(plain, type.path);
  }
  for (const auto& entry : heirs) {
    const std::string& plain = entry.first;
    if (!known.contains(entry.second)) {
      rename_prefix(fresh, entry.second, plain);
      continue;
    }
    findings.push_back(
        {Section::Drift, Info, "dataset-removed", plain, "", fmt::format("It is now governed as {}.", entry.second)});
    std::erase_if(governed.datasets, [&](const Dataset& dataset) { return governed.type_of(dataset).path == plain; });
    std::erase_if(governed.lineage, [&](const Edge& edge) { return edge.from == plain || edge.to == plain; });
  }
}

// Not where the same Jinja gives another text, nor where the baseline does not say.
bool is_reconfigured(const Pair& pair, const std::string& key) {
  const Value& before = metadata_of(pair.was.facts)[kConfigured];
  const Value& after = metadata_of(pair.now.facts)[kConfigured];
  const std::string& written = before[key + "AsWritten"].text();
  return before.is_object() && after.is_object() && lower_case(before[key].text()) != lower_case(after[key].text()) &&
         (written.empty() || written != after[key + "AsWritten"].text());
}

// A project may give each table a prefix or a suffix in some environments.
bool has_another_table(const Pair& pair) {
  const std::string was = folded(pair.was, "table");
  const std::string now = folded(pair.now, "table");
  if (was == now || was.empty()) return false;
  const bool is_same_target = folded(pair.was, "database") == folded(pair.now, "database") &&
                              folded(pair.was, "schema") == folded(pair.now, "schema");
  const std::string& alias = metadata_of(pair.now.facts)[kConfigured]["alias"].text();
  const bool is_new_alias = !metadata_of(pair.was.facts)[kConfigured].is_object() && lower_case(alias) == now;
  return now.empty() || is_same_target || is_new_alias || is_reconfigured(pair, "alias") ||
         (was.find(now) == std::string::npos && now.find(was) == std::string::npos) ||
         folded(pair.was, "latestVersion") != folded(pair.now, "latestVersion");
}

void report_move(const Pair& pair, std::vector<Finding>& findings) {
  const Value& before = metadata_of(pair.was.facts);
  const Value& after = metadata_of(pair.now.facts);
  if (has_another_table(pair)) {
    went(pair.now, kMoved, "table", before["table"].text(), after["table"].text(), findings).detail =
        after["table"].is_null() ? "The model is now ephemeral." : "The old one is no longer built.";
    return;
  }
  for (const std::string key : {"schema", "database"}) {
    if (before["table"].is_null() || !is_reconfigured(pair, key)) continue;
    went(pair.now, kMoved, "configured " + key, before[kConfigured][key].text(), after[kConfigured][key].text(),
         findings);
    return;
  }
  const std::string& latest = before["latestVersion"].text();
  if (latest.empty() || after["latestVersion"].is_null() || latest == after["latestVersion"].text()) return;
  Finding& finding = went(pair.now, kMoved, "latest version", latest, after["latestVersion"].text(), findings);
  finding.detail = "Each `ref` that names no version now reads another table.";
  if (latest == before["version"].text()) return;
  finding.severity = Info;
  finding.implied_by = pair.now.path.substr(0, pair.now.path.rfind(".v")) + ".v" + latest;
}

void report_withdrawals(const Pair& pair, std::vector<Finding>& findings) {
  constexpr auto kAccess = std::to_array<std::string_view>({"private", "protected", "public"});
  const auto width = [&](const Type& model) {
    return std::find(kAccess.begin(), kAccess.end(), folded(model, "access"));
  };
  if (width(pair.was) != kAccess.end() && width(pair.now) < width(pair.was))
    went(pair.now, "access-withdrawn", "access", folded(pair.was, "access"), folded(pair.now, "access"), findings);
  const bool was_enforced =
      has(pair.was.facts, Feature::Contract) && is_one_of(folded(pair.was, "materialized"), {"table", "incremental"});
  if (was_enforced && has(pair.now.facts, Feature::Contract) &&
      metadata_of(pair.now.facts)["hasConstraints"].is_true() &&
      is_one_of(folded(pair.now, "materialized"), {"view", "materialized_view", "dynamic_table"})) {
    went(pair.now, "contract-removed", "materialisation", folded(pair.was, "materialized"),
         folded(pair.now, "materialized"), findings)
        .detail = "dbt applies constraints to tables only.";
  }
}

// The schema that the baseline's target would give a model whose configured one has changed.
std::string schema_in_baseline(const Pair& pair) {
  const std::string& built = metadata_of(pair.was.facts)["schema"].text();
  const std::string& fresh = metadata_of(pair.now.facts)["schema"].text();
  const std::string& was = metadata_of(pair.was.facts)[kConfigured]["schema"].text();
  const std::string& now = metadata_of(pair.now.facts)[kConfigured]["schema"].text();
  if (built == was || fresh == now) return now.empty() ? fresh : now;
  if (!was.empty() && !built.ends_with("_" + was)) return fresh;
  return built.substr(0, built.size() - (was.empty() ? 0 : was.size() + 1)) + (now.empty() ? "" : "_" + now);
}

// What is accepted from a developer's manifest stands where the baseline's target builds it. A new model goes where
// its neighbours do.
void keep_places(const std::vector<Pair>& pairs, Estate& fresh) {
  using Place = std::pair<std::string, std::string>;
  const auto place_of = [](const Type& type) {
    return Place(metadata_of(type.facts)["database"].text(), metadata_of(type.facts)["schema"].text());
  };
  std::unordered_map<const Type*, Place> own;
  std::map<Place, Place> usual;
  for (const Pair& pair : pairs) {
    if (kind_of(pair.now.path) == "source") continue;
    Place place = place_of(pair.was);
    const bool has_moved = is_reconfigured(pair, "database") || is_reconfigured(pair, "schema");
    if (is_reconfigured(pair, "database")) place.first = place_of(pair.now).first;
    if (is_reconfigured(pair, "schema")) place.second = schema_in_baseline(pair);
    if (!has_moved) usual.try_emplace(place_of(pair.now), place);
    if (!has_another_table(pair) && !folded(pair.was, "table").empty())
      edit_metadata(pair.now.facts).slot("table") = metadata_of(pair.was.facts)["table"];
    own.emplace(&pair.now, std::move(place));
  }
  for (const Dataset& dataset : fresh.datasets) {
    Type& type = fresh.schema.types[dataset.type];
    const auto paired = own.find(&type);
    const auto like = usual.find(place_of(type));
    if (paired == own.end() && (like == usual.end() || kind_of(type.path) == "source")) continue;
    const auto& [database, schema] = paired != own.end() ? paired->second : like->second;
    if (!database.empty()) edit_metadata(type.facts).slot("database") = database;
    if (!schema.empty()) edit_metadata(type.facts).slot("schema") = schema;
  }
}

}  // namespace

void review_relations(Estate& governed, Estate& fresh, std::vector<Finding>& findings) {
  pair_first_versions(governed, fresh, findings);
  const std::vector<Pair> pairs = pairs_of(governed, fresh);
  for (const Pair& pair : pairs) {
    if (kind_of(pair.now.path) == "source") continue;
    report_move(pair, findings);
    report_withdrawals(pair, findings);
  }
  keep_places(pairs, fresh);
}

}  // namespace coremodels::dbt
