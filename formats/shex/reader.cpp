#include "formats/shex/reader.hpp"

#include <algorithm>
#include <tuple>

#include "formats/common/semantic/terms.hpp"
#include "formats/shex/annotations.hpp"
#include "formats/shex/facts.hpp"

namespace coremodels::shex {
namespace {

using Kind = ShapeExpression::Kind;

void gather(const ShapeExpression& expression, std::vector<const ShapeExpression*>& parts) {
  if (expression.kind != Kind::And) return parts.push_back(&expression);
  for (const ShapeExpression& operand : expression.operands) gather(operand, parts);
}

auto rank_of(const ShapeExpression& part) {
  return std::tuple(part.kind, part.parents.empty(), !part.node.values, !part.node.datatype, part.node.kind.empty());
}

Type::Kind kind_of(const ShapeExpression& expression) {
  if (Conjunction(expression).main->kind == Kind::Shape) return Type::Kind::Record;
  return is_enumeration(expression) && expression.node.facets.empty() ? Type::Kind::Taxonomy : Type::Kind::Alias;
}

const Annotation* name_stated_in(const Declaration& declaration) {
  const Conjunction conjunction(declaration.expression);
  const bool is_of_whole = conjunction.main->kind == Kind::Shape || conjunction.parts.size() == 1;
  return is_of_whole ? stated_name(conjunction.main->trailer) : nullptr;
}

}  // namespace

Conjunction::Conjunction(const ShapeExpression& expression) {
  gather(expression, parts);
  main = *std::min_element(parts.begin(), parts.end(), [](auto* a, auto* b) { return rank_of(*a) < rank_of(*b); });
}

Reader::Reader(Schema& schema, const std::deque<Document>& documents) : schema_(schema), documents_(documents) {
  const Document& main = documents.front();
  notation_.prefixes = main.prefixes;
  if (main.base && semantic::is_absolute_iri(main.base->iri)) notation_.base = main.base->iri;
}

void Reader::read() {
  const Document& main = documents_.front();
  NameScope names;
  for (const Document& document : documents_) {
    for (const Declaration& declaration : document.declarations) declare(declaration, &document != &main, names);
  }
  if (main.start) read_start(*main.start, names);
  read_trailer({{}, main.actions}, nullptr, notation_, schema_.facts);
  for (TypeId id = 0; id < definitions_.size(); ++id) define(id);  // the unnamed types have their turn too
}

void Reader::declare(const Declaration& declaration, bool imported, NameScope& names) {
  if (!shapes_.try_emplace(declaration.label.iri, schema_.types.size()).second) return;
  index(declaration.expression);
  const Annotation* stated = name_stated_in(declaration);
  const std::string name =
      stated != nullptr ? names.claim(stated->object.text) : claim_name(declaration.label.iri, names);
  Type& type = schema_.types[add_type(declaration.expression, {name, name}, &declaration)];
  type.where = declaration.label.where;
  type.anonymous = false;
  type.imported = imported;
  add_identity(type.facts, declaration.label, if_taken(stated, name) != nullptr ? nullptr : &name);
  if (declaration.is_abstract) type.facts.emplace_back(Feature::Abstract, Value(), type.where);
}

void Reader::index(const ShapeExpression& expression) {
  for (const ShapeExpression& operand : expression.operands) index(operand);
  for (const TripleExpression& triple : expression.body) index(triple);
}

void Reader::index(const TripleExpression& triple) {
  if (triple.kind == TripleExpression::Kind::Inclusion) return;
  if (!triple.label.empty()) triples_.try_emplace(triple.label, &triple);
  for (const TripleExpression& member : triple.members) index(member);
  index(triple.value);
}

void Reader::read_start(const ShapeExpression& start, NameScope& names) {
  if (const auto found = shapes_.find(start.label); start.kind == Kind::Reference && found != shapes_.end()) {
    schema_.root = found->second;
    return;
  }
  index(start);
  const std::string name = names.claim("Start");
  schema_.root = add_type(start, {name, name}, nullptr);
  Type& type = schema_.types.back();
  type.anonymous = false;
  type.facts.emplace_back(Feature::Spelling, Value(), start.where, key::kStart);
}

TypeId Reader::add_type(const ShapeExpression& expression, Place place, const Declaration* declaration) {
  Type type;
  type.kind = kind_of(expression);
  type.where = expression.where;
  type.name = std::move(place.name);
  type.path = std::move(place.path);
  type.anonymous = true;
  definitions_.push_back({&expression, declaration});
  return schema_.add(std::move(type));
}

void Reader::define(TypeId id) {
  Definition& definition = definitions_[id];
  if (std::exchange(definition.is_started, true)) return;
  Type& type = schema_.types[id];
  const DepthGuard guard(depth_, type.where);
  const ShapeExpression& expression = *definition.expression;
  const Declaration* declaration = definition.declaration;
  const Conjunction conjunction(expression);
  const bool owns_trailer = type.is(Type::Kind::Record) || conjunction.parts.size() == 1;
  if (type.is(Type::Kind::Record)) {
    read_record(id, conjunction);
  } else if (type.is(Type::Kind::Taxonomy)) {
    read_terms(*expression.node.values, type);
  } else {
    const Place place{type.name, type.path};
    type.aliased = expression.kind == Kind::Node ? read_node(expression, place) : read_value(expression, place);
  }
  if (owns_trailer && (declaration != nullptr || !type.is(Type::Kind::Taxonomy))) {
    const Annotation* stated = declaration != nullptr ? name_stated_in(*declaration) : nullptr;
    read_trailer(conjunction.main->trailer, if_taken(stated, type.name), notation_, type.facts);
  }
  if (declaration == nullptr) return;
  describe_by_comment(type.facts, declaration->comment, type.where);
  if (!has(type.facts, Feature::Mapping) && semantic::is_absolute_iri(declaration->label.iri)) {
    semantic::add_mapping(type.facts, declaration->label.iri, type.where, notation_.prefixes);
  }
}

// Local names clash across vocabularies: `ps:P31` after `p:P31` is `ps_P31`.
std::string Reader::claim_name(const std::string& iri, NameScope& names) const {
  const std::string name = semantic::local_name(iri);
  const std::string* prefix = notation_.prefixes.prefix_of(semantic::split_iri(iri).space);
  return names.claim(names.is_free(name) || prefix == nullptr || prefix->empty() ? name : *prefix + "_" + name);
}

void Reader::add_identity(Facts& facts, const Link& link, const std::string* derived_name) {
  const auto name = derived_name != nullptr ? std::optional(*derived_name) : std::nullopt;
  facts.push_back(Identity{link.iri, name}.to_fact(link.where));
}

void Reader::describe_by_comment(Facts& facts, const std::string& comment, Span where) {
  if (comment.empty()) return;
  const Feature feature = has(facts, Feature::Description) ? Feature::Comment : Feature::Description;
  facts.emplace_back(Feature::Spelling, Value(), where, key::kComment);
  facts.emplace_back(feature, comment, where);
}

}  // namespace coremodels::shex
