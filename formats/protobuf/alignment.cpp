#include "formats/protobuf/alignment.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/compare/change.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "formats/protobuf/declarations.hpp"
#include "formats/protobuf/reserved.hpp"

namespace coremodels::protobuf {
namespace {

void erase_notes(Element& member, std::initializer_list<std::string_view> keys) {
  std::erase_if(member.facts,
                [&](const Fact& fact) { return fact.feature == Feature::NativeNote && is_one_of(fact.key, keys); });
}

void mark_reservations(Element& member, const Reserved& others) {
  Declaration declared = Declaration::of(member);
  declared.has_number_reserved = others.contains(number_in(member.facts).value_or(0));
  declared.has_name_reserved = std::ranges::all_of(split(declared.name, ','), [&](const std::string& name) {
    return others.names.contains(std::string(trim(name)));
  });
  declared.add_to(member);
}

bool widens(const Type& was, const Type& now) {
  std::set<std::pair<std::string, std::string>> values;
  for (const Element& value : now.elements) values.emplace(Declaration::of(value).slot, Declaration::of(value).name);
  return was.name == now.name && std::ranges::all_of(was.elements, [&](const Element& value) {
           return values.contains({Declaration::of(value).slot, Declaration::of(value).name});
         });
}

bool are_same(const Facts& one, const Facts& other) {
  return std::ranges::equal(one, other, [](const Fact& a, const Fact& b) {
    const bool is_nested = a.value.is_array() || a.value.is_object();
    return a.feature == b.feature && a.key == b.key && a.shapes.empty() && b.shapes.empty() &&
           a.value.kind() == b.value.kind() &&
           (is_nested ? compact_json(a.value) == compact_json(b.value) : a.value.text() == b.value.text());
  });
}

bool is_same_scalar_field(const Element& was, const Element& now) {
  return was.shape.is(Shape::Kind::Scalar) && now.shape.is(Shape::Kind::Scalar) && was.name == now.name &&
         was.shape.scalar == now.shape.scalar && was.shape.nullable == now.shape.nullable &&
         was.required == now.required && was.choice == now.choice && are_same(was.shape.facts, now.shape.facts) &&
         are_same(was.facts, now.facts);
}

class Aligner {
 public:
  Aligner(const Schema& before, const Schema& after) : before_(before), after_(after) {}

  void align(Type& was, Type& now) const {
    if (declared_as(was) != declared_as(now)) {
      was.elements.clear();
      now.elements.clear();
    }
    std::map<std::string, Element*> by_slot;
    std::set<std::string> old_names;
    for (Element& member : was.elements) {
      by_slot[Declaration::of(member).slot] = &member;
      old_names.insert(member.name);
    }
    std::vector<Element*> gained;
    for (Element& member : now.elements) {
      const auto partner = by_slot.extract(Declaration::of(member).slot);
      partner ? pair(*partner.mapped(), member) : gained.push_back(&member);
    }
    Reserved reserved_before;
    Reserved reserved_after;
    reserved_before.add_all(was.facts);
    reserved_after.add_all(now.facts);
    std::map<std::string, Element*> lost;
    for (const auto& [slot, member] : by_slot) mark_reservations(*(lost[member->name] = member), reserved_after);
    for (Element* member : gained) {
      mark_reservations(*member, reserved_before);
      if (const auto namesake = lost.find(member->name); namesake != lost.end()) {
        // To protobuf these are two fields, so all that there is to say is that the number moved.
        for (Element* version : {namesake->second, member}) {
          std::erase_if(version->facts,
                        [](const Fact& fact) { return fact.feature == Feature::NativeNote && fact.key != "extends"; });
          version->shape = {};
        }
      } else if (old_names.contains(member->name)) {
        member->name += fmt::format(" = {}", number_in(member->facts).value_or(0));
      }
    }
  }

 private:
  void pair(Element& was, Element& now) const {
    const Declaration before = Declaration::of(was);
    Declaration after = Declaration::of(now);
    now.name = was.name;
    for (Element* version : {&was, &now}) {
      if (before.name != after.name) erase_notes(*version, {"json_name"});  // it is told with the name
    }
    if (before.type == after.type && before.kind == after.kind && was.shape.kind == now.shape.kind) return;
    const Type* old_type = before_.record_of(was.shape);
    const Type* new_type = after_.record_of(now.shape);
    after.widens_its_enum = before.kind == "enum" && after.kind == "enum" && old_type != nullptr &&
                            new_type != nullptr && widens(*old_type, *new_type);
    after.add_to(now);
    // A type whose import was not found is known only as it was spelled.
    const bool was_not_found = before.kind == "message" && old_type == nullptr && new_type != nullptr &&
                               ("." + after.type).ends_with("." + before.type);
    for (Element* version : {&was, &now}) {
      version->shape = {};
      if (was_not_found && (before.label == after.label || after.label.empty()) && before.key == after.key)
        erase_notes(*version, {kDeclaredType, "default"});
    }
  }

  const Schema& before_;
  const Schema& after_;
};

}  // namespace

void drop_unchanged_fields(Schema& before, Schema& after) {
  std::map<std::string, Versions<std::vector<Type*>>> by_name;
  for (Type& type : before.types) by_name[type.qualified_name()].before.push_back(&type);
  for (Type& type : after.types) by_name[type.qualified_name()].after.push_back(&type);
  for (const auto& [name, types] : by_name) {
    if (types.before.size() != 1 || types.after.size() != 1) continue;
    // A field takes its features from its message.
    if (types.before[0]->path != types.after[0]->path || !are_same(types.before[0]->facts, types.after[0]->facts))
      continue;
    std::vector<Element>& was = types.before[0]->elements;
    std::vector<Element>& now = types.after[0]->elements;
    for (std::size_t at = 0; at < std::min(was.size(), now.size()); ++at) {
      if (is_same_scalar_field(was[at], now[at])) was[at].name = now[at].name = "";
    }
    for (std::vector<Element>* fields : {&was, &now})
      std::erase_if(*fields, [](const Element& field) { return field.name.empty(); });
  }
}

void pair_by_number(Estate& before, Estate& after) {
  std::map<std::string, Type*> by_name;
  std::map<std::string, Type*> by_subject;
  for (Type& type : before.schema.types) by_name.try_emplace(type.qualified_name(), &type);
  for (const Dataset& dataset : before.datasets)
    by_subject[before.type_of(dataset).path] = &before.schema.types[dataset.type];
  const Aligner aligner(before.schema, after.schema);
  for (Type& type : after.schema.types) {
    const auto namesake = by_name.find(type.qualified_name());
    const auto moved = type.imported ? by_subject.end() : by_subject.find(type.path);
    if (moved != by_subject.end() || namesake != by_name.end())
      aligner.align(moved != by_subject.end() ? *moved->second : *namesake->second, type);
  }
}

}  // namespace coremodels::protobuf
