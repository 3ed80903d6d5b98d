// The part of JSON Schema that BioThings' editor writes.
#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_set>

#include "core/text/json.hpp"
#include "core/text/limits.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"
#include "formats/common/rdf/fields.hpp"
#include "formats/common/rdf/spellings.hpp"
#include "formats/common/rdf/values.hpp"
#include "formats/jsonld/dialects.hpp"

namespace coremodels::jsonld {
namespace {

namespace spelled = rdf::spelled;

struct Keyword {
  std::string_view name;
  Feature feature;
};

constexpr auto kValueKeywords = std::to_array<Keyword>({
    {"minimum", Feature::Minimum},
    {"maximum", Feature::Maximum},
    {"minLength", Feature::MinLength},
    {"maxLength", Feature::MaxLength},
    {"pattern", Feature::Pattern},
    {"format", Feature::Format},
});

std::optional<Scalar> scalar_for(const Value& schema) {
  const std::string& type = schema["type"].text();
  if (type == "boolean") return Scalar{Primitive::Boolean};
  if (type == "integer") return Scalar{Primitive::Integer};
  if (type == "number") return Scalar{Primitive::Float};
  if (type != "string") return std::nullopt;
  if (schema["format"].is_text("date-time")) return Scalar::temporal(Primitive::Timestamp, true);
  return Scalar{schema["format"].is_text("date") ? Primitive::Date : Primitive::String};
}

class Validation {
 public:
  Validation(Schema& schema, TypeId id, Value root) : schema_(schema), id_(id), root_(std::move(root)) {
    for (const Member& definition : root_["definitions"].members()) {
      definitions_.emplace("#/definitions/" + definition.key, &definition);
    }
  }

  // `inherited` has the fields that the class only constrains. Returns the keywords that were not applied.
  std::set<std::string> apply(const std::unordered_map<std::string, Element>& inherited) {
    read_properties(root_, schema_.types[id_], inherited);
    note_unread(root_, {"$schema", "type", "properties", "required", "definitions"});
    return std::move(unread_);
  }

 private:
  // In JSON-LD one value and an array of one are the same, so "this, or an array of this" is a list.
  struct Values {
    std::vector<Shape> branches;
    std::unordered_set<std::string> seen;
    bool is_list = false;
  };

  void note_unread(const Value& schema, std::initializer_list<std::string_view> read) {
    for (const Member& member : schema.members()) {
      if (!is_one_of(member.key, read)) unread_.insert(member.key);
    }
  }

  void read_properties(const Value& schema, Type& record, const std::unordered_map<std::string, Element>& inherited) {
    std::unordered_map<std::string, std::size_t> places;
    for (const Element& element : record.elements) places.emplace(element.name, places.size());
    const auto element_named = [&](const std::string& name, Span where) -> Element& {
      const auto [place, is_new] = places.try_emplace(name, record.elements.size());
      if (!is_new) return record.elements[place->second];
      const auto found = inherited.find(name);
      Element& element = record.elements.emplace_back(found != inherited.end() ? found->second : Element());
      element.name = name;
      element.where = where;
      element.facts.push_back(spelled::as(spelled::kImplied, {}, where));
      return element;
    };
    for (const Member& property : schema["properties"].members()) {
      constrain(element_named(property.key, property.where), property.value, record);
    }
    for (const Value& name : schema["required"].items()) {
      if (!name.is_string()) continue;
      Element& element = element_named(name.text(), name.where);
      if (std::exchange(element.required, true) || !element.shape.is(Shape::Kind::List)) continue;
      element.shape.facts.emplace_back(Feature::MinItems, 1, name.where);
    }
  }

  void constrain(Element& element, Value schema, const Type& record) {
    if (const Value text = schema["description"]; text.is_string()) {
      const Fact* own = find(element.facts, Feature::Description);
      const bool is_new = own == nullptr && spelled::in(element.facts, spelled::kImplied) != nullptr;
      if (is_new) element.facts.emplace_back(Feature::Description, text, text.where);
      if (is_new || (own != nullptr && own->value.is_text(text.text()))) schema.erase("description");
    }
    Values values;
    read_values(schema, nested_type_name(record.name, element.name), values);
    if (values.branches.empty()) return;
    Shape shape = values.branches.size() == 1 ? values.branches.front() : Shape::any_of(values.branches, schema.where);
    rdf::narrow_element(element, shape);
    const rdf::Count count{rdf::count_of(element).least, values.is_list ? std::nullopt : std::optional(1)};
    rdf::set_values(element, std::move(shape), count, schema.where);
  }

  void read_values(const Value& schema, const std::string& name, Values& values) {
    const DepthGuard guard(depth_, schema.where);
    for (const std::string_view keyword : {"anyOf", "oneOf"}) {
      if (!schema[keyword].is_array()) continue;
      for (const Value& branch : schema[keyword].items()) read_values(branch, name, values);
      note_unread(schema, {keyword});
      return;
    }
    if (schema["type"].is_text("array")) {
      values.is_list = true;
      read_values(schema["items"], name, values);
      note_unread(schema, {"type", "items"});
    } else if (values.seen.insert(canonical_json(schema)).second) {
      values.branches.push_back(read_single(schema, name));
    }
  }

