#include "core/model/node_json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/text/error.hpp"

namespace coremodels {
namespace {

constexpr std::array<std::string_view, 7> kShapeKinds{"any", "never", "scalar", "reference", "list", "map", "union"};
constexpr std::array<std::string_view, 3> kTypeKinds{"record", "taxonomy", "alias"};

void add_text(Value& object, const char* key, const std::string& text) {
  if (!text.empty()) object.add(key, text);
}

void add_flag(Value& object, const char* key, bool flag) {
  if (flag) object.add(key, true);
}

class Writer {
 public:
  explicit Writer(const std::vector<std::string>& type_ids) : type_ids_(type_ids) {}

  Value write(const Shape& shape) const {
    Value object;
    object.add("type", shape.is(Shape::Kind::Scalar)
                           ? describe(shape.scalar)
                           : std::string(kShapeKinds.at(static_cast<std::size_t>(shape.kind))));
    if (shape.is(Shape::Kind::Reference)) object.add("to", type_ids_[shape.target]);
    add_flag(object, "nullable", shape.nullable);
    add_flag(object, "defines", shape.defines_target);
    for (const Shape& member : shape.members) object.slot("of").push(write(member));
    add_facts(shape.facts, object);
    return object;
  }

  void add_facts(const Facts& facts, Value& owner) const {
    for (const Fact& fact : facts) {
      if (fact.feature == Feature::Mixin) {
        owner.slot("mixins").add(fact.key, fact.value);
        continue;
      }
      Value object = Value::object({{"feature", describe(fact.feature).name}});
      add_text(object, "key", fact.key);
      if (!fact.value.is_null()) object.add("value", fact.value);
      for (const Shape& shape : fact.shapes) object.slot("shapes").push(write(shape));
      owner.slot("facts").push(std::move(object));
    }
  }

 private:
  const std::vector<std::string>& type_ids_;
};

[[noreturn]] void unknown(std::string_view what, const Value& name) {
  throw InputError(fmt::format("It has an unknown {} '{}'.", what, name.text()));
}

template <class Kind, class Names>
Kind kind_named(const Names& names, const Value& name) {
  const auto* found = std::find(names.begin(), names.end(), name.text());
  if (found == names.end()) unknown("type", name);
  return static_cast<Kind>(found - names.begin());
}

// One branch may start to use a type that another removes, and git merges the two.
Shape unresolved(const std::string& reference) {
  Shape shape = Shape::any({});
  shape.facts.emplace_back(Feature::Unresolved, reference.substr(reference.find(':') + 1), Span{});
  return shape;
}

class Reader {
 public:
  explicit Reader(const TypesById& types) : types_(types) {}

  Shape read_shape(const Value& object) const {
    Shape shape;
    const std::optional<Scalar> scalar = parse_scalar(object["type"].text());
    shape.kind = scalar ? Shape::Kind::Scalar : kind_named<Shape::Kind>(kShapeKinds, object["type"]);
    shape.scalar = scalar.value_or(Scalar{});
    shape.nullable = object["nullable"].is_true();
    shape.defines_target = object["defines"].is_true();
    if (shape.is(Shape::Kind::Reference)) {
      const auto target = types_.find(object["to"].text());
      if (target == types_.end()) return unresolved(object["to"].text());
      shape.target = target->second;
    }
    for (const Value& member : object["of"].items()) shape.members.push_back(read_shape(member));
    if (shape.is_container() && shape.members.size() != (shape.is(Shape::Kind::Map) ? 2 : 1))
      unknown("form of", object["type"]);
    shape.facts = read_facts(object);
    return shape;
  }

  Facts read_facts(const Value& owner) const {
    Facts facts;
    for (const Value& object : owner["facts"].items()) {
      const std::optional<Feature> feature = feature_named(object["feature"].text());
      if (!feature) unknown("feature", object["feature"]);
      Fact& fact = facts.emplace_back(*feature, object["value"], Span{}, object["key"].text());
      for (const Value& shape : object["shapes"].items()) fact.shapes.push_back(read_shape(shape));
      if (*feature == Feature::OpenContent && fact.shapes.empty()) unknown("form of", object["feature"]);
    }
    // In the order in which they were written, so that a node which is written again has the same bytes.
    const Value* mixins = owner.find("mixins");
    const auto others = static_cast<std::ptrdiff_t>(facts.size());
    for (const Member& mixin : owner["mixins"].members())
      facts.emplace_back(Feature::Mixin, mixin.value, Span{}, mixin.key);
    if (mixins != nullptr && others > 0 && mixins < owner.find("facts"))
      std::rotate(facts.begin(), facts.begin() + others, facts.end());
    return facts;
  }

 private:
  const TypesById& types_;
};

}  // namespace

Value definition_of(const Type& type, const std::vector<std::string>& type_ids) {
  const Writer writer(type_ids);
  Value object = Value::object({{"form", kTypeKinds.at(static_cast<std::size_t>(type.kind))}});
  add_text(object, "scope", type.scope);
  add_flag(object, "anonymous", type.anonymous);
  if (type.is(Type::Kind::Alias)) object.add("shape", writer.write(type.aliased));
  for (const Term& term : type.terms) {
    Value entry = Value::object({{"name", term.name}});
    writer.add_facts(term.facts, entry);
    object.slot("terms").push(std::move(entry));
  }
  for (const Choice& choice : type.choices) {
    Value entry = Value::object({{"name", choice.name}});
    add_flag(entry, "required", choice.required);
    writer.add_facts(choice.facts, entry);
    object.slot("choices").push(std::move(entry));
  }
  writer.add_facts(type.facts, object);
  return object;
}

Value definition_of(const Element& element, const std::vector<std::string>& type_ids) {
  const Writer writer(type_ids);
  Value object;
  object.add("shape", writer.write(element.shape));
  add_flag(object, "required", element.required);
  add_flag(object, "invented", element.invented);
  add_text(object, "choice", element.choice);
  writer.add_facts(element.facts, object);
  return object;
}

void read_definition(const Value& definition, const TypesById& types, Type& type) {
  const Reader reader(types);
  type.kind = kind_named<Type::Kind>(kTypeKinds, definition["form"]);
  type.scope = definition["scope"].text();
  type.anonymous = definition["anonymous"].is_true();
  if (type.is(Type::Kind::Alias)) type.aliased = reader.read_shape(definition["shape"]);
  for (const Value& entry : definition["terms"].items()) {
    type.terms.push_back({{}, entry["name"].text(), reader.read_facts(entry)});
  }
  for (const Value& entry : definition["choices"].items()) {
    type.choices.push_back({{}, entry["name"].text(), entry["required"].is_true(), false, reader.read_facts(entry)});
  }
  type.facts = reader.read_facts(definition);
}

void read_definition(const Value& definition, const TypesById& types, Element& element) {
  const Reader reader(types);
  element.shape = reader.read_shape(definition["shape"]);
  element.required = definition["required"].is_true();
  element.invented = definition["invented"].is_true();
  element.choice = definition["choice"].text();
  element.facts = reader.read_facts(definition);
}

}  // namespace coremodels
