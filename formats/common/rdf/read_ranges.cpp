// Class expressions and data ranges as shapes. One is read whole or not at all.
#include <algorithm>

#include "core/model/bounds.hpp"
#include "formats/common/rdf/pattern.hpp"
#include "formats/common/rdf/reader.hpp"
#include "formats/common/rdf/spellings.hpp"
#include "formats/common/semantic/xsd.hpp"

namespace coremodels::rdf {
namespace {

Shape shape_of_values(const Value& values, Span where) {
  const auto all = [&](auto test) { return std::ranges::all_of(values.items(), test); };
  if (all(&Value::is_boolean)) return Shape::of({Primitive::Boolean}, where);
  if (!all(&Value::is_number)) return Shape::any(where);
  const bool are_whole = all([](const Value& value) { return Number(value.text()).is_integer(); });
  return Shape::of({are_whole ? Primitive::Integer : Primitive::Float}, where);
}

}  // namespace

bool Reader::says_only(AtomId node, std::initializer_list<Word> predicates) const {
  const std::size_t types = graph_.about(node, Word::Type).size();
  return graph_[node].is_inline && graph_.about(node).size() == types + predicates.size() &&
         std::ranges::all_of(predicates, [&](Word word) { return graph_.first(node, word) != nullptr; });
}

bool Reader::lists_terms(const std::vector<AtomId>& members) const {
  const auto all = [&](auto test) { return !members.empty() && std::ranges::all_of(members, test); };
  return all([&](AtomId id) { return graph_[id].is_iri(); }) ||
         all([&](AtomId id) { return graph_[id].is_literal() && value_of(claims_.object_for(id)).is_string(); });
}

bool Reader::is_range(AtomId id) const {
  if (graph_[id].is_iri()) return true;
  const auto all_of = [&](Word list, auto test) {
    const std::vector<AtomId> members = graph_.items(id, list);
    return !members.empty() && std::ranges::all_of(members, test);
  };
  if (says_only(id, {Word::UnionOf})) return all_of(Word::UnionOf, [&](AtomId member) { return is_range(member); });
  if (says_only(id, {Word::OneOf})) {
    return lists_terms(graph_.items(id, Word::OneOf)) ||
           all_of(Word::OneOf, [&](AtomId member) { return graph_[member].is_literal(); });
  }
  return says_only(id, {Word::OnDatatype, Word::WithRestrictions}) && has_facets(id);
}

bool Reader::has_facets(AtomId node) const {
  const Triple* base = graph_.first(node, Word::OnDatatype);
  const std::vector<AtomId> facets = graph_.items(node, Word::WithRestrictions);
  return base != nullptr && survey_.is_datatype(base->object) && !facets.empty() &&
         std::ranges::all_of(facets, [&](AtomId facet) { return facts_of_facet(facet).has_value(); });
}

Shape Reader::read_faceted(AtomId node, Span where) {
  Shape shape = read_named_range(graph_.first(node, Word::OnDatatype)->object, where);
  for (const AtomId facet : graph_.items(node, Word::WithRestrictions)) {
    coremodels::append(shape.facts, facts_of_facet(facet).value_or(Facts()));
  }
  return shape;
}

std::optional<Facts> Reader::facts_of_facet(AtomId node) const {
  if (!graph_[node].is_inline || graph_.about(node).size() != 1) return std::nullopt;
  const Triple& triple = *graph_.about(node).front();
  const semantic::IriParts name = semantic::split_iri(graph_[triple.predicate].text);
  const auto* facet = find_where(kFacets, [&](const Facet& row) { return row.name == name.local; });
  if (name.space != semantic::kXsd || facet == nullptr || !graph_[triple.object].is_literal()) return std::nullopt;

  Value value = value_of(claims_.object_for(triple.object));
  Fact form = claims_.form_of(triple, spelled::kForm);
  if (facet->feature == Feature::Pattern) {
    const std::optional<std::string> pattern = from_xsd_pattern(graph_[triple.object].text);
    if (!pattern) return std::nullopt;
    value = *pattern;
    form.value = spelled::Form{graph_[triple.predicate].text, claims_.object_for(triple.object)}.stored();
  } else if (is_bound(facet->feature) ? !value.is_number() : value.integer().value_or(-1) < 0) {
    return std::nullopt;
  }
  Facts facts{Fact(facet->feature, value, triple.where), form};
  if (facet->name == "length") coremodels::append(facts, {Fact(Feature::MaxLength, value, triple.where), form});
  return facts;
}

Shape Reader::read_range(AtomId id, const Place& place, Span where) {
  if (graph_[id].is_iri()) return read_named_range(id, where);
  Shape shape = Shape::any_of({}, where);
  if (graph_.first(id, Word::OneOf) != nullptr) {
    shape = read_one_of(id, place, where);
  } else if (graph_.first(id, Word::OnDatatype) != nullptr) {
    shape = read_faceted(id, where);
  }
  for (const AtomId member : graph_.items(id, Word::UnionOf)) shape.members.push_back(read_range(member, place, where));
  shape.facts.push_back(spelled::as(spelled::kTypes, claims_.types_of(id), where));
  return shape;
}

Shape Reader::read_named_range(AtomId id, Span where) {
  const std::string& iri = graph_[id].text;
  std::optional<Shape> shape = graph_[id].word == Word::Thing ? Shape::any(where) : shape_of_datatype(iri, where);
  if (!shape && !types_.contains(id) && graph_.is_a(id, Word::Datatype)) shape = opaque_datatype(iri, where);
  if (!shape) return Shape::reference(type_of(id, where), where);
  shape->facts.push_back(spelled::as(spelled::kDatatype, iri, where));
  return *shape;
}

Shape Reader::read_one_of(AtomId node, const Place& place, Span where) {
  const std::vector<AtomId> members = graph_.items(node, Word::OneOf);
  if (lists_terms(members)) {
    Type taxonomy;
    taxonomy.kind = Type::Kind::Taxonomy;
    taxonomy.name = place.name;
    taxonomy.path = place.path;
    taxonomy.anonymous = true;
    taxonomy.where = where;
    Shape shape = Shape::reference(schema_.add(std::move(taxonomy)), where);
    read_terms(shape.target, std::nullopt, members, where);
    return shape;
  }
  Value literals;
  Value values;
  for (const AtomId member : members) {
    literals.push(claims_.object_for(member));
    values.push(value_of(literals.items().back()));
  }
  Shape shape = shape_of_values(values, where);
  shape.facts.emplace_back(Feature::AllowedValues, std::move(values), where);
  shape.facts.push_back(spelled::as(spelled::kLiterals, std::move(literals), where));
  return shape;
}

}  // namespace coremodels::rdf