  Shape read_single(const Value& schema, const std::string& name) {
    if (const auto definition = definitions_.find(schema["$ref"].text()); definition != definitions_.end()) {
      note_unread(schema, {"$ref"});
      return read_definition(*definition->second, schema.where);
    }
    const std::vector<Value>& allowed = schema["enum"].items();
    if (!allowed.empty() && std::ranges::all_of(allowed, &Value::is_string)) {
      note_unread(schema, {"type", "enum"});
      return Shape::reference(add_taxonomy(schema["enum"], name), schema.where);
    }
    if (schema["properties"].is_object()) {
      const TypeId id = add_type(name, schema.where);
      read_record(schema, id);
      return Shape::reference(id, schema.where);
    }
    const std::optional<Scalar> scalar = scalar_for(schema);
    Shape shape = scalar ? Shape::of(*scalar, schema.where) : Shape::any(schema.where);
    for (const Member& member : schema.members()) {
      const bool is_in_scalar =
          scalar && (member.key == "type" || (member.key == "format" && scalar->kind >= Primitive::Date));
      if (!is_in_scalar && !add_constraint(member, shape)) unread_.insert(member.key);
    }
    return shape;
  }

  static bool add_constraint(const Member& member, Shape& shape) {
    for (const auto& [name, feature] : kValueKeywords) {
      const bool takes_text = feature == Feature::Pattern || feature == Feature::Format;
      if (name != member.key || !(takes_text ? member.value.is_string() : member.value.is_number())) continue;
      shape.facts.emplace_back(feature, member.value, member.where);
      return true;
    }
    return false;
  }

  // A definition is a type of its own, so that it is read once and may refer to itself.
  Shape read_definition(const Member& definition, Span used_at) {
    const auto [entry, is_new] = defined_.try_emplace(&definition, schema_.types.size());
    const TypeId id = entry->second;
    if (!is_new) return Shape::reference(id, used_at);
    const std::string name = nested_type_name(schema_.types[id_].name, definition.key);
    add_type(name, definition.where);
    if (definition.value["properties"].is_object()) {
      read_record(definition.value, id);
    } else {
      const DepthGuard guard(depth_, used_at);
      Type& alias = schema_.types[id];
      alias.kind = Type::Kind::Alias;
      take(alias.facts, Feature::OpenContent);
      alias.aliased = read_single(definition.value, name);
    }
    return Shape::reference(id, used_at);
  }

  void read_record(const Value& schema, TypeId id) {
    read_properties(schema, schema_.types[id], {});
    note_unread(schema, {"type", "properties", "required"});
  }

  TypeId add_type(const std::string& name, Span where) {
    Type type = Type::open_record(name, where);
    type.anonymous = true;
    type.facts.push_back(spelled::as(spelled::kImplied, {}, where));
    return schema_.add(std::move(type));
  }

  TypeId add_taxonomy(const Value& values, const std::string& name) {
    const TypeId id = add_type(name, values.where);
    Type& taxonomy = schema_.types[id];
    taxonomy.kind = Type::Kind::Taxonomy;
    take(taxonomy.facts, Feature::OpenContent);
    std::unordered_set<std::string_view> seen;
    for (const Value& value : values.items()) {
      if (seen.insert(value.text()).second) taxonomy.terms.push_back({{.where = value.where}, value.text(), {}});
    }
    return id;
  }

  Schema& schema_;
  TypeId id_;
  Value root_;
  std::unordered_map<std::string, const Member*> definitions_;
  std::unordered_map<const Member*, TypeId> defined_;
  std::set<std::string> unread_;
  int depth_ = 0;
};

const Value& json_in(const Fact& fact) { return fact.value[fact.key].items().front()["@json"]; }

Fact* validation_of(Type& type) {
  auto* found = find_where(type.facts, [](const Fact& fact) {
    return fact.feature == Feature::NativeConstraint && fact.key == "$validation" && json_in(fact).is_object();
  });
  return type.is(Type::Kind::Record) && found != nullptr ? found : nullptr;
}

std::unordered_map<std::string, Element> inherited_by(TypeId id, const Value& validation,
                                                      const rdf::FieldIndex& fields) {
  std::vector<std::string> names = validation["required"].texts();
  for (const Member& property : validation["properties"].members()) names.push_back(property.key);
  std::unordered_map<std::string, Element> inherited;
  for (const std::string& name : names) {
    const Element* found = fields.find_inherited(id, name);
    if (found == nullptr) continue;
    Element& copy = inherited[name] = *found;
    std::erase_if(copy.facts,
                  [](const Fact& f) { return f.feature != Feature::Mapping && f.feature != Feature::Description; });
  }
  return inherited;
}

}  // namespace

void read_validations(Schema& schema) {
  // All are looked up before the first record changes.
  std::vector<std::pair<TypeId, std::unordered_map<std::string, Element>>> classes;
  const rdf::FieldIndex fields(schema);
  for (TypeId id = 0; id < schema.types.size(); ++id) {
    if (const Fact* fact = validation_of(schema.types[id]))
      classes.emplace_back(id, inherited_by(id, json_in(*fact), fields));
  }
  for (const auto& [id, inherited] : classes) {
    Fact& fact = *validation_of(schema.types[id]);
    const std::set<std::string> unread = Validation(schema, id, json_in(fact)).apply(inherited);
    if (unread.empty()) {
      fact = spelled::as(spelled::kStatement, fact.value, fact.where);
    } else {
      fact.explanation = fmt::format("These keywords of the class's $validation are not applied: {}.",
                                     abbreviate(join({unread.begin(), unread.end()}, ", "), 300));
    }
  }
}

}  // namespace coremodels::jsonld
