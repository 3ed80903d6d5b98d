// Which shape a schema object has: its types, properties, items, enum or alternatives.
#include <algorithm>
#include <unordered_set>

#include "core/model/naming.hpp"
#include "formats/jsonschema/reader.hpp"

namespace coremodels::jsonschema {
namespace {

using Names = std::vector<std::string>;

bool contains(const Names& names, std::string_view name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

bool has_any(const Keywords& keywords, std::initializer_list<std::string_view> names) {
  return std::ranges::any_of(names, [&](std::string_view name) { return keywords.peek(name) != nullptr; });
}

bool describes_object(const Keywords& keywords) {
  return has_any(keywords, {"properties", "patternProperties", "additionalProperties"});
}

bool describes_array(const Keywords& keywords) { return has_any(keywords, {"items", "prefixItems"}); }

Names declared_types(Keywords& keywords) {
  const Member* type = keywords.take_verbatim("type");
  if (type == nullptr) return {};
  Names types;
  for (std::string& name : type->value.is_array() ? type->value.texts() : Names{type->value.text()}) {
    if (!contains(types, name)) types.push_back(std::move(name));
  }
  return types;
}

// None if a value is an object or an array.
Names types_of(const std::vector<Value>& values) {
  Names types;
  for (const Value& value : values) {
    if (value.is_object() || value.is_array()) return {};
    std::string type = value.is_null() ? "null" : value.is_string() ? "string" : "boolean";
    if (value.is_number()) type = Number(value.text()).is_integer() ? "integer" : "number";
    if (!contains(types, type)) types.push_back(std::move(type));
  }
  if (contains(types, "number")) std::erase(types, "integer");
  return types;
}

bool is_text_or_null(const Names& types) {
  return contains(types, "string") && types.size() == (contains(types, "null") ? 2 : 1);
}

void add_required_names(const Member& required, Value names, Facts& facts) {
  if (!names.items().empty()) facts.emplace_back(Feature::RequiredNames, std::move(names), required.where);
}

// Schemas that share their members, as after `Value::share`, are one schema. If it is a bare scalar it is read once.
class BareScalars {
 public:
  const Shape* find(const Value& schema) const {
    const auto found = std::ranges::find(read_, &schema.members(), &Read::first);
    return found != read_.end() ? &found->second : nullptr;
  }

  void note(const Value& schema, const Shape& shape) {
    constexpr std::size_t kMost = 16;
    if (shape.is(Shape::Kind::Scalar) && shape.facts.empty() && read_.size() < kMost)
      read_.emplace_back(&schema.members(), shape);
  }

 private:
  using Read = std::pair<const std::vector<Member>*, Shape>;
  std::vector<Read> read_;
};

}  // namespace

Shape Reader::read_skeleton(Site site) {
  Keywords& keywords = site.keywords;
  Names types = declared_types(keywords);
  const Member* listed = keywords.take(keywords.peek("enum") != nullptr ? "enum" : "const");
  std::vector<Value> values;
  if (listed != nullptr) values = listed->key == "enum" ? listed->value.items() : std::vector{listed->value};
  const Names value_types = types_of(values);
  if (types.empty()) types = value_types;
  const bool lists_null = std::ranges::any_of(values, &Value::is_null);
  const bool nullable = contains(types, "null") && (listed == nullptr || lists_null || dialect_.lenient);
  if (nullable) site.slot.reset();  // null is no part of a record or a taxonomy, so the name goes to an alias

  Shape shape;
  if (is_text_or_null(value_types) && is_text_or_null(types)) {
    shape = read_taxonomy(values, site);
    if (schema_.types[shape.target].terms.size() != values.size()) keywords.remember(*listed);
  } else {
    shape = types.empty() ? read_untyped(site) : read_typed(types, site);
    if (listed != nullptr) shape.facts.emplace_back(Feature::AllowedValues, Value::array(values), listed->where);
  }
  if (!types.empty()) shape.nullable = nullable;
  if (types.empty() && dialect_.embedded && listed != nullptr) shape.nullable &= lists_null;

  site.slot.reset();
  const auto ignore = [&](Shape described) {
    shape.facts.emplace_back(Feature::Ignored, std::vector{std::move(described)}, shape.where).explanation =
        "The schema describes properties or items, but its type has none.";
  };
  if (describes_object(keywords)) ignore(read_object(site));
  if (describes_array(keywords)) ignore(read_array(site));
  if (const Member* required = keywords.take_verbatim("required")) {
    add_required_names(*required, required->value, shape.facts);
  }
  if (const Member* unused = keywords.take("additionalItems")) {
    shape.facts.emplace_back(Feature::Ignored, std::vector{read(unused->value, site.place)}, unused->where,
                             unused->key);
  }
  return shape;
}

Shape Reader::read_typed(const Names& types, Site site) {
  if (types.size() > 1) site.slot.reset();
  std::vector<Shape> branches;
  for (const std::string& type : types) {
    if (type == "object") {
      branches.push_back(read_object(site));
    } else if (type == "array") {
      branches.push_back(read_array(site));
    } else if (type != "null") {
      branches.push_back(read_scalar(type, site.keywords));
    }
  }
  if (branches.empty()) return Shape::null(site.keywords.where());
  if (branches.size() == 1) return std::move(branches.front());
  Shape shape = Shape::any_of(std::move(branches), site.keywords.where());
  shape.facts.emplace_back(Feature::Spelling, Value(), shape.where, "type");  // the branches share one schema object
  return shape;
}

Shape Reader::read_untyped(Site site) {
  Keywords& keywords = site.keywords;
  Names implied;
  if (describes_object(keywords)) implied.emplace_back("object");
  if (describes_array(keywords)) implied.emplace_back("array");
  if (!implied.empty()) {
    Shape shape = read_typed(implied, site);
    Facts& facts = shape.is(Shape::Kind::Reference) ? schema_.types[shape.target].facts : shape.facts;
    // Before 2020-12 became their dialect, descriptions meant the type by its keywords.
    if (!dialect_.lenient || dialect_.embedded == Draft::V2020)
      facts.emplace_back(Feature::Untyped, Value(), shape.where);
    return shape;
  }
  for (const char* keyword : {"$ref", "$dynamicRef", "$recursiveRef"}) {
    if (const Member* reference = keywords.take(keyword)) return read_reference(*reference, keywords);
  }
  const Member* alternatives = keywords.take(keywords.peek("oneOf") != nullptr ? "oneOf" : "anyOf");
  if (alternatives == nullptr) return Shape::any(keywords.where());
  Shape shape = Shape::any_of(read_all(alternatives->value, site.place), keywords.where());
  if (alternatives->key == "oneOf") shape.facts.emplace_back(Feature::Exclusive, Value(), alternatives->where);
  return shape;
}

Shape Reader::read_scalar(const std::string& type, Keywords& keywords) const {
  Shape shape = Shape::of(scalar_for(type, "").value(), keywords.where());
  // Lengths and patterns are about the base64 text, so with them the value stays text.
  const bool may_be_bytes = type == "string" && !has_any(keywords, {"minLength", "maxLength", "pattern"});
  const Value* format = keywords.peek("format");
  const std::optional<Scalar> named = format != nullptr ? scalar_for(type, format->text()) : std::nullopt;
  const Value* encoding = keywords.peek("contentEncoding");
  if (named && (named->kind != Primitive::Bytes || may_be_bytes)) {
    shape.scalar = *named;
    keywords.take_verbatim("format");
  }
  if (may_be_bytes && encoding != nullptr && encoding->is_text("base64")) {
    shape.scalar = {Primitive::Bytes};
    keywords.take_verbatim("contentEncoding");
  }
  if (dialect_.refine != nullptr) dialect_.refine(shape, keywords.schema());
  return shape;
}

Shape Reader::start_type(Type::Kind kind, Site site) {
  Shape shape = Shape::reference(site.slot ? *site.slot : schema_.add({}), site.keywords.where());
  shape.defines_target = true;
  Type& type = schema_.types[shape.target];
  type.kind = kind;
  if (site.slot) return shape;
  type.where = shape.where;
  type.anonymous = true;
  type.path = site.place.path;
  type.name = kind == Type::Kind::Record ? name_from_title(site.keywords.schema()) : "";
  if (type.name.empty()) {
    type.name = site.place.name;
  } else if (const Value& title = site.keywords.schema()["title"]; title.is_text(type.name)) {
    if (const Member* label = site.keywords.take("title")) type.facts.emplace_back(Feature::Label, title, label->where);
  }
  return shape;
}

Shape Reader::read_taxonomy(const std::vector<Value>& values, Site site) {
  if (has_any(site.keywords, {"$ref", "allOf", "anyOf", "oneOf"})) site.slot.reset();
  Shape shape = start_type(Type::Kind::Taxonomy, site);
  std::unordered_set<std::string_view> seen;
  for (const Value& value : values) {
    if (!value.is_string() || !seen.insert(value.text()).second) continue;
    Term& term = schema_.types[shape.target].terms.emplace_back();
    term.name = value.text();
    term.where = value.where;
  }
  return shape;
}

Shape Reader::read_object(Site site) {
  Keywords& keywords = site.keywords;
  const Member* properties = keywords.take("properties");
  const Member* patterns = keywords.take("patternProperties");
  for (const Member* group : {properties, patterns}) {
    if (group != nullptr && group->value.members().empty()) keywords.remember(*group);
  }
  const Place values{nested_type_name(site.place.name, "value"), site.place.path + ".*"};
  Facts by_pattern;
  if (patterns != nullptr) {
    for (const Member& entry : patterns->value.members()) {
      by_pattern.emplace_back(Feature::PatternContent, std::vector{read(entry.value, values)}, entry.where, entry.key);
    }
  }
  const Member* additional = keywords.take("additionalProperties");
  Shape undeclared = additional != nullptr ? read(additional->value, values) : Shape::any(keywords.where());
  const bool is_closed = additional != nullptr && additional->value.is_boolean() && !additional->value.is_true();

  const Value none;
  const Value& declared = properties != nullptr ? properties->value : none;
  if (declared.members().empty() && !(is_closed && by_pattern.empty())) {
    Shape map = Shape::map(std::move(undeclared), keywords.where());
    map.facts = std::move(by_pattern);
    return map;
  }
  Shape shape = read_record(declared, site);
  if (!is_closed) by_pattern.emplace_back(Feature::OpenContent, std::vector{undeclared}, undeclared.where);
  append(schema_.types[shape.target].facts, std::move(by_pattern));
  return shape;
}

Shape Reader::read_record(const Value& properties, Site site) {
  Shape shape = start_type(Type::Kind::Record, site);
  Type& record = schema_.types[shape.target];
  const Member* required = site.keywords.take_verbatim("required");
  const Names listed = required != nullptr ? required->value.texts() : Names{};
  std::unordered_set<std::string> unmet(listed.begin(), listed.end());
  record.elements.reserve(properties.members().size());
  BareScalars bare;
  for (const Member& property : properties.members()) {
    Element element;
    element.name = property.key;
    element.where = property.where;
    element.required = unmet.erase(property.key) > 0;
    if (const Shape* known = bare.find(property.value);
        known != nullptr && references_.as_target(property.value) == nullptr) {
      element.shape = *known;
      element.shape.where = property.value.where;
    } else {
      element.shape =
          read(property.value, {nested_type_name(record.name, property.key), record.path + "." + property.key});
      bare.note(property.value, element.shape);
    }
    element.facts = take_if(element.shape.facts, [](const Fact& fact) { return fact.role() == Role::Annotation; });
    record.elements.push_back(std::move(element));
  }
  Value undeclared_names = Value::array();
  for (const std::string& name : listed) {
    if (unmet.erase(name) > 0) undeclared_names.push(name);
  }
  if (required != nullptr) add_required_names(*required, std::move(undeclared_names), record.facts);
  return shape;
}

Shape Reader::read_array(Site site) {
  Keywords& keywords = site.keywords;
  const Place inside{nested_type_name(site.place.name, "item"), site.place.path};
  const Member* leading = keywords.take("prefixItems");
  const Member* rest = keywords.take("items");
  if (rest != nullptr && rest->value.is_array()) {
    if (dialect_.lenient && !dialect_.embedded && !rest->value.items().empty()) {
      return Shape::list(Shape::any_of(read_all(rest->value, inside), rest->where), keywords.where());
    }
    leading = rest;
    rest = keywords.take("additionalItems");
  }
  Shape list =
      Shape::list(rest != nullptr ? read(rest->value, inside) : Shape::any(keywords.where()), keywords.where());
  if (leading != nullptr && !leading->value.items().empty()) {
    list.facts.emplace_back(Feature::Tuple, read_all(leading->value, inside), leading->where, leading->key);
  }
  return list;
}

}  // namespace coremodels::jsonschema
