#include "core/compare/samples.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "core/text/json.hpp"
#include "core/text/limits.hpp"

namespace coremodels::comparison {
namespace {

constexpr std::size_t kMostMembers = 100;
using Names = std::vector<std::string>;

void add_name(Names& names, const std::string& name) {
  if (std::find(names.begin(), names.end(), name) == names.end()) names.push_back(name);
}

void add_declared(Side& side, const Branch& object, bool only_required, Names& names) {
  for (const Layer& layer : side.layers_of(object)) {
    for (const Element& element : layer.record->elements) {
      if ((element.required || !only_required) && names.size() <= kMostMembers) add_name(names, element.name);
    }
  }
  for (const Reached<Fact>& fact : object.facts) {
    for (const std::string& name : fact->feature == Feature::RequiredNames ? fact->value.texts() : Names())
      add_name(names, name);
  }
}

void add_tested(Side& side, const Branch& object, int depth, Names& names);

void add_tested(Side& side, const Shape& shape, int depth, Names& names) {
  for (const Branch& branch : side.open({&shape}).branches) {
    if (branch.sort != Sort::Object || depth > 3) continue;
    add_declared(side, branch, false, names);
    add_tested(side, branch, depth + 1, names);
  }
}

// The names that the object's conditions speak of.
void add_tested(Side& side, const Branch& object, int depth, Names& names) {
  for (const Condition& condition : object.conditions) {
    for (const std::string& name : condition.choice != nullptr ? members_of(condition) : Names()) add_name(names, name);
    for (const Shape& shape :
         condition.shape != nullptr ? std::span(condition.shape->members) : std::span<const Shape>())
      add_tested(side, shape, depth, names);
    if (condition.fact == nullptr) continue;
    const Fact& fact = *condition.fact;
    if (fact.value.is_string()) add_name(names, fact.value.text());
    for (const coremodels::Member& needs : fact.value.members()) {
      add_name(names, needs.key);
      for (const std::string& name : needs.value.texts()) add_name(names, name);
    }
    for (const Shape& shape : fact.shapes) add_tested(side, shape, depth, names);
    for (const char* key : {"then", "else"}) {
      const Fact* consequence = fact.key == "if" ? find(*condition.siblings, Feature::Consequence, key) : nullptr;
      if (consequence != nullptr) add_tested(side, consequence->shapes.front(), depth, names);
    }
  }
}

std::vector<const Branch*> with(const Branch& one, const Branch* other) {
  return other != nullptr ? std::vector{&one, other} : std::vector{&one};
}

}  // namespace

bool Samples::of_values(const Values& values, const Values& others, const Visit& visit) {
  constexpr std::size_t kMostNeighbours = 6;
  for (const Branch& branch : values.branches) {
    std::vector<const Branch*> neighbours;
    for (const Branch& other : others.branches) {
      if (other.sort == branch.sort && neighbours.size() < kMostNeighbours) neighbours.push_back(&other);
    }
    if (branch.sort < Sort::List || own_.listing_of(branch) != nullptr) {
      if (of_scalar(branch, neighbours, visit)) return true;
      continue;
    }
    neighbours.push_back(nullptr);
    for (const Branch* other : neighbours) {
      if (branch.sort == Sort::List ? of_list(branch, other, std::nullopt, visit)
                                    : of_object(branch, other, std::nullopt, visit))
        return true;
    }
  }
  return values.nullable && visit(Value());
}

bool Samples::of_scalar(const Branch& branch, const std::vector<const Branch*>& neighbours, const Visit& visit) {
  const auto visit_listed = [&](Side& side, const Branch& one) {
    const Listing* listing = side.listing_of(one);
    return listing != nullptr &&
           std::any_of(listing->begin(), listing->end(), [&](const auto& entry) { return visit(entry.second); });
  };
  if (own_.listing_of(branch) != nullptr) return visit_listed(own_, branch);
  const std::vector<Value> samples = scalar_samples(own_, branch, neighbours);
  if (std::any_of(samples.begin(), samples.end(), visit)) return true;
  // What the other side lists, or tests for, is on an edge too.
  return std::any_of(neighbours.begin(), neighbours.end(), [&](const Branch* other) {
    return visit_listed(other_, *other) ||
           std::any_of(other->conditions.begin(), other->conditions.end(), [&](const Condition& condition) {
             if (condition.fact == nullptr || condition.fact->shapes.empty()) return false;
             const std::vector<Branch>& tested = other_.open({&condition.fact->shapes.front()}).branches;
             return std::any_of(tested.begin(), tested.end(),
                                [&](const Branch& one) { return visit_listed(other_, one); });
           });
  });
}

std::vector<Value> Samples::valid(const Conjunction& shapes, const Conjunction& others, std::size_t count) {
  constexpr int kDeepest = 24;
  constexpr std::size_t kMostSpare = 8;
  const Values& values = own_.open(shapes);
  const Values& other = other_.open(others);
  // A type that is being sampled has no sample yet, which ends a recursion.
  const auto [entry, is_new] = valid_.try_emplace({&values, &other, count});
  if (!is_new || depth_ > kDeepest) return entry->second;
  const DepthGuard guard(depth_, {});
  std::vector<Value> common;
  std::vector<Value> spare;
  std::set<std::string> seen;
  of_values(values, other, [&](const Value& value) {
    if (own_.fit(values, value) == Fit::Yes && seen.insert(canonical_json(value)).second)
      (other_.fit(other, value) != Fit::No ? common : spare).push_back(value);
    return common.size() >= count || spare.size() >= count + kMostSpare;
  });
  common.insert(common.end(), spare.begin(), spare.end());
  common.resize(std::min(common.size(), count));
  return entry->second = common;
}

std::vector<Value> Samples::valid_members(const Branch& object, const Branch* other, const std::string& name,
                                          std::size_t count) {
  return valid(own_.property(object, name).value,
               other != nullptr ? other_.property(*other, name).value : Conjunction(), count);
}

bool Samples::of_list(const Branch& list, const Branch* other, const std::optional<Item>& fixed, const Visit& visit) {
  const auto list_of = [&](std::size_t length, bool repeats) {
    Value items = Value::array();
    for (std::size_t at = 0; at < length; ++at) {
      if (fixed && (fixed->index == at || (repeats && at > fixed->index))) {
        items.push(fixed->value);
        continue;
      }
      const std::vector<Value> samples =
          valid(own_.item(list, at), other != nullptr ? other_.item(*other, at) : Conjunction(), length);
      if (!samples.empty()) items.push(samples[repeats ? 0 : at % samples.size()]);
    }
    return items;
  };
  for (const std::size_t size : sizes_near_limits(with(list, other), kMostMembers)) {
    const std::size_t length = fixed ? std::max(size, fixed->index + 1) : size;
    steps_left_ -= 2;
    if (steps_left_ >= 0 && (visit(list_of(length, false)) || (size > 1 && visit(list_of(length, true))))) return true;
  }
  return false;
}

std::string Samples::unused_name(const Branch& object, const Branch* other, const std::string& pattern,
                                 std::size_t skipped) {
  std::string name;
  for (std::size_t at = skipped; at < skipped + kMostMembers; ++at) {
    name = !pattern.empty() ? spell_match(own_, pattern, at) : at == 0 ? "extra" : "extra" + std::to_string(at);
    if (own_.property(object, name).element == nullptr &&
        (other == nullptr || other_.property(*other, name).element == nullptr))
      break;
  }
  return name;
}

std::vector<std::string> Samples::optional_names(const Branch& object, const Branch* other, std::size_t count) {
  Names names;
  add_declared(own_, object, false, names);
  const std::vector<Reached<Fact>> patterns = own_.patterns_of(object);
  for (std::size_t at = 0; at < count; ++at)
    add_name(names, unused_name(object, other, patterns.empty() ? "" : patterns.front()->key, at));
  return names;
}

// The object with these members, and with each in its turn holding other values.
bool Samples::of_members(const Branch& object, const Branch* other, const Names& names,
                         const std::optional<Member>& fixed, const Visit& visit) {
  constexpr std::size_t kMostTried = 4;
  if (--steps_left_ < 0) return false;
  Value members = Value::object();
  for (const std::string& name : names) {
    const std::vector<Value> samples =
        fixed && fixed->name == name ? std::vector<Value>() : valid_members(object, other, name, 1);
    if (!samples.empty()) members.add(name, samples.front());
  }
  if (fixed && fixed->value) members.add(fixed->name, *fixed->value);
  if (visit(members)) return true;
  if (object.conditions.empty() && (other == nullptr || other->conditions.empty()) && (fixed || depth_ == 0))
    return false;
  for (const std::string& name : names) {
    if (members.find(name) == nullptr || (fixed && fixed->name == name)) continue;
    for (const Value& sample : valid_members(object, other, name, kMostTried)) {
      Value varied = members;
      varied.slot(name) = sample;
      if (--steps_left_ >= 0 && visit(varied)) return true;
    }
  }
  return false;
}

bool Samples::of_object(const Branch& object, const Branch* other, const std::optional<Member>& fixed,
                        const Visit& visit) {
  constexpr std::size_t kMostTested = 6;
  Names required;
  add_declared(own_, object, true, required);
  Names for_both = required;
  Names tested;
  add_tested(own_, object, 0, tested);
  if (other != nullptr) {
    add_declared(other_, *other, true, for_both);
    add_tested(other_, *other, 0, tested);
  }
  tested.resize(std::min(tested.size(), kMostTested));
  std::vector<unsigned> subsets(std::size_t{1} << tested.size());
  for (unsigned bits = 0; bits < subsets.size(); ++bits) subsets[bits] = bits;
  std::stable_sort(subsets.begin(), subsets.end(),
                   [](unsigned a, unsigned b) { return std::popcount(a) < std::popcount(b); });
  for (const Names& start :
       for_both == required ? std::vector<Names>{required} : std::vector<Names>{for_both, required}) {
    for (const unsigned bits : subsets) {
      Names names = start;
      for (std::size_t at = 0; at < tested.size(); ++at) {
        if ((bits >> at & 1U) != 0) add_name(names, tested[at]);
      }
      if (of_members(object, other, names, fixed, visit)) return true;
    }
  }
  const std::vector<std::size_t> sizes = sizes_near_limits(with(object, other), kMostMembers);
  Names names = required;
  for (const std::string& name : optional_names(object, other, sizes.back())) {
    add_name(names, name);
    if (of_members(object, other, names, fixed, visit)) return true;
  }
  return false;
}

}  // namespace coremodels::comparison
