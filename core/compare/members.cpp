// What an object or a list says of its members.
#include <algorithm>

#include "core/compare/side.hpp"
#include "core/model/ancestry.hpp"

namespace coremodels::comparison {
namespace {

const Shape* nothing() {
  static const Shape never = Shape::never({});
  return &never;
}

const Facts& facts_of(const Schema& schema, const Part& part) {
  return part->is(Shape::Kind::Reference) ? schema.types[part->target].facts : part->facts;
}

const Shape* rest_of(const Schema& schema, const Part& part) {
  if (part->is_container()) return &part->item();
  const Fact* open = find(facts_of(schema, part), Feature::OpenContent);
  return open != nullptr ? &open->shapes.front() : nothing();
}

// A keyword for the rest leaves no member unevaluated, even one that allows anything.
bool is_unsaid(const Shape& rest) { return rest.is(Shape::Kind::Any) && rest.facts.empty(); }

bool leaves_the_rest(const Schema& schema, const Branch::Unevaluated& rule) {
  return std::all_of(rule.scope.begin(), rule.scope.end(),
                     [&](const Part& part) { return is_unsaid(*rest_of(schema, part)); });
}

std::size_t positions_in(const Part& list) {
  const Fact* tuple = find(list->facts, Feature::Tuple);
  return tuple != nullptr ? tuple->shapes.size() : 0;
}

}  // namespace

const std::vector<TypeId>& Side::ancestry(TypeId record) {
  const auto [entry, is_new] = ancestries_.try_emplace(record, 1, record);
  if (is_new && has(schema.types[record].facts, Feature::Extends)) {
    entry->second = ancestry_of(schema, record);
    std::reverse(entry->second.begin(), entry->second.end());
  }
  return entry->second;
}

const Element* Side::element_named(const Type& record, std::string_view name) {
  constexpr std::size_t kMostScanned = 16;
  if (record.elements.size() <= kMostScanned) {
    const auto found = std::find_if(record.elements.begin(), record.elements.end(),
                                    [&](const Element& element) { return element.name == name; });
    return found != record.elements.end() ? &*found : nullptr;
  }
  const auto [entry, is_new] = elements_.try_emplace(&record);
  if (is_new) {
    for (const Element& element : record.elements) entry->second.try_emplace(element.name, &element);
  }
  const auto found = entry->second.find(name);
  return found != entry->second.end() ? found->second : nullptr;
}

std::vector<Layer> Side::layers_of(const Branch& object) {
  std::vector<Layer> layers;
  for (const Part& part : object.parts) {
    if (!part->is(Shape::Kind::Reference)) continue;
    for (const TypeId id : ancestry(part->target)) {
      const bool is_parent = part.via == kNoType && id != part->target && is_dataset_[id];
      layers.push_back({&schema.types[id], is_parent ? id : part.via});
    }
  }
  return layers;
}

Property Side::property(const Branch& object, std::string_view name) {
  Property found;
  std::vector<const Shape*> silent;  // the parts that neither declare nor match the name
  for (const Part& part : object.parts) {
    const std::size_t known = found.value.size();
    for (const TypeId id :
         part->is(Shape::Kind::Reference) ? std::span(ancestry(part->target)) : std::span<const TypeId>()) {
      const Element* element = element_named(schema.types[id], name);
      if (element == nullptr) continue;
      if (found.element == nullptr) found = {element, &schema.types[id], std::move(found.value), found.is_required};
      found.value.push_back(&element->shape);
      found.is_required |= element->required;
      break;
    }
    for (const Fact& fact : facts_of(schema, part)) {
      if (fact.feature == Feature::PatternContent && matches(fact.key, name) != Fit::No)
        found.value.push_back(&fact.shapes.front());
    }
    if (found.value.size() > known) continue;
    const Shape* rest = rest_of(schema, part);
    is_unsaid(*rest) ? silent.push_back(part.node) : found.value.push_back(rest);
  }
  for (const Branch::Unevaluated& rule : object.unevaluated) {
    const auto is_silent = [&](const Part& part) {
      return std::find(silent.begin(), silent.end(), part.node) != silent.end();
    };
    if (std::all_of(rule.scope.begin(), rule.scope.end(), is_silent)) found.value.push_back(&rule.fact->shapes.front());
  }
  for (const Reached<Fact>& fact : object.facts) {
    if (fact->feature != Feature::RequiredNames) continue;
    const std::vector<Value>& names = fact->value.items();
    found.is_required |= std::any_of(names.begin(), names.end(), [&](const Value& one) { return one.text() == name; });
  }
  return found;
}

Conjunction Side::undeclared(const Branch& object, const std::function<bool(TypeId)>& is_left_out) const {
  Conjunction shapes;
  for (const Part& part : object.parts) {
    const Shape* rest = rest_of(schema, part);
    if (!is_unsaid(*rest) && !(is_left_out && is_left_out(part.via))) shapes.push_back(rest);
  }
  for (const Branch::Unevaluated& rule : object.unevaluated) {
    if (leaves_the_rest(schema, rule) && !(is_left_out && is_left_out(rule.via)))
      shapes.push_back(&rule.fact->shapes.front());
  }
  return shapes;
}

std::vector<Reached<Fact>> Side::patterns_of(const Branch& object) const {
  std::vector<Reached<Fact>> patterns;
  for (const Part& part : object.parts) {
    for (const Fact& fact : facts_of(schema, part)) {
      if (fact.feature == Feature::PatternContent) patterns.push_back({&fact, part.via});
    }
  }
  return patterns;
}

Conjunction Side::item(const Branch& list, std::size_t index) const {
  Conjunction shapes;
  for (const Part& part : list.parts)
    shapes.push_back(index < positions_in(part) ? &find(part->facts, Feature::Tuple)->shapes[index] : &part->item());
  for (const Branch::Unevaluated& rule : list.unevaluated) {
    const auto is_past = [&](const Part& part) { return index >= positions_in(part); };
    if (leaves_the_rest(schema, rule) && std::all_of(rule.scope.begin(), rule.scope.end(), is_past))
      shapes.push_back(&rule.fact->shapes.front());
  }
  return shapes;
}

std::size_t Side::count_positions(const Branch& list) {
  std::size_t count = 0;
  for (const Part& part : list.parts) count = std::max(count, positions_in(part));
  return count;
}

std::vector<std::string> members_of(const Condition& choice) {
  std::vector<std::string> names;
  for (const Element& element : choice.record->elements) {
    if (element.choice == choice.choice->name) names.push_back(element.name);
  }
  std::sort(names.begin(), names.end());
  return names;
}

}  // namespace coremodels::comparison
