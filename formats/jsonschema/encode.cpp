#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/model/bounds.hpp"
#include "core/model/naming.hpp"
#include "core/model/walk.hpp"
#include "core/text/limits.hpp"
#include "core/transform/domains.hpp"
#include "core/transform/lowering/circles.hpp"
#include "core/transform/lowering/inheritance.hpp"
#include "formats/jsonschema/embedded.hpp"
#include "formats/jsonschema/jsonschema.hpp"
#include "formats/jsonschema/references.hpp"
#include "formats/jsonschema/source_json.hpp"
#include "formats/jsonschema/vocabulary.hpp"
#include "formats/jsonschema/writer.hpp"

namespace coremodels::jsonschema {
namespace {

Value requiring(const std::string& name) { return Value::object({{"required", Value::strings({name})}}); }

Value null_schema() { return Value::object({{"type", "null"}}); }

// That the element has a value, under either of its names.
Value test_of_presence(const Element& element, const Schema& schema) {
  Value test = requiring(element.name);
  if (const Fact* other = find(element.facts, Feature::Spelling, kOtherName))
    return Value::object({{"anyOf", Value::array({std::move(test), requiring(other->value.text())})}});
  if (element.shape.nullable && !schema.tells_absent_from_null && !has(element.facts, Feature::Number))
    test.slot("properties").slot(element.name).add("not", null_schema());
  return test;
}

// Whether the branches can share one `type` list.
bool are_plain_scalars(const std::vector<Shape>& branches) {
  std::set<std::string_view> names;
  return std::ranges::all_of(branches, [&](const Shape& branch) {
    return branch.is(Shape::Kind::Scalar) && branch.facts.empty() && format_of(branch.scalar).empty() &&
           names.insert(type_name_of(branch.scalar)).second;
  });
}

}  // namespace

void lower(Schema& schema, const EncodeOptions& /*options*/, Tally& tally) {
  if (schema.format == kName) return;
  lowering::is_too_large_to_flatten(schema) ? lowering::intersect_parents(schema, tally)
                                            : lowering::flatten_inheritance(schema, tally);
  lowering::cut_circular_definitions(schema, tally);
  prune(schema);
  spell_as_source(schema, tally);
}

Value encode(const Schema& schema, const EncodeOptions& options, Tally& tally) {
  return Writer(schema, draft_named(options.version), tally).write_document();
}

Writer::Writer(const Schema& schema, std::optional<Draft> wanted, Tally& tally)
    : schema_(schema),
      tally_(tally),
      is_native_(schema.format == kName),
      is_embedded_(find(schema.facts, Feature::Spelling, kEmbedded) != nullptr),
      written_(schema.types.size()) {
  std::optional<Draft> own;
  for (const char* key : {"draft", "$schema"}) {
    if (const Fact* stated = find(schema.facts, Feature::Spelling, key)) own = draft_named(stated->value.text());
  }
  draft_ = wanted.value_or(own.value_or(Draft::V2020));
  keeps_layout_ = is_native_ && !schema.is_excerpt && own == draft_;
  root_ = is_native_ ? schema.root : main_type(schema);
  name_definitions();
}

Writer::Writer(const Schema& schema, Draft draft, Tally& tally, std::string home, const NameRules& names)
    : schema_(schema),
      tally_(tally),
      is_native_(schema.format == kName),
      is_embedded_(find(schema.facts, Feature::Spelling, kEmbedded) != nullptr),
      home_(std::move(home)),
      draft_(draft),
      written_(schema.types.size()) {
  name_definitions(names);
}

void Writer::name_definitions(const NameRules& rules) {
  definition_names_.resize(schema_.types.size());
  if (keeps_layout_) return;
  std::vector<std::size_t> uses = count_references(schema_);
  std::vector<bool> has_home(uses.size());
  for (const Type& type : schema_.types) {
    walk(type, [&](const Shape& shape) {
      if (shape.defines_target) has_home[shape.target] = true;
    });
  }
  // Only a host document writes its operations. Each may hold a copy of a shape that defines a type.
  for (const Fact& fact : schema_.facts) {
    walk(fact, [&](const Shape& shape) {
      if (home_.empty() || fact.feature != Feature::Service || !shape.is(Shape::Kind::Reference)) return;
      if (!shape.defines_target) uses[shape.target] += 2;
      if (uses[shape.target] > 0) return;
      uses[shape.target] = 1;
      has_home[shape.target] = true;
    });
  }
  const std::vector<NameRequest> all = requests_for_flat_types(schema_, ".");
  std::vector<NameRequest> requests;
  std::vector<TypeId> defined;
  for (TypeId id = 0; id < uses.size(); ++id) {
    if (id == root_ || (schema_.types[id].anonymous && uses[id] == 1 && has_home[id])) continue;
    requests.push_back(all[id]);
    defined.push_back(id);
  }
  const std::vector<std::string> names = NameScope(rules).claim_all(requests);
  for (std::size_t at = 0; at < names.size(); ++at) definition_names_[defined[at]] = names[at];
}

Value Writer::write_document() {
  Object out;
  if (!keeps_layout_ || find(schema_.facts, Feature::Spelling, "$schema") != nullptr)
    out.put("$schema", uri_of(draft_));
  if (root_) {
    const Type& root = schema_.types[*root_];
    if (!has(root.facts, Feature::Label) && (!is_native_ || schema_.is_excerpt)) out.put("title", root.name);
    fill_type(*root_, false, out);
  } else {
    learn_spelling(schema_.facts, out);
  }
  if (!root_ || keeps_layout_) fill_facts(schema_.facts, out);

  Value definitions = write_definitions();
  for (Member& definition : definitions.edit_members())
    out.keywords.slot(definitions_keyword(draft_)).edit_members().push_back(std::move(definition));
  Value document = finish(std::move(out));
  for (TypeId id = 0; id < schema_.types.size(); ++id) {
    // It is still in the file, or under the unknown key, that the references lead to.
    if (keeps_layout_ && !written_[id]) tally_.keep_all(schema_.types[id]);
  }
  if (!document.is_object()) return document.is_true() ? Value::object() : Value::object({{"not", Value::object()}});
  if (!keeps_layout_) {
    document.erase("$schema");
    document.edit_members().insert(document.edit_members().begin(), {"$schema", uri_of(draft_)});
  }
  return document;
}

Value Writer::write_definitions() {
  Value definitions = Value::object();
  for (TypeId id = 0; id < schema_.types.size(); ++id) {
    const std::optional<std::string>& name = definition_names_[id];
    if (!name) continue;
    tally_.keep_named(schema_.types[id], schema_.types[id].name, *name, schema_.types[id].anonymous);
    definitions.add(*name, write_type(id));
  }
  return definitions;
}

std::string Writer::address_of(TypeId id) const {
  const std::optional<std::string>& name = definition_names_[id];
  return name ? fmt::format("#/{}/{}", home_.empty() ? definitions_keyword(draft_) : home_, pointer_step(*name)) : "#";
}

Value Writer::write(const Shape& shape, const Facts& annotations) {
  Object out;
  fill(shape, out);
  fill_facts(annotations, out);
  return finish(std::move(out));
}

Value Writer::write_all(const std::vector<Shape>& shapes) {
  return Value::array(collect(shapes, [&](const Shape& shape) { return write(shape); }));
}

Value Writer::write_type(TypeId id) {
  Object out;
  fill_type(id, false, out);
  return finish(std::move(out));
}

void Writer::fill(const Shape& shape, Object& out) {
  const DepthGuard guard(depth_, shape.where);
  tally_.keep(shape);
  learn_spelling(shape.facts, out);
  switch (shape.kind) {
    case Shape::Kind::Any: break;
    case Shape::Kind::Never:
      if (shape.nullable) put_type("null", false, out);
      if (!shape.nullable && out.spelling == nullptr) out.put("not", Value::object());
      break;
    case Shape::Kind::Scalar: fill_scalar(shape, out); break;
    case Shape::Kind::Reference: fill_reference(shape, out); break;
    case Shape::Kind::List: fill_list(shape, out); break;
    case Shape::Kind::Map: fill_map(shape, out); break;
    case Shape::Kind::Union: fill_union(shape, out); break;
  }
  if (!shape.is(Primitive::Bytes) || out.spelling != nullptr) fill_facts(shape.facts, out);
  Value* allowed = shape.nullable && out.spelling == nullptr ? out.keywords.find("enum") : nullptr;
  if (allowed != nullptr && !allowed->items().empty() && !allowed->items().back().is_null()) allowed->push({});
}

void Writer::fill_type(TypeId id, bool nullable, Object& out) {
  const Type& type = schema_.types[id];
  tally_.keep(type);
  written_[id] = true;
  learn_spelling(type.facts, out);
  if (type.is(Type::Kind::Alias)) learn_spelling(type.aliased.facts, out);
  fill_facts(type.facts, out);
  if (type.is(Type::Kind::Alias)) return fill(type.aliased, out);
  if (const Fact* numbers = find(type.facts, Feature::Spelling, kAlsoNumbers)) {
    Object names;
    put_type("string", false, names);
    fill_taxonomy(type, false, names);
    return out.put("anyOf", Value::array({finish(std::move(names)), numbers->value}));
  }
  if (!has(type.facts, Feature::Untyped)) put_type(type.is(Type::Kind::Record) ? "object" : "string", nullable, out);
  if (type.is(Type::Kind::Record)) return fill_record(type, out);
  fill_taxonomy(type, nullable, out);
}

void Writer::fill_reference(const Shape& shape, Object& out) {
  const std::optional<std::string>& name = definition_names_[shape.target];
  if (shape.defines_target && !name && shape.target != root_) return fill_type(shape.target, shape.nullable, out);
  if (keeps_layout_) return;  // the spelling has the reference
  Value address = address_of(shape.target);
  if (shape.nullable && out.spelling == nullptr) {
    out.put("anyOf", Value::array({Value::object({{"$ref", std::move(address)}}), null_schema()}));
  } else {
    out.put("$ref", std::move(address));
  }
}

void Writer::fill_record(const Type& record, Object& out) {
  Value properties = Value::object();
  Value other_names;
  for (const Element& element : record.elements) {
    tally_.keep(element);
    properties.add(element.name, write(element.shape, element.facts));
    const Fact* other = find(element.facts, Feature::Spelling, kOtherName);
    if (other == nullptr) continue;
    // Under a pattern, code generators do not take it for a second field. OpenAPI 3.0 has no such patterns.
    draft_ == Draft::V4 ? properties.add(other->value.text(), write(element.shape))
                        : other_names.add(pattern_of_name(other->value.text()), write(element.shape));
  }
  if (!record.elements.empty()) out.put("properties", std::move(properties));
  for (std::size_t at = 0; at < other_names.members().size(); ++at)
    out.keywords.slot("patternProperties").edit_members().push_back(std::move(other_names.edit_members()[at]));
  for (const Element& element : record.elements) {
    if (!element.required) continue;
    find(element.facts, Feature::Spelling, kOtherName) != nullptr ? out.require_also(test_of_presence(element, schema_))
                                                                  : out.keywords.slot("required").push(element.name);
  }
  if (!has(record.facts, Feature::OpenContent)) out.put("additionalProperties", false);
  fill_choices(record, out);
}

void Writer::fill_choices(const Type& record, Object& out) {
  std::map<std::string_view, std::vector<Value>> tests;
  for (const Element& element : record.elements) {
    if (!element.choice.empty()) tests[element.choice].push_back(test_of_presence(element, schema_));
  }
  for (const Choice& choice : record.choices) {
    tally_.keep(choice);
    Value alternatives = Value::array(std::move(tests[choice.name]));
    if (!choice.required && alternatives.items().size() < 2) continue;
    if (!choice.required) alternatives.push(Value::object({{"not", Value::object({{"anyOf", alternatives}})}}));
    Object rule;
    rule.put("title", choice.name);
    fill_facts(choice.facts, rule);
    rule.put("oneOf", std::move(alternatives));
    out.require_also(finish(std::move(rule)));
  }
}

void Writer::fill_taxonomy(const Type& taxonomy, bool nullable, Object& out) {
  const bool is_described = std::ranges::any_of(taxonomy.terms, [](const Term& term) {
    return has(term.facts, Feature::Description) || has(term.facts, Feature::Mapping);
  });
  Value values = Value::array();
  Value constants = Value::array();
  for (const Term& term : taxonomy.terms) {
    tally_.keep(term);
    values.push(term.name);
    if (!is_described) continue;
    Object constant;
    constant.put("const", term.name);
    fill_facts(term.facts, constant);
    constants.push(finish(std::move(constant)));
  }
  if (nullable) values.push({});
  if (nullable) constants.push(null_schema());
  out.put("enum", std::move(values));
  // `enum` has no place for what each value means.
  if (is_described) out.put("oneOf", std::move(constants));
}

void Writer::fill_scalar(const Shape& shape, Object& out) {
  // A spelling has the type and the format.
  if (out.spelling != nullptr || has(shape.facts, Feature::Untyped)) return;
  const Scalar& scalar = shape.scalar;
  if (const Fact* quoted = find(shape.facts, Feature::Spelling, kAlsoText)) {
    out.put("type", Value::array({type_name_of(scalar), "string"}));
    if (shape.nullable) out.keywords.slot("type").push("null");
    out.put("pattern", quoted->value);
  } else {
    put_type(type_name_of(scalar), shape.nullable, out);
    account_for_domain(shape, scalar, tally_.target(), tally_);
  }
  if (scalar.kind == Primitive::Bytes) {
    out.put("contentEncoding", "base64");
    const auto size = greatest_count(shape.facts, Feature::MaxLength);
    if (!size || size != least_count(shape.facts, Feature::MinLength)) return;
    out.put("pattern", base64_pattern(*size));
    for (const Feature length : {Feature::MinLength, Feature::MaxLength}) tally_.keep(*find(shape.facts, length));
    return;
  }
  if (!format_of(scalar).empty() && !has(shape.facts, Feature::Format)) out.put("format", format_of(scalar));
  const Range range = range_of(scalar);
  const Range stated = range_of(shape);
  if (range.least && range.least == stated.least) out.put("minimum", Value::number(range.least->canonical()));
  if (range.greatest && range.greatest == stated.greatest)
    out.put("maximum", Value::number(range.greatest->canonical()));
  if (scalar.kind == Primitive::Decimal && scalar.precision > 0) {
    // Validators divide in binary floating point, where 19.99 is no multiple of 0.01.
    if (scalar.scale == 0) return out.put("multipleOf", 1);
    tally_.note(shape, Cause::TypeWidened,
                fmt::format("JSON Schema does not hold {} to {} decimal places.", describe(scalar), scalar.scale));
  } else if (scalar.scale != Scalar::kUnstated) {
    tally_.note(shape, Cause::PrecisionWidened,
                fmt::format("JSON Schema does not state the precision of {}.", describe(scalar)));
  }
}

bool Writer::spells_tuple_as_prefix(const Fact& tuple) const {
  return draft_ == Draft::V2020 || (keeps_layout_ && tuple.key == "prefixItems");
}

void Writer::fill_list(const Shape& shape, Object& out) {
  if (!has(shape.facts, Feature::Untyped)) put_type("array", shape.nullable, out);
  const Fact* tuple = find(shape.facts, Feature::Tuple);
  const bool is_old_tuple = tuple != nullptr && !spells_tuple_as_prefix(*tuple);
  put_unless_implicit(is_old_tuple ? "additionalItems" : "items", shape.item(), out);
}

void Writer::fill_map(const Shape& shape, Object& out) {
  if (!has(shape.facts, Feature::Untyped)) put_type("object", shape.nullable, out);
  const Shape& key = shape.members.front();
  if (!key.is(Primitive::String)) {
    const char* digits = key.scalar.is_unsigned ? "^[0-9]+$" : "^-?[0-9]+$";
    out.put("propertyNames", Value::object({{"pattern", key.is(Primitive::Boolean) ? "^(true|false)$" : digits}}));
    tally_.change(key, Cause::TypeApproximated,
                  fmt::format("The map's {} keys are written as text.", describe(key.scalar)));
  } else if (draft_ > Draft::V4 && std::ranges::any_of(key.facts, &Fact::is_constraint)) {
    Object names;
    fill_facts(key.facts, names);
    if (!names.keywords.members().empty()) out.put("propertyNames", finish(std::move(names)));
  }
  put_unless_implicit("additionalProperties", shape.item(), out);
}

void Writer::fill_union(const Shape& shape, Object& out) {
  if (out.spelling != nullptr && find(shape.facts, Feature::Spelling, "type") != nullptr) {
    for (const Shape& branch : shape.members) fill(branch, out);
    return;
  }
  if (out.spelling == nullptr && !shape.members.empty() && are_plain_scalars(shape.members)) {
    Value names;
    for (const Shape& branch : shape.members) {
      tally_.keep(branch);
      names.push(type_name_of(branch.scalar));
    }
    if (shape.nullable) names.push("null");
    return out.put("type", std::move(names));
  }
  Value branches = write_all(shape.members);
  if (shape.nullable) branches.push(null_schema());
  if (branches.items().empty()) return out.put("not", Value::object());
  out.put(has(shape.facts, Feature::Exclusive) ? "oneOf" : "anyOf", std::move(branches));
}

void Writer::put_unless_implicit(std::string_view keyword, const Shape& shape, Object& out) {
  tally_.keep(shape);
  if (!shape.is(Shape::Kind::Any) || !shape.facts.empty()) out.put(keyword, write(shape));
}

void Writer::put_type(std::string_view name, bool nullable, Object& out) {
  if (out.spelling != nullptr) return;  // it has the type, or the source had none
  out.put("type", nullable ? Value::array({name, "null"}) : Value(name));
}

}  // namespace coremodels::jsonschema
