#include "formats/jsonschema/embedded.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace coremodels::jsonschema {
namespace {

bool is_annotation(const Fact& fact) { return fact.role() == Role::Annotation; }

bool declares_properties(const Value& node) {
  if (node.find("$ref") != nullptr) return false;
  const auto any_does = [&](const char* keyword) {
    return std::ranges::any_of(node[keyword].items(), declares_properties);
  };
  return !node["properties"].members().empty() || any_does("allOf") || any_does("anyOf") || any_does("oneOf") ||
         (node["items"].is_object() && declares_properties(node["items"])) ||
         (node["additionalProperties"].is_object() && declares_properties(node["additionalProperties"]));
}

// Generators wrap a reference so, to say something beside it.
bool only_wraps(const Keywords& keywords) {
  const Value* parts = keywords.peek("allOf");
  return parts != nullptr && parts->items().size() == 1 &&
         std::ranges::none_of(keywords.schema().members(), [](const Member& member) {
           return member.key != "allOf" && validates(find_keyword(member.key));
         });
}

Shape or_null(Shape shape) {
  const bool is_composed = std::ranges::any_of(shape.facts, [](const Fact& fact) {
    return fact.is_constraint() && fact.feature >= Feature::AllOf && fact.feature <= Feature::OneOf;
  });
  if (is_composed) {
    Facts annotations = take_if(shape.facts, is_annotation);
    // The discriminator is of the alternatives.
    append(shape.facts, take_if(annotations, Discriminator::is));
    const Span where = shape.where;
    shape = Shape::any_of({std::move(shape)}, where);
    shape.facts = std::move(annotations);
  }
  shape.nullable = true;
  return shape;
}

}  // namespace

Shape Reader::read_embedded_keywords(Site site) {
  Keywords& keywords = site.keywords;
  bool is_nullable = false;
  for (const char* keyword : {"nullable", "x-nullable"}) {
    if (keywords.peek(keyword) != nullptr && keywords.peek(keyword)->is_boolean())
      is_nullable |= keywords.take(keyword)->value.is_true();
  }
  Facts own;
  if (const Member* example = keywords.peek("examples") == nullptr ? keywords.take("example") : nullptr)
    own.emplace_back(Feature::Examples, Value::array({example->value}), example->where);
  if (const Member* discriminator = keywords.take("discriminator")) own.push_back(read_discriminator(*discriminator));
  Shape shape;
  if (!site.slot && only_wraps(keywords)) {
    shape = read(keywords.take("allOf")->value.items().front(), site.place);
    for (const Member* member : keywords.take_rest()) read_fact(*member, site, shape.facts);
  } else {
    if (is_nullable) site.slot.reset();
    shape = read_keywords(site);
  }
  append(shape.facts, std::move(own));
  return is_nullable ? or_null(std::move(shape)) : shape;
}

Fact Reader::read_discriminator(const Member& member) {
  const Value& given = member.value;
  Fact fact(Feature::NativeNote, Value::object({{"propertyName", given.is_string() ? given : given["propertyName"]}}),
            member.where, member.key);
  for (const Member& entry : given["mapping"].members()) {
    const auto named = components_.find(entry.value.text());
    const Value* target =
        named == components_.end() && entry.value.is_string() ? references_.locate(entry.value, true) : nullptr;
    if (named == components_.end() && target == nullptr) continue;
    fact.value.slot("mapping").push(entry.key);
    fact.shapes.push_back(Shape::reference(target != nullptr ? type_of_target(*target) : named->second, entry.where));
  }
  return fact;
}

Discriminator::Discriminator(const Fact& fact) : property(fact.value["propertyName"].text()) {
  const std::vector<Value>& values = fact.value["mapping"].items();
  for (std::size_t at = 0; at < std::min(values.size(), fact.shapes.size()); ++at) {
    if (fact.shapes[at].is(Shape::Kind::Reference)) mapping.emplace_back(values[at].text(), fact.shapes[at].target);
  }
}

