#include "formats/common/api/payloads.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "core/model/walk.hpp"
#include "core/text/limits.hpp"
#include "core/text/strings.hpp"
#include "formats/common/api/evolution.hpp"
#include "formats/jsonschema/embedded.hpp"

namespace coremodels::api {
namespace {

using jsonschema::Discriminator;

bool is_direction(const Fact& fact) {
  return fact.feature == Feature::NativeNote && is_one_of(fact.key, {"readOnly", "writeOnly"});
}

void hoist_directions(Schema& schema) {
  for (Type& type : schema.types) {
    for (Element& field : type.elements) {
      Facts own = take_if(field.facts, is_direction);
      if (const Fact* all = find(field.shape.facts, Feature::AllOf)) {
        for (const Shape& part : all->shapes) std::ranges::copy_if(part.facts, std::back_inserter(own), is_direction);
      }
      const Shape* shape = &field.shape;
      for (int step = 0; step < 4 && shape != nullptr && shape->is(Shape::Kind::Reference); ++step) {
        const Type& target = schema.types[shape->target];
        std::ranges::copy_if(target.facts, std::back_inserter(own), is_direction);
        shape = target.is(Type::Kind::Alias) ? &target.aliased : nullptr;
      }
      append(field.shape.facts, std::move(own));
    }
  }
}

// Their readers fill in a field that has a default, as each in protobuf has.
void open_binary_records(Schema& schema) {
  for (Type& type : schema.types) {
    if (!type.is(Type::Kind::Record) || find(type.facts, Feature::Spelling, kBinary) == nullptr) continue;
    type.facts.emplace_back(Feature::OpenContent, std::vector{Shape::any(type.where)}, type.where);
    for (Element& field : type.elements)
      field.required &= !has(field.facts, Feature::Default) && !has(field.facts, Feature::Number);
  }
}

// Behind the aliases that are only other names.
TypeId original(const Schema& schema, TypeId id) {
  for (int step = 0; step < kMaxDepth; ++step) {
    const Type& type = schema.types[id];
    const Shape& aliased = type.aliased;
    if (!type.is(Type::Kind::Alias) || !aliased.is(Shape::Kind::Reference) || aliased.nullable ||
        !aliased.facts.empty() || schema.types[aliased.target].anonymous)
      break;
    id = aliased.target;
  }
  return id;
}

// The `allOf` of a type itself, and not of its fields.
void add_bases(const Schema& schema, const Facts& facts, std::vector<TypeId>& bases) {
  for (const Fact& fact : facts) {
    for (const Shape& part : fact.feature == Feature::AllOf ? std::span(fact.shapes) : std::span<const Shape>()) {
      if (part.is(Shape::Kind::Reference) && !schema.types[part.target].anonymous)
        bases.push_back(original(schema, part.target));
      add_bases(schema, part.facts, bases);
    }
  }
}

std::vector<TypeId> bases_of(const Schema& schema, const Type& type) {
  std::vector<TypeId> bases;
  add_bases(schema, type.facts, bases);
  add_bases(schema, type.aliased.facts, bases);
  if (type.aliased.members.size() == 1) add_bases(schema, type.aliased.members.front().facts, bases);  // it is nullable
  return bases;
}

// The list of `oneOf` or `anyOf` in a shape, or in the facts of its type; or null.
std::vector<Shape>* alternatives_in(Shape* shape, Facts& facts) {
  if (shape != nullptr && shape->is(Shape::Kind::Union)) return &shape->members;
  for (Facts* place : {shape != nullptr ? &shape->facts : &facts, &facts}) {
    Fact* listed = find_where(
        *place, [](const Fact& fact) { return fact.feature == Feature::OneOf || fact.feature == Feature::AnyOf; });
    if (listed != nullptr) return &listed->shapes;
  }
  return nullptr;
}

class Subtypes {
 public:
  explicit Subtypes(Estate& estate)
      : estate_(estate), schema_(estate.schema), count_(schema_.types.size()), heirs_(count_) {
    for (TypeId id = 0; id < count_; ++id) {
      for (const TypeId base :
           schema_.types[id].anonymous ? std::vector<TypeId>() : bases_of(schema_, schema_.types[id]))
        heirs_[base].push_back(id);
    }
  }

  void run() {
    put_bases_first();
    detach_bases();
    for (TypeId id = 0; id < count_; ++id) {
      if (inner_.contains(id)) list_heirs(id);
    }
    const TypeId known = schema_.types.size();
    for (TypeId id = 0; id < known; ++id) {
      Type& type = schema_.types[id];
      tag_alternatives(type.is(Type::Kind::Alias) ? &type.aliased : nullptr, type.facts);
      for (Element& field : type.elements) tag_alternatives(&field.shape, field.facts);
      walk(type, [&](Shape& shape) { tag_alternatives(&shape, shape.facts); });
    }
  }

 private:
  // So that a change to a base is told of the base.
  void put_bases_first() {
    constexpr int kMostGenerations = 8;
    std::vector<int> generation(count_);
    for (int round = 0; round < kMostGenerations; ++round) {
      for (TypeId id = 0; id < count_; ++id) {
        for (const TypeId heir : heirs_[id]) generation[heir] = std::max(generation[heir], generation[id] + 1);
      }
    }
    std::ranges::stable_sort(estate_.datasets, {}, [&](const Dataset& dataset) {
      return std::pair(heirs_[dataset.type].empty(), generation[dataset.type]);
    });
  }

