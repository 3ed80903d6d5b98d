// Fields are one property where they have one mapping, where one overrides the other, or where nothing tells them
// apart.
#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "core/text/json.hpp"
#include "formats/common/rdf/writer.hpp"

namespace coremodels::rdf {

// Gives a property to each field that has a mapping or overrides another.
void Writer::find_properties() {
  std::unordered_map<std::string, Property*> by_iri;
  for (const TypeId id : emitter_.fields.parents_first()) {
    std::unordered_set<std::string> mapped_here;
    for (const Element& element : schema_.types[id].elements) {
      Use& use = uses_.emplace(&element, Use{id, &element}).first->second;
      const std::optional<std::string> own = iris_.own(element.facts);
      const Element* inherited = emitter_.fields.find_inherited(id, element.name);
      if (inherited != nullptr && (!own || own == iris_.own(inherited->facts))) {
        use.overridden = &uses_.at(inherited);
      } else if (own && mapped_here.insert(*own).second && iris_.claim(*own, "property")) {
        Property*& property = by_iri[*own];
        if (property == nullptr) property = &properties_.emplace_back(Property{*own});
        use.property = property;
      }
    }
  }
}

void Writer::express(Use& use) {
  const Element& element = *use.element;
  use.range = emitter_.express(element.value_shape());
  use.range_text = use.range ? compact_json(*use.range) : "";
  use.about = emitter_.describe(element.facts, use.property != nullptr ? use.property->iri : "");
  use.about_text = compact_json(Value::array({element.name, node_of(use.about)}));
}

void Writer::mint_properties() {
  std::unordered_map<std::string, Property*> alike;
  std::unordered_map<std::string_view, int> variants;  // of each name
  for (const TypeId id : emitter_.fields.parents_first()) {
    for (const Element& element : schema_.types[id].elements) {
      Use& use = uses_.at(&element);
      if (use.overridden != nullptr) use.property = use.overridden->property;
      express(use);
      if (use.property == nullptr) {
        const auto [entry, is_new] = alike.try_emplace(use.about_text + use.range_text);
        if (is_new) entry->second = &properties_.emplace_back();
        variants[element.name] += is_new ? 1 : 0;
        use.property = entry->second;
      }
      if (use.overridden == nullptr) use.property->uses.push_back(&use);
    }
  }
  for (Property& property : properties_) {
    if (!property.iri.empty()) continue;
    const Use& first = *property.uses.front();
    const std::string& name = first.element->name;
    const std::string qualified = fmt::format("{}_{}", type_names_[first.owner], name);
    property.iri = iris_.mint(variants[name] > 1 ? qualified : name, qualified);
  }
}

void Writer::write_property(Property& property) {
  if (std::exchange(property.is_written, true)) return;
  const auto all_hold = [&](bool (Emitter::*holds)(const Shape&) const) {
    return idiom_ == Idiom::Owl && std::ranges::all_of(property.uses, [&](const Use* use) {
             return (emitter_.*holds)(use->element->value_shape());
           });
  };
  Word kind = all_hold(&Emitter::holds_literals) ? Word::DatatypeProperty : Word::Property;
  if (all_hold(&Emitter::holds_resources)) kind = Word::ObjectProperty;
  const Use& first = *property.uses.front();
  Description& out = document_.about(property.iri);
  state(out, Word::Type, link(kind));
  append(out, iris_.naming(first.element->name, property.iri, first.element->facts));
  append(out, first.about);

  const auto* anywhere = find_where(property.uses, [&](const Use* use) { return is_top(use->owner); });
  if (anywhere != nullptr) {
    write_without_domain(property, **anywhere, out);
  } else if (idiom_ == Idiom::Owl) {
    write_domain_and_range(property, out);
  } else {
    write_includes(property, out);
  }
}

// No restriction can be put on owl:Thing, so the property itself says all.
void Writer::write_without_domain(Property& property, const Use& use, Description& out) {
  if (use.range) state(out, Word::Range, *use.range);
  property.range_text = use.range_text;
  if (count_of(*use.element).most == 1) state(out, Word::Type, link(Word::FunctionalProperty));
}

void Writer::write_domain_and_range(Property& property, Description& out) const {
  const Use& first = *property.uses.front();
  const auto classes =
      collect<Value>(property.uses, [&](const Use* use) { return link(emitter_.type_iris[use->owner]); });
  Description either;
  state(either, Word::Type, link(Word::OwlClass));
  state(either, Word::UnionOf, list_of(classes));
  state(out, Word::Domain, classes.size() == 1 ? classes.front() : node_of(std::move(either)));
  const auto has_same_range = [&](const Use* use) { return use->range_text == first.range_text; };
  if (!first.range || !std::ranges::all_of(property.uses, has_same_range)) return;
  state(out, Word::Range, *first.range);
  property.range_text = first.range_text;
}

void Writer::write_includes(Property& property, Description& out) const {
  const Use& first = *property.uses.front();
  Description ranges;
  bool is_exact = true;
  for (const Use* use : property.uses) {
    state(out, emitter_.in_own_scheme(iri_of(Word::DomainIncludes)), link(emitter_.type_iris[use->owner]));
    is_exact &= use->range_text == first.range_text;
    if (use->range) is_exact &= include_range(use->element->value_shape(), *use->range, ranges);
  }
  append(out, std::move(ranges));
  property.range_text = is_exact ? std::optional(first.range_text) : std::nullopt;
}

// Adds schema.org's nearest types for a shape, and tells whether they say all that `expressed` does.
bool Writer::include_range(const Shape& shape, const Value& expressed, Description& out) const {
  const std::string& named = expressed["@id"].text();
  if (shape.is(Shape::Kind::Union)) {
    const std::vector<Value>& lists = expressed[iri_of(Word::UnionOf)].items();
    bool is_exact = !lists.empty();
    for (std::size_t at = 0; !lists.empty() && at < shape.members.size(); ++at) {
      is_exact &= include_range(shape.members[at], lists.front()["@list"].items()[at], out);
    }
    return is_exact;
  }
  const std::string includes = emitter_.in_own_scheme(iri_of(Word::RangeIncludes));
  if (!shape.is(Shape::Kind::Scalar)) {
    const bool is_reference = shape.is(Shape::Kind::Reference);
    state(out, includes, is_reference ? link(emitter_.type_iris[shape.target]) : link(Word::Thing));
    return !named.empty();
  }
  const std::string iri = fmt::format("{}{}", kSchemaOrg, schema_org_datatype(shape));
  state(out, includes, link(emitter_.in_own_scheme(iri)));
  const Shape nearest = shape_of_datatype(iri, {}).value_or(Shape());
  const std::optional<Shape> exact = shape_of_datatype(named, {});
  return exact && exact->facts.size() == nearest.facts.size() &&
         (nearest.scalar == exact->scalar || nearest.scalar == shape.scalar);
}

}  // namespace coremodels::rdf
