#include "formats/jsonschema/reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/model/naming.hpp"
#include "core/text/error.hpp"
#include "core/text/limits.hpp"
#include "core/text/strings.hpp"

namespace coremodels::jsonschema {
namespace {

// Such a keyword says what is so without it.
bool is_neutral(const Member& member, const Keyword& keyword) {
  if (keyword.holds == Holds::Flag || keyword.holds == Holds::Bound) {
    return member.value.is_boolean() && !member.value.is_true();
  }
  if (keyword.holds >= Holds::SchemasByName || keyword.holds == Holds::NamesByName)
    return member.value.members().empty();
  return is_one_of(member.key, {"minLength", "minItems", "minProperties"}) && member.value.integer() == 0;
}

// Draft 4 makes a bound exclusive with a flag beside it.
void read_flagged_bounds(Keywords& keywords, Facts& facts) {
  for (const auto& [flag, bound] : {std::pair("exclusiveMinimum", "minimum"), {"exclusiveMaximum", "maximum"}}) {
    if (keywords.peek(flag) == nullptr || !keywords.peek(flag)->is_true()) continue;
    keywords.take(flag);
    if (const Member* limit = keywords.take(bound)) {
      facts.emplace_back(find_keyword(flag)->feature.value(), limit->value, limit->where);
    }
  }
}

void read_mappings(const Member& member, Facts& facts) {
  const std::vector<Member>& entries = member.value.members();
  if (member.value.is_string()) {
    facts.emplace_back(Feature::Mapping, member.value, member.where);
  } else if (!entries.empty() &&
             std::ranges::all_of(entries, [](const Member& entry) { return entry.value.is_string(); })) {
    for (const Member& entry : entries) facts.emplace_back(Feature::Mapping, entry.value, entry.where, entry.key);
  } else {
    facts.emplace_back(Feature::NativeNote, member.value, member.where, member.key);
  }
}

}  // namespace

std::string name_from_title(const Value& schema) {
  constexpr std::size_t kLongest = 40;
  const std::string& title = schema["title"].text();
  return schema["title"].is_string() && title.size() <= kLongest ? pascal_case(title) : "";
}

TypeId Reader::read_document(Place root) {
  const TypeId id = declare(*document().root, document(), std::move(root), false);
  // Declared ahead of their first use, so that they keep their names and their order.
  for (const Member& group : document().root->members()) {
    if (!is_definitions_keyword(group.key)) continue;
    for (const Member& entry : group.value.members()) {
      const TypeId definition = declare(entry.value, document(), {entry.key, entry.key}, false);
      schema_.types[definition].where = entry.where;
    }
  }
  for (; !undefined_.empty(); undefined_.pop_front()) define(undefined_.front());
  return id;
}

TypeId Reader::declare(const Value& body, const Document& document, Place place, bool anonymous) {
  const auto [entry, is_new] = declared_.try_emplace(&body, schema_.types.size());
  if (is_new) undefined_.push_back({&body, &document, schema_.add({})});
  Type& type = schema_.types[entry->second];
  // A reference may come first; the place where the schema stands knows its name better.
  if (is_new || type.anonymous) {
    if (is_new) type.kind = Type::Kind::Alias;
    type.where = body.where;
    type.name = std::move(place.name);
    type.path = std::move(place.path);
    type.anonymous = anonymous;
    type.imported = &document != &this->document() && !dialect_.embedded;  // a description's files are all its own
  }
  return entry->second;
}

TypeId Reader::type_of_target(const Value& target) {
  if (const auto known = declared_.find(&target); known != declared_.end()) return known->second;
  const References::Target& found = *references_.as_target(target);
  const bool is_foreign = found.document != &document();
  const std::string file = is_foreign ? stem_of(target.where.source->name()) : "";
  std::string name = found.name.empty() && !dialect_.embedded ? name_from_title(target) : found.name;
  if (name.empty()) name = is_foreign ? file : "Root";
  const TypeId id = declare(target, *found.document, {name, name}, references_.is_in_place(target));
  if (!dialect_.embedded || file != name) schema_.types[id].scope = file;
  return id;
}

void Reader::define(const Definition& definition) {
  current_ = definition.document;
  Type& type = schema_.types[definition.type];
  Shape shape = read_body(*definition.body, {type.name, type.path}, definition.type);
  if (type.is(Type::Kind::Alias)) {
    append(type.facts, take_if(shape.facts, [](const Fact& fact) { return fact.role() == Role::Annotation; }));
    type.aliased = std::move(shape);
  } else {
    append(type.facts, std::move(shape.facts));
  }
}

Shape Reader::read(const Value& node, const Place& place) {
  if (references_.as_target(node) == nullptr) return read_body(node, place, std::nullopt);
  Shape shape = Shape::reference(declare(node, *current_, place, true), node.where);
  shape.defines_target = true;
  return shape;
}

std::vector<Shape> Reader::read_all(const Value& list, const Place& place) {
  return collect<Shape>(list.items(), [&](const Value& item) { return read(item, place); });
}

Shape Reader::read_body(const Value& node, const Place& place, std::optional<TypeId> slot) {
  const DepthGuard guard(depth_, node.where);
  if (!node.is_object()) {
    Shape shape = node.is_boolean() && !node.is_true() ? Shape::never(node.where) : Shape::any(node.where);
    shape.facts.emplace_back(node.is_boolean() ? Feature::Spelling : Feature::NativeConstraint, node, node.where);
    return shape;
  }
  Facts facts;
  Keywords keywords(node, current_->draft(), dialect_.lenient, facts);
  keywords.take_verbatim("$schema");
  read_definitions(keywords, place, &node == document().root ? schema_.facts : facts);
  if (current_->draft() <= Draft::V7 && keywords.peek("$ref") != nullptr && (!dialect_.lenient || dialect_.embedded)) {
    Keywords ignored = keywords.split_off_assertions();
    if (!Keywords(ignored).take_rest().empty()) {
      Shape siblings = read_keywords({ignored, place});
      facts.emplace_back(Feature::Ignored, std::vector{std::move(siblings)}, node.where, "$ref").explanation =
          "Before draft 2019-09 the keywords beside $ref have no effect, so they are not applied.";
    }
  }
  if (dialect_.embedded && node["type"].is_text("file")) {  // OpenAPI 2's word for it
    std::erase_if(facts, [](const Fact& fact) { return fact.key == "type"; });
    keywords.take("format");
    Shape file = Shape::text({Feature::Format, "binary", node.where});
    for (const Member* member : keywords.take_rest()) read_fact(*member, {keywords, place}, file.facts);
    return file;
  }
  Shape shape =
      dialect_.embedded ? read_embedded_keywords({keywords, place, slot}) : read_keywords({keywords, place, slot});
  append(shape.facts, std::move(facts));
  return shape;
}

Shape Reader::read_keywords(Site site) {
  Shape shape = read_skeleton(site);
  read_flagged_bounds(site.keywords, shape.facts);
  for (const Member* member : site.keywords.take_rest()) read_fact(*member, site, shape.facts);
  if (!dialect_.lenient) shape.facts.emplace_back(Feature::Spelling, site.keywords.spelling(), shape.where);
  return shape;
}

void Reader::read_definitions(Keywords& keywords, const Place& place, Facts& facts) {
  for (const char* keyword : {"definitions", "$defs"}) {
    const Member* group = keywords.take(keyword);
    if (group == nullptr || current_ != &document()) continue;
    Fact listing(Feature::Spelling, Value::array(), group->where, keyword);
    for (const Member& entry : group->value.members()) {
      const TypeId id = declare(entry.value, *current_, {entry.key, place.path + "." + entry.key}, false);
      if (&keywords.schema() != document().root) schema_.types[id].scope = place.name;
      listing.value.push(entry.key);
      listing.shapes.push_back(Shape::reference(id, entry.where));
      listing.shapes.back().defines_target = true;
    }
    if (!dialect_.lenient) facts.push_back(std::move(listing));
  }
}

Shape Reader::read_reference(const Member& reference, Keywords& keywords) {
  keywords.remember(reference);
  const std::string& text = reference.value.text();
  if (const auto scalar = dialect_.built_in != nullptr ? dialect_.built_in(text) : std::nullopt) {
    return Shape::of(*scalar, reference.where);
  }
  const Value* target = references_.follow(reference.value);
  if (target == nullptr) {
    const std::string broken = references_.why_broken(reference.value);
    if (!broken.empty() && !dialect_.lenient) throw InputError(reference.value.where, broken);
    Shape unknown = Shape::any(reference.where);
    unknown.facts.emplace_back(Feature::Unresolved, text, reference.where, reference.key).explanation = fmt::format(
        "'{}' was not found, so any value stands in. Nothing is downloaded: give the file's folder with -I.", text);
    return unknown;
  }
  Shape shape = Shape::reference(type_of_target(*target), reference.where);
  if (reference.key != "$ref") {
    shape.facts.emplace_back(Feature::NativeType, text, reference.where, reference.key).explanation = fmt::format(
        "{} is resolved once, where it stands; a schema that extends this one cannot redirect it.", reference.key);
  }
  return shape;
}

void Reader::read_fact(const Member& member, Site site, Facts& facts) {
  const Keyword* keyword = find_keyword(member.key);
  if (keyword == nullptr) {
    if (!dialect_.lenient || dialect_.embedded)
      facts.emplace_back(Feature::NativeNote, member.value, member.where, member.key);
    return;
  }
  if (is_reference_keyword(member.key)) {
    facts.emplace_back(Feature::AllOf, std::vector{read_reference(member, site.keywords)}, member.where, member.key);
    return;
  }
  if (is_neutral(member, *keyword)) return site.keywords.remember(member);

  // Beside `additionalProperties` no property is left unevaluated.
  const bool is_moot =
      member.key == "unevaluatedProperties" && site.keywords.schema().find("additionalProperties") != nullptr;
  const Feature feature = is_moot ? Feature::Ignored : keyword->feature.value_or(Feature::NativeConstraint);
  const std::string key = keyword_for(feature).empty() ? member.key : "";
  if (feature == Feature::Mapping) {
    read_mappings(member, facts);
  } else if (keyword->holds == Holds::Schemas) {
    facts.emplace_back(feature, read_all(member.value, site.place), member.where, key);
  } else if (keyword->holds == Holds::Schema) {
    const Place inside{nested_type_name(site.place.name, member.key), site.place.path + "." + member.key};
    facts.emplace_back(feature, std::vector{read(member.value, inside)}, member.where, key);
  } else if (feature == Feature::Consequence) {
    read_dependencies(member, site.place, facts);
  } else {
    facts.emplace_back(feature, member.value, member.where, key);
  }
}

void Reader::read_dependencies(const Member& member, const Place& place, Facts& facts) {
  for (const Member& entry : member.value.members()) {
    if (entry.value.is_array()) {
      facts.emplace_back(Feature::NativeConstraint, Value::object({entry}), entry.where, member.key);
    } else {
      facts.emplace_back(Feature::Consequence, std::vector{read(entry.value, place)}, entry.where, member.key).value =
          entry.key;
    }
  }
}

}  // namespace coremodels::jsonschema
