#include "core/audit/meanings.hpp"

#include <fmt/core.h>

#include "core/model/subjects.hpp"
#include "core/text/json.hpp"

namespace coremodels {
namespace {

constexpr const char* kMarksAnnotations = "marks annotations";

std::string mark_of(Feature feature) { return fmt::format("annotated {}", describe(feature).name); }

bool is_meaning(const Fact& fact) {
  return fact.feature == Feature::Description || fact.feature == Feature::Mapping || fact.feature == Feature::Owner;
}

bool is_mark(const Fact& fact) { return fact.feature == Feature::Spelling && fact.key.starts_with("annotated "); }

bool marks_annotations(const Estate& estate) {
  return find(estate.schema.facts, Feature::Spelling, kMarksAnnotations) != nullptr;
}

// Whether that changed anything.
bool put(const Fact& fact, Facts& facts) {
  Fact* present =
      find_where(facts, [&](const Fact& other) { return other.feature == fact.feature && other.key == fact.key; });
  if (present == nullptr) facts.push_back(fact);
  return present == nullptr || compact_json(std::exchange(present->value, fact.value)) != compact_json(fact.value);
}

}  // namespace

void start_marking_annotations(Estate& estate) {
  if (!marks_annotations(estate))
    estate.schema.facts.emplace_back(Feature::Spelling, Value(), Span{}, kMarksAnnotations);
}

void mark_as_annotated(Facts& facts, Feature feature) {
  put({Feature::Spelling, Value(), {}, mark_of(feature)}, facts);
}

Meanings::Meanings(Estate& estate) : marks_annotations_(marks_annotations(estate)) {
  for_each_subject(estate, [&](const Subject& subject) {
    for (const Fact& fact : subject.facts) {
      if (is_meaning(fact) || is_mark(fact)) said_[subject.name].push_back(fact);
    }
  });
}

void Meanings::restore(Estate& estate) const {
  if (marks_annotations_) start_marking_annotations(estate);
  for_each_subject(estate, [&](const Subject& subject) {
    const auto found = said_.find(subject.name);
    if (found == said_.end()) return;
    const Facts& said = found->second;
    // `annotate` may also have taken one away.
    std::erase_if(subject.facts, [&](const Fact& fact) {
      return is_meaning(fact) && find(said, Feature::Spelling, mark_of(fact.feature)) != nullptr &&
             find(said, fact.feature, fact.key) == nullptr;
    });
    for (const Fact& fact : said) put(fact, subject.facts);
  });
}

std::vector<Finding> refresh_meanings(Estate& governed, Estate& fresh,
                                      const std::function<bool(const Use&)>& is_wanted) {
  std::vector<Finding> findings;
  if (!marks_annotations(governed)) return findings;
  std::unordered_map<std::string, const Facts*> offered;
  for_each_subject(fresh, [&](const Subject& subject) { offered.try_emplace(subject.name, &subject.facts); });
  for_each_subject(governed, [&](const Subject& subject) {
    const std::string& dataset = governed.type_of(subject.dataset).path;
    const Use place{dataset, subject.element != nullptr ? subject.name.substr(dataset.size() + 1) : ""};
    const auto found = offered.extract(subject.name);
    if (!found || !is_wanted(place)) return;
    for (const Fact& fact : *found.mapped()) {
      if (!is_meaning(fact) || find(subject.facts, Feature::Spelling, mark_of(fact.feature)) != nullptr) continue;
      if (!put(fact, subject.facts)) continue;
      findings.push_back({Section::Drift, Severity::Info, "definition-changed", place.dataset, place.field,
                          fmt::format("The {} changed.", describe(fact.feature).noun)});
    }
  });
  return findings;
}

}  // namespace coremodels
