#include "core/audit/accept.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/audit/audit.hpp"
#include "core/audit/gaps.hpp"
#include "core/audit/verdicts.hpp"
#include "core/model/subjects.hpp"
#include "core/model/walk.hpp"
#include "core/text/error.hpp"
#include "core/text/suggestions.hpp"

namespace coremodels {
namespace {

bool is_meaning(const Fact& fact) {
  return fact.feature == Feature::Description || fact.feature == Feature::Mapping || fact.feature == Feature::Owner;
}

// What people have said of each subject, which outlives a change to it.
class Meanings {
 public:
  explicit Meanings(Estate& estate) {
    for_each_subject(estate, [&](const Subject& subject) {
      for (const Fact& fact : subject.facts) {
        if (is_meaning(fact)) said_[subject.name].push_back(fact);
      }
    });
  }

  void restore(Estate& estate) const {
    for_each_subject(estate, [&](const Subject& subject) {
      const auto found = said_.find(subject.name);
      if (found == said_.end()) return;
      for (const Fact& fact : found->second) {
        Fact* present = find_in(subject.facts, fact);
        if (present != nullptr) {
          present->value = fact.value;
        } else {
          subject.facts.push_back(fact);
        }
      }
    });
  }

 private:
  static Fact* find_in(Facts& facts, const Fact& like) {
    const auto found = std::find_if(facts.begin(), facts.end(), [&](const Fact& fact) {
      return fact.feature == like.feature && fact.key == like.key;
    });
    return found != facts.end() ? &*found : nullptr;
  }

  std::map<std::string, Facts> said_;
};

class Mover {
 public:
  Mover(Estate& governed, const Estate& fresh)
      : governed_(governed), fresh_(fresh), offered_(datasets_by_subject(fresh)) {}

  void add(const Finding& finding, bool with_dataset) {
    if (with_dataset || finding.field.empty()) {
      datasets_.insert(finding.dataset);
    } else {
      fields_.emplace(finding.dataset, finding.field);
    }
  }

  void add_everything() {
    for (const Estate* side : {static_cast<const Estate*>(&governed_), &fresh_}) {
      for (const Dataset& dataset : side->datasets) datasets_.insert(side->type_of(dataset).path);
    }
    datasets_.insert("");
  }

  void run() {
    std::erase_if(fields_, [&](const auto& field) { return datasets_.contains(field.first); });
    add_value_types();
    const DatasetsBySubject known = datasets_by_subject(governed_);
    // The rules of a format also speak of what is no type: a package, a service.
    const bool moves_whole = std::any_of(datasets_.begin(), datasets_.end(), [&](const std::string& subject) {
      return !known.contains(subject) && !offered_.contains(subject);
    });
    std::map<std::string, TypeId> owners;
    for (const auto& [dataset, field] : fields_) {
      if (known.contains(dataset) && offered_.contains(dataset)) owners[dataset] = known.at(dataset);
    }
    Graft graft = copy_datasets(fresh_, datasets_, governed_);
    for (const auto& [dataset, field] : fields_) {
      if (owners.contains(dataset)) move_field(owners.at(dataset), offered_.at(dataset), field, graft);
    }
    if (moves_whole) copy_schema_facts(fresh_, governed_, graft);
    std::erase_if(governed_.datasets,
                  [&](const Dataset& dataset) { return is_removed(governed_.type_of(dataset).path); });
    move_edges();
  }

 private:
  bool is_removed(const std::string& subject) const {
    return datasets_.contains(subject) && !offered_.contains(subject);
  }

  // A named enum or alias is reported at the fields that have it, so it moves with them.
  void add_value_types() {
    std::vector<TypeId> waiting;
    const auto add_targets = [&](const auto& node) {
      walk(node, [&](const Shape& shape) {
        if (shape.is(Shape::Kind::Reference)) waiting.push_back(shape.target);
      });
    };
    for (const std::string& subject : datasets_) {
      if (offered_.contains(subject)) add_targets(fresh_.schema.types[offered_.at(subject)]);
    }
    for (const auto& [dataset, field] : fields_) {
      const std::optional<FieldPlace> place =
          offered_.contains(dataset) ? find_field(fresh_.schema, offered_.at(dataset), field) : std::nullopt;
      if (place && place->index) add_targets(fresh_.schema.types[place->record].elements[*place->index]);
    }
    for (std::set<TypeId> seen; !waiting.empty();) {
      const TypeId id = waiting.back();
      waiting.pop_back();
      const Type& type = fresh_.schema.types[id];
      const auto named = offered_.find(type.path);
      const bool is_dataset = named != offered_.end() && named->second == id;
      if (!seen.insert(id).second || (is_dataset && type.is(Type::Kind::Record))) continue;
      if (is_dataset) datasets_.insert(type.path);
      add_targets(type);
    }
  }

