#include "cli/operations/nodes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/text/error.hpp"
#include "core/text/passwords.hpp"
#include "core/text/strings.hpp"
#include "core/text/suggestions.hpp"

namespace coremodels {

Nodes::Nodes(Project& project, const std::string& estate) : project_(project.identity().name) {
  for (const EstateRecord& record :
       estate.empty() ? project.estates() : std::vector{project.find_imported(EstateName(estate))})
    estates_.push_back({record, project.load_chosen(record)});
}

void Nodes::for_each(const std::function<void(const Found&)>& visit) {
  for (GovernedEstate& governed : estates_) {
    for_each_subject(governed.estate, [&](const Subject& subject) {
      visit({&governed, subject.dataset, subject.name, subject.element, &subject.facts});
    });
  }
}

std::string Nodes::id_of(const Found& node) const {
  return node_id({project_, node.governed->record.key(), node.subject});
}

Nodes::Found Nodes::find(std::string wanted) {
  hide_passwords(wanted);
  constexpr std::size_t kIdLength = 32;
  constexpr std::size_t kMostListed = 10;
  const std::string folded = lower_case(wanted);
  std::array<std::vector<Found>, 3> tiers;  // a dataset goes before a field of the same subject
  std::vector<std::string> datasets;
  for_each([&](const Found& node) {
    const bool is_dataset = node.element == nullptr;
    if (is_dataset) datasets.push_back(node.subject);
    if (node.subject == wanted || (wanted.size() == kIdLength && id_of(node) == wanted)) {
      tiers.at(is_dataset ? 0 : 1).push_back(node);
    } else if (lower_case(node.subject) == folded ||
               (is_dataset && node.governed->estate.type_of(node.dataset).name == wanted)) {
      tiers[2].push_back(node);
    }
  });
  for (const std::vector<Found>& tier : tiers) {
    // The branches of a union may each have a field of one name.
    const auto is_first_again = [&](const Found& node) {
      return node.governed == tier.front().governed && node.subject == tier.front().subject;
    };
    if (tier.empty()) continue;
    if (std::all_of(tier.begin(), tier.end(), is_first_again)) return tier.front();
    std::vector<std::string> names;
    for (std::size_t at = 0; at < std::min(tier.size(), kMostListed); ++at)
      names.push_back(fmt::format("{} in {}", tier[at].subject, tier[at].governed->record.key()));
    throw InputError(fmt::format("'{}' may mean {}. Give the whole subject, or its estate with --estate.", wanted,
                                 join(names, ", or ")));
  }
  throw InputError(fmt::format("Nothing governed has the subject '{}'.{}", wanted, did_you_mean(wanted, datasets)));
}

std::string type_of(const Nodes::Found& node) {
  const Estate& estate = node.governed->estate;
  if (node.element != nullptr) return estate.schema.describe(node.element->shape);
  const Type& type = estate.type_of(node.dataset);
  return type.is(Type::Kind::Alias)    ? estate.schema.describe(type.aliased)
         : type.is(Type::Kind::Record) ? "record"
                                       : "enum";
}

Value to_json(const Nodes::Found& node, const Nodes& nodes) {
  const Estate& estate = node.governed->estate;
  const Type& dataset = estate.type_of(node.dataset);
  const Type* taxonomy = node.element != nullptr            ? estate.schema.taxonomy_of(node.element->shape)
                         : dataset.is(Type::Kind::Taxonomy) ? &dataset
                                                            : nullptr;
  Value json = Value::object({{"id", nodes.id_of(node)},
                              {"kind", node.element != nullptr ? "Element"
                                       : taxonomy != nullptr   ? "Taxonomy"
                                                               : "Type"},
                              {"subject", node.subject},
                              {"name", node.element != nullptr ? node.element->name : dataset.name},
                              {"estate", node.governed->record.key()},
                              {"type", type_of(node)}});
  if (node.element != nullptr) json.add("required", node.element->required);
  if (taxonomy != nullptr) {
    for (const Term& term : taxonomy->terms) json.slot("values").push(term.name);
  }
  for (const Fact& fact : *node.facts) {
    if (fact.feature == Feature::Mapping) json.slot("mapsTo").push(fact.value.text());
    if (fact.feature == Feature::Mixin) json.slot("mixins").slot(fact.key) = fact.value;
  }
  if (const Fact* description = find(*node.facts, Feature::Description)) json.add("description", description->value);
  if (const Fact* owner = find(*node.facts, Feature::Owner)) json.add("owner", owner->value);
  return json;
}

}  // namespace coremodels