EmbeddedSchemas::EmbeddedSchemas(Schema& schema, const Value& root, DecodeContext& context, Draft draft)
    : schema_(schema), reader_(schema, root, &context, {.lenient = true, .embedded = draft}) {
  schema.tells_absent_from_null = true;
}

void EmbeddedSchemas::add_named(const std::vector<const Member*>& schemas) {
  References& references = reader_.references_;
  references.add_schemas(collect(schemas, [](const Member* entry) { return &entry->value; }));
  for (const Member* entry : schemas) {
    // One that only says which file holds it is that file's schema, and no alias of it.
    const Value* target = entry->value.members().size() == 1 ? references.follow(entry->value["$ref"]) : nullptr;
    const bool stands_in = target != nullptr && !references.is_in_place(*target) && !reader_.declared_.contains(target);
    const Value& body = stands_in ? *target : entry->value;
    const TypeId id = reader_.declare(body, references.document_of(body), {entry->key, entry->key}, false);
    if (!stands_in) schema_.types[id].where = entry->where;
    reader_.declared_[&entry->value] = reader_.components_[entry->key] = id;
    names_.reserve(entry->key);
  }
}

Shape EmbeddedSchemas::read(const Value& node, const std::string& name) {
  if (node.is_null()) return Shape::any(node.where);
  if (const auto named = reader_.declared_.find(&node); named != reader_.declared_.end())
    return Shape::reference(named->second, node.where);
  const auto [entry, is_new] = read_.try_emplace(&node);
  if (!is_new) return entry->second;
  reader_.references_.add_schemas({&node});
  reader_.current_ = &reader_.references_.document_of(node);
  return entry->second = reader_.read(node, {name, name});
}

Shape EmbeddedSchemas::read_body(const Value& node, const std::string& name) {
  const auto known = reader_.declared_.find(&node);
  const bool is_named = known != reader_.declared_.end() && !schema_.types[known->second].anonymous;
  if (!is_named && declares_properties(node)) {
    reader_.references_.add_schemas({&node});
    const std::string own = names_.claim(name);
    reader_.declare(node, reader_.references_.document_of(node), {own, own}, false);
  }
  return read(node, name);
}

const Value& EmbeddedSchemas::keep(Value made) { return made_.emplace_back(std::move(made)); }

const Value* EmbeddedSchemas::follow(const Value& node, const Value*& last_reference) {
  constexpr int kLongestChain = 32;
  const Value* object = &node;
  for (int step = 0; object != nullptr && (*object)["$ref"].is_string(); ++step) {
    last_reference = object->find("$ref");
    const auto [entry, is_new] = followed_.try_emplace(last_reference);
    if (is_new) entry->second = reader_.references_.locate(*last_reference);
    object = step < kLongestChain ? entry->second : nullptr;
  }
  return object;
}

const Value* EmbeddedSchemas::peek(const Value& node) {
  const Value* reference = nullptr;
  return follow(node, reference);
}

const Value* EmbeddedSchemas::resolve(const Value& node) {
  const Value* reference = nullptr;
  const Value* object = follow(node, reference);
  if (object == nullptr) {
    schema_.facts.emplace_back(Feature::Unresolved, *reference, reference->where, "$ref").explanation =
        fmt::format("'{}' was not found. Nothing is downloaded: if it is in another file, give its folder with -I.",
                    reference->text());
  }
  return object;
}

void EmbeddedSchemas::finish() {
  for (auto& waiting = reader_.undefined_; !waiting.empty(); waiting.pop_front()) reader_.define(waiting.front());
  for (const Source* file : reader_.references_.parts())
    schema_.facts.emplace_back(Feature::Spelling, Value(), Span{file, 0}, kPart);
  schema_.facts.emplace_back(Feature::Spelling, Value(), Span{}, kEmbedded);
}

}  // namespace coremodels::jsonschema
