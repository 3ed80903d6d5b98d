// Shapes of the model as shape expressions.
#include <fmt/core.h>

#include <algorithm>

#include "core/model/bounds.hpp"
#include "core/text/limits.hpp"
#include "core/text/strings.hpp"
#include "core/transform/accounting.hpp"
#include "formats/common/semantic/graphs.hpp"
#include "formats/common/semantic/terms.hpp"
#include "formats/common/semantic/xsd.hpp"
#include "formats/shex/comments.hpp"
#include "formats/shex/facts.hpp"
#include "formats/shex/regex.hpp"
#include "formats/shex/writer.hpp"

namespace coremodels::shex {
namespace {

using Level = Expression::Level;

std::string xsd(std::string_view name) { return std::string(semantic::kXsd) + std::string(name); }

Expression conjunction(const std::vector<Expression>& operands) {
  if (operands.size() == 1) return operands.front();
  auto texts =
      collect<std::string>(operands, [](const Expression& operand) { return operand.as_operand_of(Level::Or); });
  return {join(texts, " AND "), Level::And};
}

Expression with_facets_apart(Expression head, const std::vector<std::string>& facets) {
  std::vector<Expression> operands{std::move(head)};
  for (const std::string& facet : facets) operands.push_back({facet});
  return conjunction(operands);
}

// Such a constraint can stand before a shape with no AND.
bool starts_with_node_kind(std::string_view text) {
  return is_one_of(text.substr(0, text.find(' ')), {"IRI", "BNODE", "NONLITERAL"});
}

// None for a fact that no facet says.
std::optional<Facet> facet_of(const Fact& fact, Domain domain, bool is_native) {
  const FacetKind* kind = find_facet(fact.feature);
  if (kind == nullptr || kind->tests != domain) return std::nullopt;
  std::optional<std::string> argument;
  if (fact.feature == Feature::Pattern) {
    argument = is_native ? fact.value.text() : xpath_pattern(fact.value.text());
  } else if (domain == Domain::Number && fact.value.is_number()) {
    argument = fact.value.text();
  } else if (const auto count = fact.value.integer(); count && *count >= 0) {
    argument = std::to_string(*count);
  }
  return argument ? std::optional(Facet{std::string(kind->keyword), std::move(*argument)}) : std::nullopt;
}

}  // namespace

Expression Writer::annotated(Expression expression, const std::vector<std::string>& trailer,
                             const std::string& indent) {
  if (trailer.empty()) return expression;
  const std::string gap = trailer.size() > 1 ? "\n  " + indent : " ";
  return {expression.text + gap + join(trailer, gap), Level::Annotated};
}

Expression Writer::definition(TypeId id, const std::string& indent) {
  const Type& type = schema_.types[id];
  tally_.keep(type);
  if (const Fact* mapping = mapping_in_label(id)) tally_.keep(*mapping);
  if (type.is(Type::Kind::Record)) return record(id, indent);
  Expression expression =
      type.is(Type::Kind::Alias) ? value(type.aliased, indent) : Expression{value_set(type, indent), Level::Node};
  return expression.level == Level::Node ? annotated(std::move(expression), trailer_of(id), indent) : expression;
}

Expression Writer::value(const Shape& shape, const std::string& indent) {
  const DepthGuard guard(depth_, shape.where);
  tally_.keep(shape);
  Expression main = main_operand(shape, indent);
  if (!is_native_) return main;
  if (main.level == Level::Node) main = annotated(std::move(main), trailers_.write(shape.facts), indent);
  return with_conjuncts(std::move(main), shape.facts, indent);
}

Expression Writer::main_operand(const Shape& shape, const std::string& indent) {
  if (std::optional<std::string> listed = listed_values(shape)) {
    return with_facets_apart({std::move(*listed), Level::Node}, facets(shape));
  }
  switch (shape.kind) {
    case Shape::Kind::Scalar: return scalar(shape);
    case Shape::Kind::Never: return with_facets_apart({"[]", Level::Node}, facets(shape));
    case Shape::Kind::Reference:
      return with_facets_apart(
          labels_[shape.target] ? Expression{reference(shape.target)} : definition(shape.target, indent),
          facets(shape));
    case Shape::Kind::Union: {
      const auto branches = collect<std::string>(
          shape.members, [&](const Shape& branch) { return value(branch, indent).as_operand_of(Level::Or); });
      return {join(branches, " OR "), Level::Or};
    }
    default: break;
  }
  if (const Fact* unresolved = native(shape.facts, key::kReference)) return {undefined_reference(*unresolved)};
  if (const Fact* external = native(shape.facts, key::kExternal)) {
    tally_.keep(*external);
    return {"EXTERNAL"};
  }
  if (!semantic::is_about_graphs(schema_)) {
    tally_.note(shape, Cause::JsonValue, "Any value is written as any one node, which cannot be null or a list.");
  }
  return {"."};
}

std::string Writer::undefined_reference(const Fact& unresolved) {
  const std::string label = notation_.iri(unresolved.value.text());
  tally_.keep(unresolved);
  if (!has_missing_import_) {
    tally_.note(unresolved, Cause::TypeUnresolved,
                fmt::format("{} is not defined, so it is declared EXTERNAL.", label));
    undefined_.push_back(unresolved.value.text());
  }
  return "@" + label;
}

std::optional<std::string> Writer::listed_values(const Shape& shape) {
  if (const Fact* set = native(shape.facts, key::kValues)) {
    tally_.keep(*set);
    if (const Fact* format = find(shape.facts, Feature::Format)) tally_.keep(*format);
    return set->value.text();
  }
  const Fact* allowed = find(shape.facts, Feature::AllowedValues);
  if (allowed == nullptr || !(shape.is(Shape::Kind::Any) || shape.is(Shape::Kind::Scalar))) return std::nullopt;
  const bool is_typed_text = shape.is(Shape::Kind::Scalar) && shape.scalar.kind >= Primitive::Date;
  std::vector<std::string> literals;
  for (const Value& value : allowed->value.items()) {
    const bool is_of_type = shape.is(Shape::Kind::Any) || (shape.scalar.is_numeric()      ? value.is_number()
                                                           : shape.is(Primitive::Boolean) ? value.is_boolean()
                                                                                          : value.is_string());
    if (value.is_null() || !is_of_type) continue;
    const std::optional<std::string> literal = literal_of(value);
    if (!literal) return std::nullopt;
    literals.push_back(is_typed_text ? *literal + "^^" + notation_.prefixed(xsd(semantic::take_xsd_type(shape, tally_)))
                                     : *literal);
  }
  tally_.keep(*allowed);
  return "[" + join(literals, " ") + "]";
}

// A facet can be given once in a node constraint, so a second one is an operand of its own.
Expression Writer::scalar(const Shape& shape) {
  std::unordered_set<const Fact*> implied;
  std::string head = datatype(shape, implied);
  std::unordered_set<std::string> keywords;
  std::vector<std::string> all = facets(shape, implied);
  if (shape.scalar.precision > 0) {
    all.insert(all.begin(), {fmt::format("TOTALDIGITS {}", shape.scalar.precision),
                             fmt::format("FRACTIONDIGITS {}", std::max(shape.scalar.scale, 0))});
  }
  std::erase_if(all, [&](const std::string& facet) {
    const bool is_first = keywords.insert(facet.starts_with('/') ? "" : facet.substr(0, facet.find(' '))).second;
    if (is_first) head += head.empty() ? facet : " " + facet;
    return is_first;
  });
  return with_facets_apart({std::move(head), Level::Node}, all);
}

std::string Writer::datatype(const Shape& shape, std::unordered_set<const Fact*>& implied) {
  const Fact* spelled = native(shape.facts, key::kDatatype);
  const std::optional<Shape> named =
      spelled != nullptr ? semantic::shape_of_xsd(spelled->value.text(), {}) : std::nullopt;
  if (const Fact* digits = native(shape.facts, key::kDigits)) tally_.keep(*digits);
  if (named && named->scalar.kind == shape.scalar.kind && named->scalar.bits == shape.scalar.bits) {
    for (const Fact& part : named->facts) {
      const Fact* own = find(shape.facts, part.feature);
      if (own == nullptr) continue;
      tally_.keep(*own);
      implied.insert(own);
    }
    return notation_.iri(xsd(spelled->value.text()));
  }
  const Fact* format = shape.is(Primitive::String) ? find(shape.facts, Feature::Format) : nullptr;
  if (format != nullptr && is_one_of(format->value.text(), {"uri", "iri", "uri-reference", "iri-reference"})) {
    if (!format->value.text().ends_with("-reference")) tally_.keep(*format);  // an IRI in a graph is absolute
    return "IRI";
  }
  if (const Fact* head = native(shape.facts, key::kNode)) {
    tally_.keep(*head);
    return head->value.text();
  }
  if (shape.scalar.precision > 0) {
    if (shape.scalar.scale > 0 && !is_native_) {
      tally_.note(
          shape, Cause::TypeWidened,
          fmt::format("TOTALDIGITS lets more digits stand before the point than {} does.", describe(shape.scalar)));
    }
    return notation_.prefixed(xsd("decimal"));
  }
  // A literal matches by its datatype's name, and data rarely says xsd:positiveInteger: the bound is a facet.
  const std::string_view name = semantic::take_xsd_type(shape, tally_);
  return notation_.prefixed(xsd(name.ends_with("Integer") ? "integer" : name));
}

std::vector<std::string> Writer::facets(const Shape& shape, const std::unordered_set<const Fact*>& implied) {
  const Domain domain = facet_domain(schema_, shape);
  const std::optional<std::int64_t> length = least_count(shape.facts, Feature::MinLength);
  const bool is_fixed = domain == Domain::Text && length && length == greatest_count(shape.facts, Feature::MaxLength);
  std::vector<std::string> texts;
  if (is_fixed) texts.push_back(fmt::format("LENGTH {}", length.value_or(0)));
  for (const Fact& fact : shape.facts) {
    if (is_native_ && fact.key == key::kFacet) {
      tally_.keep(fact);
      texts.push_back(fact.value.text());
    } else if (const std::optional<Facet> facet = facet_of(fact, domain, is_native_)) {
      tally_.keep(fact);
      const bool is_said =
          implied.contains(&fact) || facet->argument.empty() || (is_fixed && facet->keyword.ends_with("LENGTH"));
      if (!is_said) texts.push_back(to_text(*facet));
    }
  }
  return texts;
}

std::string Writer::value_set(const Type& taxonomy, const std::string& indent) {
  constexpr std::size_t kWidest = 72;
  std::unordered_set<std::string_view> iris;
  std::vector<std::string> values;
  std::string lines;
  bool has_comment = false;
  for (const Term& term : taxonomy.terms) {
    tally_.keep(term);
    const std::vector<const Fact*> mappings = semantic::iri_mappings(term.facts);
    const Fact* identity = native(term.facts, key::kIdentity);
    ValueNote note{std::nullopt, take_documentation(term.facts, term.name, tally_)};
    std::optional<std::string> iri;
    if (!mappings.empty() && iris.insert(mappings.front()->value.text()).second) {
      tally_.keep(*mappings.front());
      iri = mappings.front()->value.text();
      values.push_back(notation_.prefixed(*iri, mappings.front()->key));
    } else if (identity != nullptr) {
      iri = Identity::of(*identity).iri;
      values.push_back(notation_.iri(*iri));
    } else {
      values.push_back(semantic::string_literal(term.name));
    }
    if (iri && (!reads_back_as(term.name, term.facts, *iri) || note.description.starts_with('"')))
      note.name = term.name;
    const std::string comment = value_comment(note);
    has_comment |= !comment.empty();
    lines += fmt::format("{}  {}{}\n", indent, values.back(), comment);
  }
  const std::string line = join(values, " ");
  return has_comment || line.size() > kWidest ? fmt::format("[\n{}{}]", lines, indent) : "[" + line + "]";
}

Expression Writer::with_conjuncts(Expression main, const Facts& facts, const std::string& indent) {
  std::vector<Expression> operands;
  for (const Fact& fact : facts) {
    if (fact.feature == Feature::AllOf) {
      operands.push_back(value(fact.shapes.front(), indent));
    } else if (fact.feature == Feature::Condition) {
      operands.push_back({"NOT " + value(fact.shapes.front(), indent).as_operand_of(Level::Not), Level::Not});
    } else if (fact.feature == Feature::NativeConstraint && fact.key == key::kAnd) {
      operands.push_back({fact.value.text()});
    } else {
      continue;
    }
    tally_.keep(fact);
  }
  if (operands.empty()) return main;
  const Fact* lead = native(facts, key::kLead);
  const std::int64_t position = lead != nullptr ? lead->value.integer().value_or(0) : 0;
  const bool is_shape = main.level == Level::Atom && main.text != ".";
  if (position == 1 && is_shape && starts_with_node_kind(operands.front().text)) {
    operands.front().text += " " + main.text;
    return conjunction(operands);
  }
  if (main.text != ".") operands.insert(operands.begin() + std::min(position, std::ssize(operands)), std::move(main));
  return conjunction(operands);
}

}  // namespace coremodels::shex
