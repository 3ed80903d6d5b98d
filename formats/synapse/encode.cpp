#include <fmt/core.h>

#include <algorithm>

#include "core/model/naming.hpp"
#include "core/text/limits.hpp"
#include "core/transform/lowering/families.hpp"
#include "core/transform/lowering/inheritance.hpp"
#include "formats/jsonschema/vocabulary.hpp"
#include "formats/synapse/synapse.hpp"
#include "formats/synapse/writer.hpp"

namespace coremodels::synapse {
namespace {

Value nothing() { return schema_of("not", Value::object()); }

// A JSON Schema that only holds definitions accepts anything, and giving it a root would change that.
std::optional<TypeId> root_of(const Schema& schema) {
  return schema.format == "jsonschema" ? schema.root : main_type(schema);
}

bool has_reference(const Shape& shape) {
  bool found = false;
  walk(shape, [&](const Shape& inner) { found |= inner.is(Shape::Kind::Reference); });
  return found;
}

// Synapse hands its validator an annotation of one value as a list only if the property's own `type` is `array`.
void take_null_from_lists(const Schema& schema, Type& root, Tally& tally) {
  for (Element& annotation : root.elements) {
    Shape& shape = annotation.shape;
    const auto is_null = [](const Shape& branch) { return branch.is(Shape::Kind::Never) && branch.nullable; };
    if (shape.is(Shape::Kind::Union) && shape.members.size() == 2 &&
        std::ranges::count_if(shape.members, is_null) == 1) {
      Shape list = shape.members[is_null(shape.members[0]) ? 1 : 0];
      if (!schema.resolved(list).is(Shape::Kind::List)) continue;
      tally.settle_all(take(shape.facts, Feature::Exclusive));
      append(list.facts, std::move(shape.facts));
      list.nullable = true;
      shape = std::move(list);
    }
    if (!schema.resolved(shape).is(Shape::Kind::List) || !std::exchange(shape.nullable, false)) continue;
    annotation.required = false;
    if (schema.tells_absent_from_null)
      tally.note(annotation, Cause::AbsentAsNull, "An annotation holds no null, so a list that is null is left out.");
  }
}

}  // namespace

void lower(Schema& schema, const EncodeOptions& /*options*/, Tally& tally) {
  (lowering::is_too_large_to_flatten(schema) ? lowering::intersect_parents : lowering::flatten_inheritance)(schema,
                                                                                                            tally);
  if (const std::optional<TypeId> root = root_of(schema)) take_null_from_lists(schema, schema.types[*root], tally);
}

Value encode(const Schema& schema, const EncodeOptions& options, Tally& tally) {
  return Writer(schema, options.registration, tally).write_document();
}

Value schema_of(std::string_view keyword, Value value) {
  Value schema;
  schema.add(std::string(keyword), std::move(value));
  return schema;
}

void put(Value& out, std::string_view keyword, Value value) {
  if (out.find(keyword) == nullptr) {
    out.add(std::string(keyword), std::move(value));
  } else if (keyword == "allOf") {
    for (Value& part : value.edit_items()) out.slot(keyword).push(std::move(part));
  } else {
    out.slot("allOf").push(schema_of(keyword, std::move(value)));
  }
}

Writer::Writer(const Schema& schema, const Registration& registration, Tally& tally)
    : schema_(schema),
      tally_(tally),
      root_(root_of(schema)),
      title_(root_ ? schema.types[*root_].name : schema.name),
      identifier_(registration, schema, title_, tally),
      inlining_(schema, root_),
      names_(NameScope().claim_all(requests_for_flat_types(schema, "."))) {}

void Writer::relax(const Node& node, Cause cause, std::string explanation) {
  tally_.note(node, cause, std::move(explanation));
  ++gaps_;
}

Value Writer::write_document() {
  Value document = schema_of("$schema", jsonschema::uri_of(jsonschema::Draft::V7));
  document.add("$id", identifier_.text());
  if (!root_ || !has(schema_.types[*root_].facts, Feature::Label)) document.add("title", title_);
  Value definitions = Value::object();
  inlining_.for_each_standalone([&](TypeId id) {
    if (id == root_) return fill_type(id, document);
    const Type& type = schema_.types[id];
    tally_.keep_named(type, type.name, names_[id], type.anonymous);
    Value definition = Value::object();
    fill_type(id, definition);
    definitions.add(names_[id], std::move(definition));
  });
  fill_annotations(schema_.facts, document);
  if (!definitions.members().empty()) document.add("definitions", std::move(definitions));
  for (const Node* node : kept_) tally_.keep(*node);
  return document;
}

Value Writer::write(const Shape& shape, const Facts& annotations) {
  Value out = Value::object();
  fill_annotations(annotations, out);
  fill(shape, out);
  const std::vector<Value>& parts = out["allOf"].items();
  if (out.members().size() == 1 && parts.size() == 1 && parts.front().find("$ref") != nullptr) return parts.front();
  return out;
}

Value Writer::write_all(const std::vector<Shape>& shapes) {
  return Value::array(collect(shapes, [&](const Shape& shape) { return write(shape); }));
}

void Writer::fill(const Shape& shape, Value& out) {
  const DepthGuard guard(depth_, shape.where);
  keep(shape);
  fill_annotations(shape.facts, out);
  const bool says_null_itself =
      shape.is(Shape::Kind::Any) || shape.is(Shape::Kind::Never) || shape.is(Shape::Kind::Union);
  if (!shape.nullable || says_null_itself) {
    fill_skeleton(shape, out);
  } else {
    Value value = Value::object();
    fill_skeleton(shape, value);
    const char* keyword = value.find("type") != nullptr && !value["type"].is_text("null") ? "oneOf" : "anyOf";
    put(out, keyword, Value::array({std::move(value), schema_of("type", "null")}));
  }
  fill_constraints(shape.facts, &shape, true, out);
}

void Writer::fill_skeleton(const Shape& shape, Value& out) {
  const bool is_typed = !has(shape.facts, Feature::Untyped);
  switch (shape.kind) {
    case Shape::Kind::Any: break;
    case Shape::Kind::Never: shape.nullable ? put(out, "type", "null") : put(out, "not", Value::object()); break;
    case Shape::Kind::Scalar:
      if (is_typed) fill_scalar(shape, out);
      break;
    case Shape::Kind::Reference:
      inlining_.enter(shape, tally_) ? fill_type(shape.target, out) : fill_cut(shape, out);
      break;
    case Shape::Kind::Union: fill_union(shape, out); break;
    case Shape::Kind::List:
      if (is_typed) put(out, "type", "array");
      fill_members("items", shape.facts, Feature::Tuple, &shape.item(), out);
      break;
    case Shape::Kind::Map:
      if (is_typed) put(out, "type", "object");
      if (!shape.members.front().is(Primitive::String)) ++gaps_;
      fill_members("additionalProperties", shape.facts, Feature::PatternContent, &shape.item(), out);
      break;
  }
  fill_constraints(shape.facts, &shape, false, out);
}

void Writer::fill_type(TypeId id, Value& out) {
  const Type& type = schema_.types[id];
  keep(type);
  fill_annotations(type.facts, out);
  switch (type.kind) {
    case Type::Kind::Alias: fill(type.aliased, out); break;
    case Type::Kind::Record: fill_record(id, out); break;
    case Type::Kind::Taxonomy: fill_taxonomy(type, out); break;
  }
  for (const bool on_whole : {false, true}) fill_constraints(type.facts, nullptr, on_whole, out);
}

// The title leads a reader to the definition.
void Writer::fill_cut(const Shape& reference, Value& out) {
  const Type& type = schema_.types[reference.target];
  ++gaps_;
  if (out.find("title") == nullptr) out.add("title", names_[reference.target]);
  if (type.is(Type::Kind::Alias) || has(type.facts, Feature::Untyped)) return;
  put(out, "type", type.is(Type::Kind::Record) ? "object" : "string");
}

void Writer::fill_record(TypeId id, Value& out) {
  const Type& record = schema_.types[id];
  if (!has(record.facts, Feature::Untyped)) put(out, "type", "object");
  Value properties = Value::object();
  Value required = Value::array();
  for (const Element& element : record.elements) {
    keep(element);
    properties.add(element.name, write(element.shape, element.facts));
    if (element.required) required.push(element.name);
  }
  if (!record.elements.empty()) put(out, "properties", std::move(properties));
  if (!required.items().empty()) put(out, "required", std::move(required));
  const Fact* open = find(record.facts, Feature::OpenContent);
  if (open != nullptr) keep(*open);
  if (id == root_ && open == nullptr && !has(record.facts, Feature::PatternContent)) {
    relax(record, Cause::ConstraintDropped,
          "Undeclared properties are allowed, because Synapse checks an entity's own fields with its annotations.");
  } else {
    fill_members("additionalProperties", record.facts, Feature::PatternContent,
                 open != nullptr ? &open->shapes.front() : nullptr, out);
  }
  fill_choices(record, out);
}

// One schema for the items or the undeclared properties. The `partial` facts give some of them shapes of their own,
// which become alternatives; `rest` is for the others, and is null where there may be none.
void Writer::fill_members(const char* keyword, const Facts& facts, Feature partial, const Shape* rest, Value& out) {
  const bool allows_all = rest != nullptr && lowering::is_unconstrained(*rest);
  Value alternatives = Value::array();
  for (const Fact& fact : facts) {
    if (fact.feature != partial) continue;
    ++gaps_;
    // Beside "anything", an alternative is only of use to declare its fields.
    if (allows_all && std::ranges::none_of(fact.shapes, has_reference)) continue;
    keep(fact);
    relax(fact, cause_when_lost(partial),
          partial == Feature::Tuple ? "Each item may be of any of the types that the source gives by position."
                                    : fmt::format("Property names are not matched against '{}'.", fact.key));
    for (const Shape& shape : fact.shapes) alternatives.push(write(shape));
  }
  if (rest != nullptr) keep(*rest);
  if (rest != nullptr && !rest->is_impossible()) alternatives.push(write(*rest));
  std::vector<Value>& listed = alternatives.edit_items();
  if (listed.size() > 1) return put(out, keyword, schema_of("anyOf", std::move(alternatives)));
  if (listed.empty()) return put(out, keyword, nothing());
  if (!listed.front().members().empty()) put(out, keyword, std::move(listed.front()));
}

void Writer::fill_choices(const Type& record, Value& out) {
  const auto requiring = [](const std::string& name) { return schema_of("required", Value::strings({name})); };
  auto members = record.alternatives();
  for (const Choice& choice : record.choices) {
    keep(choice);
    Value alternatives = Value::array(collect(members[choice.name], requiring));
    if (alternatives.items().size() < (choice.required ? 1 : 2)) continue;
    if (!choice.required) alternatives.push(schema_of("not", schema_of("anyOf", alternatives)));
    Value rule = schema_of("title", choice.name);
    fill_annotations(choice.facts, rule);
    rule.add("oneOf", std::move(alternatives));
    out.slot("allOf").push(std::move(rule));
  }
}

void Writer::fill_taxonomy(const Type& taxonomy, Value& out) {
  put(out, "type", "string");
  if (taxonomy.terms.empty()) return put(out, "not", Value::object());
  Value values = Value::array();
  Value constants = Value::array();
  bool is_described = false;
  for (const Term& term : taxonomy.terms) {
    keep(term);
    values.push(term.name);
    Value constant = schema_of("const", term.name);
    fill_annotations(term.facts, constant);
    is_described |= constant.members().size() > 1;
    constants.push(std::move(constant));
  }
  // Synapse derives an annotation from a `const`.
  if (taxonomy.terms.size() == 1 && !is_described) return put(out, "const", taxonomy.terms.front().name);
  put(out, "enum", std::move(values));
  // `enum` has no place for what each value means.
  if (is_described) put(out, "anyOf", std::move(constants));
}

void Writer::fill_union(const Shape& shape, Value& out) {
  const Test test = start_test();
  Value branches = write_all(shape.members);
  if (shape.nullable) branches.push(schema_of("type", "null"));
  if (branches.items().empty()) return put(out, "not", Value::object());
  // Branches that accept more than they should may overlap, and `oneOf` would then refuse valid data.
  const Fact* exclusive = find(shape.facts, Feature::Exclusive);
  const bool is_exclusive = exclusive != nullptr && (is_exact(test) || branches.items().size() == 1);
  if (is_exclusive ||
      (exclusive != nullptr && lowering::are_disjoint(schema_, shape.members, lowering::Records::AssumeOverlap))) {
    keep(*exclusive);
  }
  put(out, is_exclusive ? "oneOf" : "anyOf", std::move(branches));
}

}  // namespace coremodels::synapse
