#include "formats/linkml/induce.hpp"

#include <fmt/core.h>

#include "core/text/error.hpp"
#include "core/text/number.hpp"
#include "core/text/strings.hpp"
#include "formats/linkml/values.hpp"

namespace coremodels::linkml {
namespace {

Hierarchy hierarchy_of(const Section& section) {
  Hierarchy hierarchy(section.size());
  for (std::size_t at = 0; at < section.size(); ++at) {
    for (const Value* target : listed(section[at].body()["apply_to"])) {
      if (const auto heir = section.find(target->text())) hierarchy.add_parent(*heir, at);
    }
  }
  for (std::size_t at = 0; at < section.size(); ++at) {
    for (const Value* name : parent_names(section[at].body())) {
      if (const auto parent = section.find(name->text())) hierarchy.add_parent(at, *parent);
    }
  }
  return hierarchy;
}

bool passes_to_child_slots(std::string_view key) {
  return limits_value(key) || is_one_of(key, {"range", "multivalued", "required", "identifier", "inlined",
                                              "inlined_as_list", "list_elements_unique", "ifabsent"});
}

bool is_looser(const Member& bound, const Member& present) {
  if (bound.key != "minimum_value" && bound.key != "maximum_value") return false;
  const std::optional<Value> one = number_of(bound.value);
  const std::optional<Value> other = number_of(present.value);
  if (!one || !other) return false;
  const auto order = Number(one->text()) <=> Number(other->text());
  return bound.key == "minimum_value" ? std::is_lt(order) : std::is_gt(order);
}

// The keys of a slot, as its layers are laid over each other from the farthest to the nearest.
class Layers {
 public:
  enum class Kind : std::uint8_t { ParentSlot, Definition, Usage };

  void add(const Value& body, Kind kind) {
    if (!body["pattern"].is_null() || !body["structured_pattern"].is_null()) {
      remove("pattern");
      remove("structured_pattern");
    }
    if (!body["range"].is_null()) {
      remove_if_ranges("any_of");
      remove_if_ranges("exactly_one_of");
    }
    for (const Member& member : body.members()) {
      if (member.value.is_null() || (kind == Kind::ParentSlot && !passes_to_child_slots(member.key))) continue;
      const auto [entry, is_new] = index_.try_emplace(member.key, members_.size());
      if (is_new) members_.push_back(&member);
      const Member*& present = members_[entry->second];
      if (kind != Kind::Usage || present == nullptr || !is_looser(member, *present)) present = &member;
    }
  }

  std::vector<const Member*> finish() {
    std::erase(members_, nullptr);
    return std::move(members_);
  }

 private:
  void remove(std::string_view key) {
    if (const auto found = index_.find(key); found != index_.end()) members_[found->second] = nullptr;
  }

  void remove_if_ranges(std::string_view key) {
    const auto found = index_.find(key);
    if (found == index_.end() || members_[found->second] == nullptr) return;
    const std::vector<Value>& branches = members_[found->second]->value.items();
    if (!branches.empty() && !branches.front()["range"].is_null()) remove(key);
  }

