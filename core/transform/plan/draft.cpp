#include "core/transform/plan/draft.hpp"

#include <algorithm>

#include "core/model/walk.hpp"

namespace coremodels {
namespace {

using Kind = Operation::Kind;

Operation mapping_of(const Entry& source, const Entry& target, Origin origin) {
  if (source.is_element()) return {Kind::ElementMapping, origin, {source.id}, {target.id}};
  if (source.is_taxonomy()) return {Kind::TaxonomyMapping, origin, {source.id}, {target.id}, kInlineEnum};
  return {Kind::TypeMapping, origin, {source.id}, {target.id}, target.name()};
}

}  // namespace

Draft::Draft(const Sides& sides, const std::vector<bool>& wanted)
    : sides_(sides),
      slots_(sides.source.entries().size()),
      written_(sides.hint != nullptr ? sides.hint->entries().size() : 0) {
  for (TypeId id = 0; id < wanted.size(); ++id) {
    if (!wanted[id]) place({Kind::Drop, Origin::Explicit, {sides.source.type(id).id}});
  }
}

bool Draft::mentions(const Entry& source) const {
  const Catalogue& all = sides_.source;
  return slots_[all.place_of(source)].is_mentioned || slots_[all.place_of(all.type(source.type_id))].is_dropped;
}

bool Draft::writes(const Entry& target) const { return written_[sides_.hint->place_of(target)]; }

void Draft::place(Operation operation) {
  const Entry* first = nullptr;
  for (const std::string& id : operation.sources) {
    const Entry* source = sides_.source.find(id);
    if (source == nullptr) continue;
    slot(*source).is_mentioned = true;
    slot(*source).is_dropped |= operation.kind == Kind::Drop;
    if (first == nullptr) first = source;
  }
  for (const std::string& id : operation.targets) {
    const Entry* target = sides_.hint != nullptr ? sides_.hint->find(id) : nullptr;
    if (target == nullptr) continue;
    written_[sides_.hint->place_of(*target)] = true;
    if (operation.kind == Kind::TypeMapping && first != nullptr)
      new_records_.emplace_back(first->type_id, target->type_id);
  }
  (first != nullptr ? slot(*first).operations : unplaced_).push_back(std::move(operation));
}

void Draft::add(Plan operations) {
  const auto spell_out = [](std::vector<std::string>& ids, const Catalogue* catalogue) {
    for (std::string& id : ids) {
      if (const Entry* entry = catalogue != nullptr ? catalogue->find(id) : nullptr) id = entry->id;
    }
  };
  for (Operation& operation : operations) {
    spell_out(operation.sources, &sides_.source);
    spell_out(operation.targets, sides_.hint);
    place(operation);
  }
  for (const Operation& operation : operations) map_types_around(operation);
}

void Draft::map_types_around(const Operation& operation) {
  if (sides_.hint == nullptr || operation.kind != Kind::ElementMapping || operation.sources.empty()) return;
  const Entry* source = sides_.source.find(operation.sources.front());
  for (const std::string& id : operation.targets) {
    const Entry* target = sides_.hint->find(id);
    if (source == nullptr || target == nullptr || !source->is_element() || !target->is_element()) continue;
    map_type(sides_.source.type(source->type_id), sides_.hint->type(target->type_id), operation.origin);
    map_types_inside(source->element->shape, target->element->shape, operation.origin);
  }
}

void Draft::map_types_inside(const Shape& source, const Shape& target, Origin origin) {
  if (source.kind != target.kind || source.members.size() != target.members.size()) return;
  if (source.is(Shape::Kind::Reference))
    map_type(sides_.source.type(source.target), sides_.hint->type(target.target), origin);
  for (std::size_t at = 0; at < source.members.size(); ++at)
    map_types_inside(source.members[at], target.members[at], origin);
}

void Draft::map_type(const Entry& source, const Entry& target, Origin origin) {
  if (source.type->kind != target.type->kind || slot(source).is_dropped) return;
  const bool shares_enum = source.is_taxonomy() && !mentions(source);
  if (!writes(target) || shares_enum) place(mapping_of(source, target, origin));
}

void Draft::map_element(const Entry& source, const Entry& target, const Transform& transform) {
  Operation operation = mapping_of(source, target, Origin::Inferred);
  if (!is_identity(transform)) operation.how = transform.name;
  map_types_around(operation);
  place(std::move(operation));
}

void Draft::explain(const Entry& source, std::string reason) { slot(source).reason = std::move(reason); }

std::vector<std::pair<TypeId, TypeId>> Draft::take_new_records() { return std::exchange(new_records_, {}); }

// An unnamed type goes with the last field that has it.
void Draft::drop_orphans() {
  const Catalogue& source = sides_.source;
  const Schema& schema = source.schema();
  std::vector<bool> is_used(schema.types.size());
  std::vector<TypeId> pending;
  const auto use = [&](TypeId id) {
    if (!is_used[id] && !slot(source.type(id)).is_dropped) pending.push_back(id);
    is_used[id] = true;
  };
  const auto use_inside = [&](const auto& node) {
    walk(node, [&](const Shape& shape) {
      if (shape.is(Shape::Kind::Reference)) use(shape.target);
    });
  };
  for (TypeId id = 0; id < is_used.size(); ++id) {
    if (!schema.types[id].anonymous || schema.root == id || mentions(source.type(id))) use(id);
  }
  for (const Fact& fact : schema.facts) use_inside(fact);
  while (!pending.empty()) {
    const TypeId id = pending.back();
    pending.pop_back();
    use_inside(schema.types[id].aliased);
    for (const Fact& fact : schema.types[id].facts) use_inside(fact);
    for (const Entry& entry : source.elements(id)) {
      if (!slot(entry).is_dropped) use_inside(*entry.element);
    }
  }
  for (TypeId id = 0; id < is_used.size(); ++id) {
    if (!is_used[id]) place({Kind::Drop, Origin::Inferred, {source.type(id).id}});
  }
}

Operation Draft::default_for(const Entry& source) {
  if (sides_.hint == nullptr) return mapping_of(source, source, Origin::Inferred);
  std::string& reason = slot(source).reason;
  const std::span<const Entry> elements = sides_.source.elements(source.type_id);
  // Its fields may live on in another type.
  slot(source).is_dropped =
      !source.is_element() && std::ranges::none_of(elements, [&](const Entry& e) { return mentions(e); });
  return {Kind::Drop,
          Origin::Inferred,
          {source.id},
          {},
          reason.empty() ? "Nothing in the hint is mapped to it." : std::move(reason)};
}

Plan Draft::finish() {
  const bool drops_any = std::ranges::any_of(slots_, [](const Slot& one) { return one.is_dropped; });
  if (sides_.hint == nullptr && drops_any) drop_orphans();
  Plan plan = std::move(unplaced_);
  plan.reserve(slots_.size());
  for (const Entry& source : sides_.source.entries()) {
    Plan& operations = slot(source).operations;
    std::move(operations.begin(), operations.end(), std::back_inserter(plan));
    if (!mentions(source)) plan.push_back(default_for(source));
  }
  put_in_order(plan);
  return plan;
}

}  // namespace coremodels
