// Shapes as class expressions and data ranges.
#include <fmt/core.h>

#include <algorithm>

#include "core/model/bounds.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "formats/common/rdf/emitter.hpp"
#include "formats/common/rdf/pattern.hpp"
#include "formats/common/rdf/spellings.hpp"
#include "formats/common/rdf/values.hpp"
#include "formats/common/semantic/xsd.hpp"

namespace coremodels::rdf {
namespace {

std::string xsd(std::string_view name) { return fmt::format("{}{}", semantic::kXsd, name); }

bool has_equal(const Facts& facts, const Fact& wanted) {
  return std::ranges::any_of(facts, [&](const Fact& fact) {
    return fact.feature == wanted.feature && canonical_json(fact.value) == canonical_json(wanted.value);
  });
}

// A named datatype may stand for either.
bool can_have(const Shape& shape, Domain domain) {
  if (!shape.is(Shape::Kind::Scalar)) return true;
  return domain == Domain::Number
             ? shape.scalar.is_numeric()
             : shape.is(Primitive::String) || shape.is(Primitive::Uuid) || shape.is(Primitive::Bytes);
}

}  // namespace

bool Emitter::holds_literals(const Shape& shape) const {
  if (shape.is(Shape::Kind::Union)) {
    return std::ranges::all_of(shape.members, [&](const Shape& s) { return holds_literals(s); });
  }
  return shape.is(Shape::Kind::Scalar) || schema_.target_of(shape, Type::Kind::Alias) != nullptr ||
         has(shape.facts, Feature::AllowedValues);
}

bool Emitter::holds_resources(const Shape& shape) const {
  if (shape.is(Shape::Kind::Union)) {
    return std::ranges::all_of(shape.members, [&](const Shape& s) { return holds_resources(s); });
  }
  return shape.is(Shape::Kind::Reference) && !holds_literals(shape);
}

Value Emitter::express_or_top(const Shape& shape) { return express(shape).value_or(link(Word::Thing)); }

std::optional<Value> Emitter::express(const Shape& shape) {
  tally_.keep(shape);
  if (std::optional<Value> listed = express_allowed_values(shape)) return listed;
  Description parts;
  switch (shape.kind) {
    case Shape::Kind::Scalar: return express_scalar(shape);
    case Shape::Kind::Reference: {
      const Type& type = schema_.types[shape.target];
      if (type.is(Type::Kind::Alias)) return with_facets(shape, type_iris[shape.target]);
      if (!is_native_ || !type.anonymous || !type.is(Type::Kind::Taxonomy)) return link(type_iris[shape.target]);
      state(parts, Word::OneOf, list_terms(type));
      return expression(shape, std::move(parts));
    }
    case Shape::Kind::Union: {
      auto branches = collect<Value>(shape.members, [&](const Shape& branch) { return express_or_top(branch); });
      state(parts, Word::UnionOf, list_of(std::move(branches)));
      return expression(shape, std::move(parts));
    }
    default: {
      const Fact* top = is_native_ ? spelled::in(shape.facts, spelled::kDatatype) : nullptr;
      return top != nullptr ? std::optional(link(top->value.text())) : std::nullopt;
    }
  }
}

Value Emitter::expression(const Shape& shape, Description parts) const {
  Description node;
  if (const Fact* types = is_native_ ? spelled::in(shape.facts, spelled::kTypes) : nullptr) {
    for (const Value& type : types->value.items()) state(node, Word::Type, type);
  } else {
    state(node, Word::Type, link(holds_literals(shape) ? Word::Datatype : Word::OwlClass));
  }
  append(node, std::move(parts));
  return node_of(std::move(node));
}

Value Emitter::list_terms(const Type& taxonomy) {
  std::vector<Value> members;
  for (const Term& term : taxonomy.terms) {
    const Fact* text = spelled::in(term.facts, spelled::kLiterals);
    members.push_back(text != nullptr ? literal(term.name, text->value["@type"].text(), text->value["@language"].text())
                                      : link(spelled_iri(term.facts, term.name)));
  }
  return list_of(std::move(members));
}

std::optional<Value> Emitter::express_allowed_values(const Shape& shape) {
  const Fact* allowed = find(shape.facts, Feature::AllowedValues);
  if (allowed == nullptr) return std::nullopt;
  const Fact* spelling = is_native_ ? spelled::in(shape.facts, spelled::kLiterals) : nullptr;
  const std::vector<Value>& values = allowed->value.items();
  std::vector<Value> literals;
  for (std::size_t at = 0; at < values.size(); ++at) {
    if (values[at].is_null()) continue;  // no value
    spelled::Form form;
    if (spelling != nullptr && at < spelling->value.items().size()) form.object = spelling->value.items()[at];
    std::optional<Value> object = literal_in_form(values[at], form);
    if (!object) return std::nullopt;
    literals.push_back(std::move(*object));
  }
  if (literals.empty()) return std::nullopt;
  tally_.keep(*allowed);
  Description parts;
  state(parts, Word::OneOf, list_of(std::move(literals)));
  return expression(shape, std::move(parts));
}

Value Emitter::express_scalar(const Shape& shape) {
  if (const Fact* exact = find(shape.facts, Feature::NativeType, kDatatypeKey); exact != nullptr && is_from_rdf_) {
    tally_.keep(*exact);
    return with_facets(shape, made_whole(exact->value.text()));
  }
  const Fact* spelling = is_native_ ? spelled::in(shape.facts, spelled::kDatatype) : nullptr;
  const std::optional<Shape> as_spelled =
      spelling != nullptr ? shape_of_datatype(spelling->value.text(), {}) : std::nullopt;
  if (as_spelled && as_spelled->scalar == shape.scalar) return with_facets(shape, spelling->value.text());
  return with_facets(shape, xsd(semantic::take_xsd_type(shape, tally_)));
}

Value Emitter::with_facets(const Shape& shape, const std::string& base) {
  const Facts implied = shape_of_datatype(base, {}).value_or(Shape()).facts;
  std::vector<Value> facets;
  for (std::size_t at = 0; at < shape.facts.size(); ++at) {
    const Fact& fact = shape.facts[at];
    const spelled::Form& form = form_after(shape.facts, at);
    if (form.predicate.empty() && has_equal(implied, fact)) {
      tally_.keep(fact);
    } else if (std::optional<Statement> facet = facet_for(fact, form, shape, base)) {
      tally_.keep(fact);
      // xsd:length was read as two facts.
      if (fact.feature != Feature::MaxLength || facet->predicate != xsd("length")) facets.push_back(node_of({*facet}));
    }
  }
  if (facets.empty()) return link(base);
  Description parts;
  state(parts, Word::OnDatatype, link(base));
  state(parts, Word::WithRestrictions, list_of(std::move(facets)));
  return expression(shape, std::move(parts));
}

std::optional<Statement> Emitter::facet_for(const Fact& fact, const spelled::Form& form, const Shape& shape,
                                            std::string_view base) {
  const auto* facet = find_where(kFacets, [&](const Facet& row) { return row.feature == fact.feature; });
  if (facet == nullptr || !can_have(shape, coremodels::describe(fact.feature).domain)) return std::nullopt;
  std::optional<Value> object;
  if (fact.feature == Feature::Pattern) {
    const bool is_as_read =
        !form.predicate.empty() && from_xsd_pattern(value_of(form.object).text()) == fact.value.text();
    const std::optional<std::string> pattern = to_xsd_pattern(fact.value.text());
    if (is_as_read || pattern) object = is_as_read ? form.object : literal(pattern.value_or(""));
  } else if (fact.value.is_number()) {
    // In OWL a float is no decimal, so its bound has to be a float too.
    const std::string_view type = semantic::split_iri(base).local;
    const bool is_floating = form.predicate.empty() && is_bound(fact.feature) && is_one_of(type, {"float", "double"});
    object = is_floating ? literal_for(fact.value, type) : literal_in_form(fact.value, form);
  }
  if (!object) return std::nullopt;
  return Statement{form.predicate.empty() ? xsd(facet->name) : form.predicate, std::move(*object)};
}

}  // namespace coremodels::rdf