  std::vector<const Member*> members_;
  std::unordered_map<std::string_view, std::size_t> index_;
};

bool have_same_layers(const InducedSlot& one, const InducedSlot& other) {
  return one.definition.member == other.definition.member && one.usages == other.usages;
}

}  // namespace

std::vector<const Value*> parent_names(const Value& body) {
  std::vector<const Value*> names = listed(body["mixins"]);
  for (const Value* name : listed(body["is_a"])) names.push_back(name);
  return names;
}

const InducedSlot* InducedClass::find(std::string_view name) const {
  const auto found = by_name.find(name);
  return found != by_name.end() ? found->second : nullptr;
}

Inducer::Inducer(const Document& document)
    : document_(document),
      class_hierarchy_(hierarchy_of(document.classes)),
      slot_hierarchy_(hierarchy_of(document.slots)),
      classes_(document.classes.size()),
      progress_(document.classes.size()) {
  for (std::size_t at = 0; at < classes_.size(); ++at) induce(at);
}

void Inducer::induce(std::size_t at) {
  const Member& definition = *document_.classes[at].member;
  if (progress_[at] == Progress::Done) return;
  if (progress_[at] == Progress::Active) {
    throw InputError(definition.where, fmt::format("The class '{}' inherits from itself.", definition.key));
  }
  const DepthGuard guard(depth_, definition.where);
  progress_[at] = Progress::Active;
  for (const std::size_t parent : class_hierarchy_.parents_of(at)) induce(parent);
  InducedClass& induced = classes_[at];
  for (InducedSlot& gathered : gather(at)) {
    const InducedSlot* slot = inherited_as_it_is(gathered);
    if (slot == nullptr) {
      gathered.keys = merge_keys(gathered);
      applied_.insert(gathered.usages.begin(), gathered.usages.end());
      slot = &declared_.emplace_back(std::move(gathered));
    }
    induced.slots.push_back(slot);
    induced.by_name.emplace(slot->name, slot);
    if (induced.identifier == nullptr && slot->keys.is_set("identifier")) induced.identifier = slot;
    if (induced.key == nullptr && slot->keys.is_set("key")) induced.key = slot;
  }
  progress_[at] = Progress::Done;
}

// The layers of each slot that the class or an ancestor names.
std::vector<InducedSlot> Inducer::gather(std::size_t at) {
  const Span where = document_.classes[at].member->where;
  std::vector<InducedSlot> slots;
  std::unordered_map<std::string_view, std::size_t> index;
  const auto mention = [&](std::string_view name, Span place) -> InducedSlot& {
    growth_.charge(1, where);
    const auto [entry, is_new] = index.try_emplace(name, slots.size());
    return is_new ? slots.emplace_back(InducedSlot{name, place, at}) : slots[entry->second];
  };
  const std::vector<std::size_t>& ancestry = class_hierarchy_.ancestry_of(at, where);
  for (const std::size_t ancestor : ancestry) {
    const Definition& holder = document_.classes[ancestor];
    for (const Value* name : listed(holder.body()["slots"])) {
      InducedSlot& slot = mention(name->text(), name->where);
      const auto shared = document_.slots.find(slot.name);
      if (shared && !slot.is_attribute) slot.definition = document_.slots[*shared];
    }
    for (const Member& attribute : holder.body()["attributes"].members()) {
      InducedSlot& slot = mention(attribute.key, attribute.where);
      if (!std::exchange(slot.is_attribute, true)) slot.definition = {&attribute, holder.file};
    }
  }
  for (const std::size_t ancestor : ancestry) {
    for (const Member& usage : document_.classes[ancestor].body()["slot_usage"].members()) {
      growth_.charge(1, where);
      const auto found = index.find(usage.key);
      if (found == index.end()) continue;
      slots[found->second].usages.push_back(&usage);
      if (ancestor == at) slots[found->second].where = usage.where;
    }
  }
  return slots;
}

// In the model an heir's declaration wins over its ancestor's. Between unrelated ones that differ, the class decides.
const InducedSlot* Inducer::inherited_as_it_is(const InducedSlot& slot) {
  std::vector<const InducedSlot*> offered;
  for (const std::size_t parent : class_hierarchy_.parents_of(slot.owner)) {
    if (const InducedSlot* candidate = classes_[parent].find(slot.name)) offered.push_back(candidate);
  }
  growth_.charge(class_hierarchy_.parents_of(slot.owner).size(), slot.where);
  const InducedSlot* same = nullptr;
  for (const InducedSlot* candidate : offered) {
    if (have_same_layers(*candidate, slot)) same = candidate;
  }
  const auto yields = [&](const InducedSlot* other) {
    return have_same_layers(*other, slot) || class_hierarchy_.descends_from(same->owner, other->owner, slot.where);
  };
  return same != nullptr && std::ranges::all_of(offered, yields) ? same : nullptr;
}

// The bodies of the shared slots that the slot inherits from, the nearest first.
std::vector<const Value*> Inducer::parent_slots(const InducedSlot& slot) {
  std::vector<const Value*> bodies;
  const auto add_ancestry = [&](const std::string_view name, std::size_t skipped) {
    const auto start = document_.slots.find(name);
    if (!start) return;
    const std::vector<std::size_t>& ancestry = slot_hierarchy_.ancestry_of(*start, slot.where);
    growth_.charge(ancestry.size(), slot.where);
    for (std::size_t at = skipped; at < ancestry.size(); ++at) bodies.push_back(&document_.slots[ancestry[at]].body());
  };
  if (!slot.is_attribute) {
    add_ancestry(slot.name, 1);
  } else {
    for (const Value* name : parent_names(slot.definition.body())) add_ancestry(name->text(), 0);
  }
  return bodies;
}

Keys Inducer::merge_keys(const InducedSlot& slot) {
  Layers layers;
  const auto add = [&](const Value& body, Layers::Kind kind) {
    growth_.charge(kind == Layers::Kind::ParentSlot ? body.members().size() : weight_of(body), slot.where);
    layers.add(body, kind);
  };
  if (slot.definition.member != nullptr) {
    const std::vector<const Value*> parents = parent_slots(slot);
    std::for_each(parents.rbegin(), parents.rend(), [&](const Value* body) { add(*body, Layers::Kind::ParentSlot); });
    add(slot.definition.body(), Layers::Kind::Definition);
  }
  std::for_each(slot.usages.rbegin(), slot.usages.rend(),
                [&](const Member* usage) { add(usage->value, Layers::Kind::Usage); });
  return Keys(layers.finish());
}

InducedSlot Inducer::alone(std::size_t slot) {
  const Definition& definition = document_.slots[slot];
  InducedSlot induced{.name = definition.name(), .where = definition.member->where, .definition = definition};
  induced.keys = merge_keys(induced);
  return induced;
}

}  // namespace coremodels::linkml
