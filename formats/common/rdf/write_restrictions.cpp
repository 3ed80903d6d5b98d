// What one class demands of a property.
#include <fmt/core.h>

#include "core/model/bounds.hpp"
#include "formats/common/rdf/writer.hpp"
#include "formats/common/semantic/graphs.hpp"
#include "formats/common/semantic/xsd.hpp"

namespace coremodels::rdf {
namespace {

Description restriction_on(const std::string& property) {
  Description restriction;
  state(restriction, Word::Type, link(Word::Restriction));
  state(restriction, Word::OnProperty, link(property));
  return restriction;
}

}  // namespace

void Writer::write_restrictions(const Use& use) {
  Property& property = *use.property;
  write_property(property);
  semantic::account_for_arcs(schema_, *use.element, tally_);
  if (is_top(use.owner)) return;

  Description demands = counts_for(use);
  if (use.range_text != (use.overridden != nullptr ? use.overridden->range_text : property.range_text)) {
    state(demands, Word::AllValuesFrom, use.range.value_or(link(Word::Thing)));
  }
  // Where the class has its own name or description for the property, its first restriction carries them.
  const std::string& usual = property.uses.front()->about_text;
  bool is_described = use.about_text != usual;
  if (demands.empty() && use.about_text != (use.overridden != nullptr ? use.overridden->about_text : usual)) {
    state(demands, Word::MinCardinality, number(count_of(*use.element).least));
  }
  for (Statement& demand : demands) {
    Description restriction = restriction_on(property.iri);
    restriction.push_back(std::move(demand));
    if (std::exchange(is_described, false)) {
      state(restriction, Word::Notation, use.element->name);
      append(restriction, use.about);
    }
    state(document_.about(emitter_.type_iris[use.owner]), Word::SubClassOf, node_of(std::move(restriction)));
  }
  write_none_or_several(use);
}

// A list that may be absent, and otherwise has several items.
void Writer::write_none_or_several(const Use& use) {
  const std::int64_t least = least_count(use.element->shape.facts, Feature::MinItems).value_or(0);
  if (least < 2 || count_of(*use.element).least > 0) return;
  Description none = restriction_on(use.property->iri);
  Description several = none;
  state(none, Word::MaxCardinality, number(0));
  state(several, Word::MinCardinality, number(least));
  Description either;
  state(either, Word::Type, link(Word::OwlClass));
  state(either, Word::UnionOf, list_of({node_of(std::move(none)), node_of(std::move(several))}));
  state(document_.about(emitter_.type_iris[use.owner]), Word::SubClassOf, node_of(std::move(either)));
}

Description Writer::counts_for(const Use& use) {
  const Count count = count_of(*use.element);
  const Count inherited = use.overridden != nullptr ? count_of(*use.overridden->element) : Count();
  Count narrowed = count;
  narrowed.narrow(inherited);
  if (use.overridden != nullptr && narrowed != count) {
    tally_.note(
        *use.element, Cause::TypeNarrowed,
        "A subclass cannot loosen what it inherits, so its parent's limits on the number of values still hold.");
  }
  Description demands;
  if (count == inherited) return demands;
  if (count.most == count.least) {
    state(demands, Word::Cardinality, number(count.least));
    return demands;
  }
  if (count.least > inherited.least) state(demands, Word::MinCardinality, number(count.least));
  if (count.most && count.most != inherited.most) state(demands, Word::MaxCardinality, number(*count.most));
  return demands;
}

Value Writer::number(std::int64_t count) const {
  return literal(std::to_string(count),
                 fmt::format("{}{}", semantic::kXsd, idiom_ == Idiom::Owl ? "nonNegativeInteger" : "integer"));
}

}  // namespace coremodels::rdf