  // A dataset is compared once, by itself. So each base leaves its definition to a type that is none, for its heirs.
  void detach_bases() {
    std::vector<std::pair<Shape*, TypeId>> parts;
    for (Type& type : schema_.types) {
      walk(type, [&](Fact& fact) {
        for (Shape& part : fact.feature == Feature::AllOf ? std::span(fact.shapes) : std::span<Shape>()) {
          if (part.is(Shape::Kind::Reference) && !schema_.types[part.target].anonymous)
            parts.emplace_back(&part, original(schema_, part.target));
        }
      });
    }
    for (const auto& [part, base] : parts)
      part->target = inner_.try_emplace(base, count_ + inner_.size()).first->second;
    schema_.types.resize(count_ + inner_.size());
    for (const auto& [base, inner] : inner_) {
      Type& type = schema_.types[base];
      Type alias{.kind = Type::Kind::Alias,
                 .name = type.name,
                 .scope = type.scope,
                 .path = type.path,
                 .aliased = Shape::reference(inner, type.where)};
      alias.where = type.where;
      schema_.types[inner] = std::exchange(type, std::move(alias));
    }
  }

  std::set<TypeId> descendants_of(TypeId base) const {
    std::set<TypeId> found;
    for (std::vector<TypeId> waiting = heirs_[base]; !waiting.empty();) {
      const TypeId id = waiting.back();
      waiting.pop_back();
      if (id != base && found.insert(id).second) waiting.insert(waiting.end(), heirs_[id].begin(), heirs_[id].end());
    }
    return found;
  }

  // Where a base with a discriminator is named, any of its heirs may stand.
  void list_heirs(TypeId base) {
    Type& definition = schema_.types[inner_.at(base)];
    const Fact* stated = find_where(definition.facts, Discriminator::is);
    if (stated == nullptr) return;
    std::set<TypeId> heirs = descendants_of(base);
    std::vector<Shape>* listed =
        alternatives_in(definition.is(Type::Kind::Alias) ? &definition.aliased : nullptr, definition.facts);
    const auto is_heir = [&](const Shape& one) { return one.is(Shape::Kind::Reference) && heirs.contains(one.target); };
    if (listed != nullptr ? std::ranges::none_of(*listed, is_heir) : heirs.empty()) return;
    const Discriminator discriminator(*stated);
    Type& whole = schema_.types[base];
    whole.facts = take_if(definition.facts, Discriminator::is);
    whole.aliased = Shape::any_of({}, whole.where);
    if (listed != nullptr) {
      // The heirs would each hold the list that holds them.
      whole.aliased.members = std::exchange(*listed, {Shape::any(whole.where)});
      return;
    }
    for (const auto& [value, type] : discriminator.mapping) heirs.insert(type);
    if (discriminator.mapping.empty()) heirs.insert(base);
    for (const TypeId id : heirs) whole.aliased.members.push_back(Shape::reference(id, whole.where));
    bases_[&whole.aliased.members] = base;
  }

  // With no mapping, a type's name is its value.
  std::vector<std::string> values_for(TypeId id, const Discriminator& discriminator) const {
    std::vector<std::string> values;
    for (const auto& [value, type] : discriminator.mapping) {
      if (type == id) values.push_back(value);
    }
    const Type& type = schema_.types[inner_.contains(id) ? inner_.at(id) : id];
    const Fact* own =
        find_where(type.facts, [](const Fact& fact) { return fact.key.ends_with("discriminator-value"); });
    if (values.empty() && !type.anonymous) values.push_back(own != nullptr ? own->value.text() : type.name);
    return values;
  }

  Shape tagged(Shape branch, const std::string& property, const std::string& value) {
    const Span where = branch.where;
    Type tag = Type::open_record("", where);
    tag.anonymous = true;
    tag.elements.push_back(
        Element::invent(property, Shape::text({Feature::AllowedValues, Value::strings({value}), where}), true));
    Shape both = Shape::any(where);
    both.facts.emplace_back(
        Feature::AllOf, std::vector{std::move(branch), Shape::reference(schema_.add(std::move(tag)), where)}, where);
    return both;
  }

  void tag_alternatives(Shape* shape, Facts& facts) {
    const Facts stated = take_if(facts, Discriminator::is);
    std::vector<Shape>* listed = stated.empty() ? nullptr : alternatives_in(shape, facts);
    if (listed == nullptr) return;
    const Discriminator discriminator(stated.front());
    const auto base = bases_.find(listed);
    for (Shape& branch : std::exchange(*listed, {})) {
      const bool is_named = branch.is(Shape::Kind::Reference) && !discriminator.property.empty();
      const std::vector<std::string> values =
          is_named ? values_for(branch.target, discriminator) : std::vector<std::string>();
      if (base != bases_.end() && branch.target == base->second) branch.target = inner_.at(branch.target);
      for (const std::string& value : values) listed->push_back(tagged(branch, discriminator.property, value));
      if (values.empty()) listed->push_back(std::move(branch));
    }
    // A reader goes by the value, so that two branches overlap is of no account.
    for (Facts* place : {shape != nullptr ? &shape->facts : &facts, &facts}) {
      for (Fact& fact : *place) {
        if (fact.feature == Feature::OneOf) fact.feature = Feature::AnyOf;
        if (fact.feature == Feature::Exclusive) fact.feature = Feature::Spelling;
      }
    }
  }

  Estate& estate_;
  Schema& schema_;
  TypeId count_;
  std::vector<std::vector<TypeId>> heirs_;
  std::map<TypeId, TypeId> inner_;                     // of each base, the type that has its definition
  std::map<const std::vector<Shape>*, TypeId> bases_;  // by the list of their heirs
};

}  // namespace

void restate_payloads(Estate& estate) {
  hoist_directions(estate.schema);
  open_binary_records(estate.schema);
  Subtypes(estate).run();
}

}  // namespace coremodels::api
