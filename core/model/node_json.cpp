#include "core/model/node_json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/text/error.hpp"
#include "core/text/json.hpp"

namespace coremodels {
namespace {

constexpr std::array<std::string_view, 7> kShapeKinds{"any", "never", "scalar", "reference", "list", "map", "union"};
constexpr std::array<std::string_view, 3> kTypeKinds{"record", "taxonomy", "alias"};

// Writes text and builds no tree, because an audit writes each field to see whether it is as stored.
class Writer {
 public:
  Writer(std::string& out, const std::vector<std::string>& type_ids) : out_(out), type_ids_(type_ids) {}

  void open(const Type& type) {
    add(R"({"form":)", kTypeKinds.at(static_cast<std::size_t>(type.kind)));
    if (!type.scope.empty()) add(R"(,"scope":)", type.scope);
    if (type.anonymous) out_ += R"(,"anonymous":true)";
    if (type.is(Type::Kind::Alias)) {
      out_ += R"(,"shape":)";
      write(type.aliased);
    }
    add_list(R"(,"terms":[)", type.terms);
    add_list(R"(,"choices":[)", type.choices);
    add_facts(type.facts);
  }

  void open(const Element& element) {
    out_ += R"({"shape":)";
    write(element.shape);
    if (element.required) out_ += R"(,"required":true)";
    if (element.invented) out_ += R"(,"invented":true)";
    if (!element.choice.empty()) add(R"(,"choice":)", element.choice);
    add_facts(element.facts);
  }

 private:
  void add(std::string_view lead, std::string_view text) { append_json_string(out_ += lead, text); }

  void add_list(std::string_view lead, const auto& nodes) {
    for (const auto& node : nodes) {
      out_ += std::exchange(lead, ",");
      write(node);
    }
    if (!nodes.empty()) out_ += ']';
  }

  void write(const Shape& shape) {
    if (shape.is(Shape::Kind::Scalar)) {
      add(R"({"type":)", describe(shape.scalar));
    } else {
      add(R"({"type":)", kShapeKinds.at(static_cast<std::size_t>(shape.kind)));
    }
    if (shape.is(Shape::Kind::Reference)) add(R"(,"to":)", type_ids_[shape.target]);
    if (shape.nullable) out_ += R"(,"nullable":true)";
    if (shape.defines_target) out_ += R"(,"defines":true)";
    add_list(R"(,"of":[)", shape.members);
    add_facts(shape.facts);
    out_ += '}';
  }

  void write(const Term& term) {
    add(R"({"name":)", term.name);
    add_facts(term.facts);
    out_ += '}';
  }

  void write(const Choice& choice) {
    add(R"({"name":)", choice.name);
    if (choice.required) out_ += R"(,"required":true)";
    add_facts(choice.facts);
    out_ += '}';
  }

  void write(const Fact& fact) {
    if (fact.feature == Feature::Mixin) {
      append_json_string(out_, fact.key);
      (out_ += ':') += compact_json(fact.value);
      return;
    }
    add(R"({"feature":)", describe(fact.feature).name);
    if (!fact.key.empty()) add(R"(,"key":)", fact.key);
    if (!fact.value.is_null()) (out_ += R"(,"value":)") += compact_json(fact.value);
    add_list(R"(,"shapes":[)", fact.shapes);
    out_ += '}';
  }

  // The mixins are an object, and the others a list. That of the first fact comes first.
  void add_facts(const Facts& facts) {
    if (facts.empty()) return;
    const bool starts_with_mixin = facts.front().feature == Feature::Mixin;
    for (const bool are_mixins : {starts_with_mixin, !starts_with_mixin}) {
      std::string_view lead = are_mixins ? R"(,"mixins":{)" : R"(,"facts":[)";
      for (const Fact& fact : facts) {
        if ((fact.feature == Feature::Mixin) != are_mixins) continue;
        out_ += std::exchange(lead, ",");
        write(fact);
      }
      if (lead.size() == 1) out_ += are_mixins ? '}' : ']';
    }
  }

  std::string& out_;
  const std::vector<std::string>& type_ids_;
};

Value tree_of(const auto& node, const std::vector<std::string>& type_ids) {
  std::string text;
  open_definition(text, node, type_ids);
  return parse_stored_json(text += '}');
}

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

void open_definition(std::string& out, const Type& type, const std::vector<std::string>& type_ids) {
  Writer(out, type_ids).open(type);
}

void open_definition(std::string& out, const Element& element, const std::vector<std::string>& type_ids) {
  Writer(out, type_ids).open(element);
}

Value definition_of(const Type& type, const std::vector<std::string>& type_ids) { return tree_of(type, type_ids); }

Value definition_of(const Element& element, const std::vector<std::string>& type_ids) {
  return tree_of(element, type_ids);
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
