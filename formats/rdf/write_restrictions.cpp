// What one class demands of a property.
#include <fmt/core.h>

#include "formats/rdf/writer.hpp"
#include "formats/semantic/xsd.hpp"

namespace coremodels::rdf {

void Writer::write_restrictions(const Use& use) {
  Property& property = *use.property;
  write_property(property);
  account_for_element(use);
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
    Description restriction;
    state(restriction, Word::Type, link(Word::Restriction));
    state(restriction, Word::OnProperty, link(property.iri));
    restriction.push_back(std::move(demand));
    if (std::exchange(is_described, false)) {
      state(restriction, Word::Notation, use.element->name);
      append(restriction, use.about);
    }
    state(document_.about(emitter_.type_iris[use.owner]), Word::SubClassOf, node_of(std::move(restriction)));
  }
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

void Writer::account_for_element(const Use& use) {
  const Element& element = *use.element;
  const Shape& shape = element.shape;
  tally_.keep(element);
  tally_.keep(shape);
  if (shape.nullable && !shape.is(Shape::Kind::Any) && (schema_.tells_absent_from_null || element.required)) {
    tally_.note(element, Cause::AbsentAsNull, "RDF has no null: the property is left out instead.");
  }
  if (shape.is(Shape::Kind::List)) account_for_list(element);
}

void Writer::account_for_list(const Element& element) {
  const Shape& list = element.shape;
  const Count count = count_of(element);
  for (const Fact& fact : list.facts) {
    // Absent and empty are one, so a property that is there has a value.
    const bool is_met =
        fact.feature == Feature::MinItems && fact.value.integer() <= std::max<std::int64_t>(count.least, 1);
    const bool is_written = fact.feature == Feature::MaxItems && fact.value.integer();
    if (is_met || is_written || fact.feature == Feature::UniqueItems) tally_.keep(fact);
  }
  if (is_from_rdf(schema_)) return;
  if (!has(list.facts, Feature::UniqueItems) && !element.invented) {
    tally_.note(list, Cause::Reshaped, "The items become values of one property, which have no order and no repeats.");
  }
  if (count.least == 0 && !element.invented && (element.required || schema_.tells_absent_from_null)) {
    tally_.note(element, Cause::AbsentAsEmpty, "RDF does not tell an empty list from an absent one.");
  }
  if (count.most == 1) tally_.note(list, Cause::Reshaped, "A list of at most one item is a single value.");
  if (list.item().nullable && !list.item().is(Shape::Kind::Any)) {
    tally_.note(list.item(), Cause::TypeNarrowed, "RDF has no null, so no item may be null.");
  }
}

}  // namespace coremodels::rdf