  void move_field(TypeId known, TypeId offered, const std::string& field, Graft& graft) {
    const std::optional<FieldPlace> was = find_field(governed_.schema, known, field);
    const std::optional<FieldPlace> now = find_field(fresh_.schema, offered, field);
    if (!was || !now) return;
    Type& record = governed_.schema.types[was->record];
    auto place = record.elements.begin() + static_cast<std::ptrdiff_t>(was->index.value_or(record.elements.size()));
    if (was->index) place = record.elements.erase(place);
    if (!now->index) return;
    const Element& element = fresh_.schema.types[now->record].elements[*now->index];
    record.elements.insert(place, graft.copy_element(element, record.path));
    adopt_choice(record, element);
  }

  void move_edges() {
    const std::set<Edge> present(fresh_.lineage.begin(), fresh_.lineage.end());
    std::erase_if(governed_.lineage, [&](const Edge& edge) {
      return datasets_.contains(edge.to) || (is_removed(edge.from) && !present.contains(edge));
    });
    std::copy_if(present.begin(), present.end(), std::back_inserter(governed_.lineage),
                 [&](const Edge& edge) { return datasets_.contains(edge.to); });
  }

  Estate& governed_;
  const Estate& fresh_;
  DatasetsBySubject offered_;
  std::set<std::string> datasets_;
  std::set<std::pair<std::string, std::string>> fields_;
};

// The one of `subjects` that is the finding's own, or holds it.
const std::string* naming(const std::set<std::string>& subjects, const Finding& finding) {
  const std::string subject = finding.subject();
  for (std::size_t end = finding.dataset.size();; end = std::min(subject.find('.', end + 1), subject.size())) {
    if (const auto found = subjects.find(subject.substr(0, end)); found != subjects.end()) return &*found;
    if (end == subject.size()) return nullptr;
  }
}

[[noreturn]] void refuse_unchanged(const std::string& subject, const std::vector<Finding>& findings) {
  std::vector<std::string> changed;
  changed.reserve(findings.size());
  for (const Finding& finding : findings) changed.push_back(finding.subject());
  throw InputError(fmt::format("There is nothing to accept for '{}': an audit has no finding on it.{}", subject,
                               did_you_mean(subject, changed)));
}

}  // namespace

std::vector<Finding> accept(const Connector& connector, Estate& governed, Estate fresh,
                            const std::vector<std::string>& subjects) {
  assume_unchanged(connector, governed, fresh);
  std::vector<Finding> findings;
  Estate completed = governed;
  for (Change& change : learn(connector, completed, fresh).fields) findings.push_back(finding_for(std::move(change)));
  for (Finding& finding : drift_between(connector, completed, fresh, Compatibility::Full))
    findings.push_back(std::move(finding));

  const std::set<std::string> named(subjects.begin(), subjects.end());
  std::set<std::string> unused = named;
  std::vector<Finding> settled;
  Mover mover(governed, fresh);
  for (const Finding& finding : findings) {
    const std::string* subject = naming(named, finding);
    if (subject == nullptr && !named.empty()) continue;
    if (subject != nullptr) unused.erase(*subject);
    mover.add(finding, subject == nullptr || *subject == finding.dataset);
    settled.push_back(finding);
  }
  if (!unused.empty()) refuse_unchanged(*unused.begin(), findings);
  if (settled.empty()) return settled;
  // A type there may be made of others, which no finding names.
  if (named.empty() && connector.judge != nullptr) mover.add_everything();
  const Meanings meanings(governed);
  mover.run();
  meanings.restore(governed);

  completed = governed;
  learn(connector, completed, fresh);
  for (const Finding& finding : drift_between(connector, completed, fresh, Compatibility::Full)) {
    if (naming(named, finding) == nullptr) continue;
    throw InputError(fmt::format(
        "'{}' cannot be accepted alone, because another type defines it. Name that type as well, or use --all.",
        finding.subject()));
  }
  return settled;
}

}  // namespace coremodels
