#include <filesystem>
#include <future>

#include "cli/operations/diff.hpp"
#include "connectors/registry.hpp"
#include "core/model/walk.hpp"
#include "core/text/strings.hpp"
#include "formats/registry.hpp"

namespace coremodels {
namespace {

struct Baseline {
  GovernedEstate governed;
  std::set<std::tuple<std::string_view, std::string, std::string>> flaws;  // by the vendor's rules
};

// As a graph would give it: with no place in a file.
Baseline read_baseline(const Submission& submission) {
  Reading reading = submission.read();
  const Connector& connector = submission.estate.connector;
  walk(reading.estate.schema, [](Node& node) { node.where = {}; });
  Baseline baseline{{{std::string(connector.name), reading.name}, std::move(reading.estate)}};
  for (const Finding& finding : conformance_of(connector, baseline.governed.estate))
    baseline.flaws.emplace(finding.code, finding.dataset, finding.detail);
  return baseline;
}

// With no graph, nothing is left ungoverned: it is just new.
void reword(Finding& finding) {
  const bool is_dataset = finding.code.starts_with("dataset-");
  if (finding.code.ends_with("-unmapped")) {
    finding.section = Section::Drift;
    finding.severity = Severity::Info;
    finding.code = is_dataset ? "dataset-added" : "field-added";
    finding.message = is_dataset ? "The dataset is new." : "The field is new.";
  }
  if (finding.message.starts_with("The governed ") || finding.message.starts_with("A governed "))
    finding.message = replace_all(finding.message, "governed ", "");
}

Audit compare(const EstateVersions& versions) {
  std::future<Baseline> reading = std::async(std::launch::async, read_baseline, std::cref(versions.before));
  Reading fresh = versions.after.read();
  Baseline baseline = reading.get();
  const Connector& connector = versions.after.estate.connector;
  if (baseline.governed.record.name.empty()) baseline.governed.record.name = connector.default_estate;
  Impact impact;
  Audit result = audit(connector, std::move(baseline.governed), std::move(fresh),
                       {.allow_no_baseline = true, .protect = versions.after.protect}, impact);
  std::erase_if(result.findings, [&](const Finding& finding) {
    return finding.code == "no-baseline" || baseline.flaws.contains({finding.code, finding.dataset, finding.detail});
  });
  for (Finding& finding : result.findings) {
    reword(finding);
    finding.baseline = versions.baseline;
  }
  result.metrics = {{"Vendor", std::string(connector.title)}, {"Datasets (new)", result.metrics.front().second}};
  return result;
}

// A script may hold a vendor's words, and the vendors' readers pass over lines that they do not know.
bool is_named_as_schema(const std::string& file) {
  const std::string extension = lower_case(std::filesystem::path(file).extension().string());
  return extension != ".json" && std::ranges::any_of(all_formats(), [&](const Format& format) {
           return std::ranges::count(format.extensions, extension) > 0;
         });
}

}  // namespace

const Connector* vendor_of(const FileVersions& file) {
  if (file.before == nullptr || file.after == nullptr || !file.after->guessed_as.empty()) return nullptr;
  const std::string named = lower_case(file.after->format);
  if (named.empty() && is_named_as_schema(file.after->source->name())) return nullptr;
  for (const Connector& connector : all_connectors()) {
    if (connector.recognises == nullptr) continue;
    const auto is_its = [&](const Artifact* side) {
      return !side->source->fault() && connector.recognises(*side->source);
    };
    if (named.empty() ? is_its(file.before) || is_its(file.after) : named == connector.name) return &connector;
  }
  return nullptr;
}

Audit compare_estates(const std::string& title, const std::vector<EstateVersions>& estates) {
  Audit result = compare(estates.front());
  for (const EstateVersions& versions : std::span(estates).subspan(1)) {
    for (Finding& finding : compare(versions).findings) result.findings.push_back(std::move(finding));
  }
  result.drawn_as = result.vendor + ":" + result.estate;
  result.vendor = kDiffVendor;
  result.estate = title;
  result.file = estates.front().after.artifacts.front().source->name();
  return result;
}

Report diff_estates(const std::string& title, const std::vector<EstateVersions>& estates, Gate gate) {
  return report_on_diffs({compare_estates(title, estates)}, std::move(gate), true);
}

}  // namespace coremodels
