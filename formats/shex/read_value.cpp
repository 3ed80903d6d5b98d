// Shape expressions as shapes of the model.
#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "core/text/limits.hpp"
#include "core/text/number.hpp"
#include "core/text/unicode.hpp"
#include "formats/common/semantic/xsd.hpp"
#include "formats/shex/annotations.hpp"
#include "formats/shex/comments.hpp"
#include "formats/shex/facts.hpp"
#include "formats/shex/reader.hpp"

namespace coremodels::shex {
namespace {

using Kind = ShapeExpression::Kind;

constexpr std::size_t kQuoted = 80;

Shape any_node(Span where) {
  Shape shape = Shape::any(where);
  shape.nullable = false;
  return shape;
}

Shape iri_shape(Span where) { return Shape::text({Feature::Format, "uri", where}); }

bool is_plain_string(const SetEntry& entry) {
  return entry.atom.kind == Atom::Kind::String && !entry.is_stem && entry.atom.language.empty() &&
         entry.atom.datatype.empty();
}

bool is_iri(const SetEntry& entry) {
  const Atom& atom = entry.atom.kind == Atom::Kind::Wildcard ? entry.exclusions.front().atom : entry.atom;
  return atom.kind == Atom::Kind::Iri;
}

std::optional<Value> json_of(const SetEntry& entry) {
  const Atom& atom = entry.atom;
  if (is_plain_string(entry)) return atom.text;
  if (entry.is_stem) return std::nullopt;
  if (atom.kind == Atom::Kind::Boolean) return atom.text == "true";
  const bool is_number = atom.kind == Atom::Kind::Number && json_number(atom.text) == atom.text;
  return is_number ? std::optional(Value::number(atom.text)) : std::nullopt;
}

// The narrowest shape that holds each of the values.
Shape shape_of_values(const std::vector<SetEntry>& values, Span where) {
  const auto all = [&](auto test) { return std::ranges::all_of(values, test); };
  const auto is_number = [](const SetEntry& entry) { return entry.atom.kind == Atom::Kind::Number; };
  const auto is_boolean = [](const SetEntry& entry) { return entry.atom.kind == Atom::Kind::Boolean; };
  if (all(is_iri)) return iri_shape(where);
  if (all(is_boolean)) return Shape::of({Primitive::Boolean}, where);
  if (all([&](const SetEntry& entry) { return !is_number(entry) && !is_boolean(entry); })) return Shape::of({}, where);
  if (!all(is_number)) return any_node(where);
  const bool are_whole =
      all([](const SetEntry& entry) { return entry.atom.text.find_first_of(".eE") == std::string::npos; });
  return Shape::of(are_whole ? Scalar::integer(0) : Scalar::floating(0), where);
}

const Facet* facet_named(const std::vector<Facet>& facets, std::string_view keyword) {
  return find_where(facets, [&](const Facet& f) { return f.keyword == keyword; });
}

// TOTALDIGITS with FRACTIONDIGITS is how a decimal(p,s) is written. Returns whether it was one.
bool read_precision(const std::vector<Facet>& facets, Shape& shape) {
  constexpr std::int64_t kMostDigits = 1000;
  const Facet* total = facet_named(facets, "TOTALDIGITS");
  const Facet* fraction = facet_named(facets, "FRACTIONDIGITS");
  if (total == nullptr || fraction == nullptr || shape.scalar != Scalar{Primitive::Decimal}) return false;
  const std::int64_t precision = parse_integer(total->argument).value_or(0);
  const std::int64_t scale = parse_integer(fraction->argument).value_or(0);
  if (precision == 0 || precision > kMostDigits || scale > precision) return false;
  shape.scalar = Scalar::decimal(static_cast<int>(precision), static_cast<int>(scale));
  if (scale > 0) {
    shape.facts.emplace_back(Feature::NativeType, Value(), total->where, key::kDigits).explanation = fmt::format(
        "TOTALDIGITS lets all {} digits stand before the point; {} does not.", precision, describe(shape.scalar));
  }
  return true;
}

void add_constraint(Facts& facts, const char* key, const std::string& text, Span where) {
  facts.emplace_back(Feature::NativeConstraint, text, where, key).explanation =
      fmt::format("The constraint {} is not enforced.", abbreviate(text, kQuoted));
}

}  // namespace

bool is_enumeration(const ShapeExpression& expression) {
  const std::optional<std::vector<SetEntry>>& values = expression.node.values;
  return values && !values->empty() && std::all_of(values->begin(), values->end(), [](const SetEntry& entry) {
           return is_plain_string(entry) || (entry.atom.kind == Atom::Kind::Iri && !entry.is_stem);
         });
}

Shape Reader::read_value(const ShapeExpression& expression, const Place& place) {
  const DepthGuard guard(depth_, expression.where);
  Conjunction conjunction(expression);
  if (conjunction.main->kind == Kind::Shape) return read_unnamed(expression, place);
  Shape shape = read_operand(*conjunction.main, place);
  if (conjunction.parts.size() == 1) return shape;

  if (schema_.target_of(shape, Type::Kind::Alias) != nullptr) define(shape.target);
  const Domain domain = facet_domain(schema_, shape);
  std::erase_if(conjunction.parts, [&](const ShapeExpression* part) {
    const std::vector<Facet>& facets = part->node.facets;
    const bool are_own =
        part != conjunction.main && part->kind == Kind::Node && part->node.has_only_facets() && part->trailer.empty() &&
        std::ranges::all_of(facets, [&](const Facet& facet) { return find_facet(facet.keyword)->tests == domain; });
    if (are_own) read_facets(facets, shape);
    return are_own;
  });
  read_conjuncts(conjunction, place, shape.facts);
  return shape;
}

Shape Reader::read_operand(const ShapeExpression& operand, const Place& place) {
  Shape shape = any_node(operand.where);
  switch (operand.kind) {
    case Kind::Reference: return read_reference({operand.label, operand.where});
    case Kind::Node:
      shape = read_node(operand, place);
      read_trailer(operand.trailer, nullptr, notation_, shape.facts);
      break;
    case Kind::Or:
      shape = Shape::any_of({}, operand.where);
      for (const ShapeExpression& branch : operand.operands) shape.members.push_back(read_value(branch, place));
      break;
    case Kind::Not:
      shape.facts.emplace_back(Feature::Condition, std::vector{read_value(operand.operands.front(), place)},
                               operand.where, "not");
      break;
    case Kind::External:
      shape.facts.emplace_back(Feature::Unresolved, Value(), operand.where, key::kExternal).explanation =
          "The shape is EXTERNAL, so any value stands in.";
      break;
    default: break;
  }
  return shape;
}

Shape Reader::read_unnamed(const ShapeExpression& expression, const Place& place) {
  const auto [entry, is_new] = unnamed_.try_emplace(&expression, schema_.types.size());
  if (is_new) {
    add_type(expression, place, nullptr);
    if (expression.kind == Kind::Node) schema_.types.back().kind = Type::Kind::Taxonomy;  // its facets are the shape's
  }
  Shape shape = Shape::reference(entry->second, expression.where);
  shape.defines_target = is_new;
  return shape;
}

Shape Reader::read_reference(const Link& label) {
  if (const auto found = shapes_.find(label.iri); found != shapes_.end()) {
    return Shape::reference(found->second, label.where);
  }
  Shape shape = any_node(label.where);
  shape.facts.emplace_back(Feature::Unresolved, label.iri, label.where, key::kReference).explanation =
      fmt::format("The shape {} is not defined, so any value stands in.", notation_.iri(label.iri));
  return shape;
}

Shape Reader::read_node(const ShapeExpression& expression, const Place& place) {
  const NodeConstraint& node = expression.node;
  Shape shape = is_enumeration(expression) ? read_unnamed(expression, place)
                : node.values              ? read_value_set(*node.values, expression.where)
                                           : read_head(node, expression.where);
  read_facets(node.facets, shape);
  return shape;
}

Shape Reader::read_head(const NodeConstraint& node, Span where) const {
  if (node.datatype && node.datatype->starts_with(semantic::kXsd)) {
    const std::string name = node.datatype->substr(semantic::kXsd.size());
    if (std::optional<Shape> shape = semantic::shape_of_xsd(name, where)) {
      shape->facts.emplace_back(Feature::Spelling, name, where, key::kDatatype);
      return std::move(*shape);
    }
  }
  const std::string head = node.datatype ? notation_.iri(*node.datatype) : node.kind;
  const bool is_number = std::ranges::any_of(
      node.facets, [](const Facet& facet) { return find_facet(facet.keyword)->tests == Domain::Number; });
  Shape shape = node.kind == "IRI" ? iri_shape(where) : Shape::of(is_number ? Scalar::floating(0) : Scalar{}, where);
  const bool is_exact = node.kind == "IRI" || is_number;
  shape.facts.emplace_back(is_exact ? Feature::Spelling : Feature::NativeType, head, where, key::kNode).explanation =
      fmt::format("Text stands in for {}.", head.empty() ? "a node of any kind" : head);
  return shape;
}

Shape Reader::read_value_set(const std::vector<SetEntry>& values, Span where) const {
  if (values.empty()) return Shape::never(where);
  Shape shape = shape_of_values(values, where);
  Value allowed = Value::array();
  for (const SetEntry& entry : values) {
    if (std::optional<Value> value = json_of(entry)) allowed.push(std::move(*value));
  }
  const auto differs = [&](const SetEntry& entry) { return entry.atom.text != values.front().atom.text; };
  if (allowed.items().size() < values.size()) {
    add_constraint(shape.facts, key::kValues, notation_.text(values), where);
  } else if (shape.is(Primitive::Boolean) && std::ranges::any_of(values, differs)) {
    shape.facts.emplace_back(Feature::Spelling, notation_.text(values), where, key::kValues);
  } else {
    shape.facts.emplace_back(Feature::AllowedValues, std::move(allowed), where);
  }
  return shape;
}

void Reader::read_terms(const std::vector<SetEntry>& values, Type& taxonomy) const {
  NameScope names;
  for (const SetEntry& entry : values) {
    if (!is_iri(entry)) names.reserve(entry.atom.text);
  }
  std::unordered_set<std::string> seen;
  for (const SetEntry& entry : values) {
    const Atom& atom = entry.atom;
    if (!seen.insert((is_iri(entry) ? "<" : "\"") + atom.text).second) continue;
    Term& term = taxonomy.terms.emplace_back();
    term.where = atom.where;
    term.name = atom.text;
    ValueNote note{std::nullopt, entry.comment};
    if (is_iri(entry)) {
      note = read_value_note(entry.comment, semantic::split_iri(atom.text).local);
      term.name = note.name ? names.claim(*note.name) : claim_name(atom.text, names);
      add_identity(term.facts, {atom.text, atom.where}, note.name ? nullptr : &term.name);
      if (semantic::is_absolute_iri(atom.text))
        semantic::add_mapping(term.facts, atom.text, atom.where, notation_.prefixes);
    }
    if (!note.description.empty()) term.facts.emplace_back(Feature::Description, note.description, atom.where);
  }
}

void Reader::read_facets(const std::vector<Facet>& facets, Shape& shape) const {
  const Domain domain = facet_domain(schema_, shape);
  const bool has_precision = read_precision(facets, shape);
  for (const Facet& facet : facets) {
    const FacetKind& kind = *find_facet(facet.keyword);
    const Value argument = facet.keyword.empty() ? Value(facet.argument) : Value::number(facet.argument);
    if (has_precision && facet.keyword.ends_with("DIGITS")) continue;
    if (kind.tests == domain && facet.keyword == "LENGTH") {
      shape.facts.emplace_back(Feature::MinLength, argument, facet.where);
      shape.facts.emplace_back(Feature::MaxLength, argument, facet.where);
    } else if (kind.tests == domain && kind.feature != Feature::NativeConstraint && facet.flags.empty()) {
      shape.facts.emplace_back(kind.feature, argument, facet.where);
    } else {
      add_constraint(shape.facts, key::kFacet, to_text(facet), facet.where);
    }
  }
}

void Reader::read_conjuncts(const Conjunction& conjunction, const Place& place, Facts& facts) {
  for (std::size_t at = 0; at < conjunction.parts.size(); ++at) {
    const ShapeExpression& part = *conjunction.parts[at];
    if (&part == conjunction.main) {
      if (at > 0) facts.emplace_back(Feature::Spelling, at, part.where, key::kLead);
    } else if (part.kind == Kind::Node) {
      const std::string text = notation_.text(part.node) + notation_.text(part.trailer);
      add_constraint(facts, key::kAnd, part.trailer.empty() ? text : "(" + text + ")", part.where);
    } else if (part.kind == Kind::Not) {
      append(facts, read_operand(part, place).facts);
    } else {
      facts.emplace_back(Feature::AllOf, std::vector{read_value(part, place)}, part.where);
    }
  }
}

}  // namespace coremodels::shex
