#include "core/compare/digests.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/model/walk.hpp"
#include "core/text/digest.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

// Inside a cycle, a digest covers what lies within this many references.
constexpr int kRoundsInCycles = 32;
constexpr std::size_t kMostPlain = 32;
constexpr std::size_t kUsualPart = 47;  // bytes for a field, so that most take one allocation

bool is_plain(const Shape& shape) {
  return shape.is(Shape::Kind::Scalar) && shape.members.empty() && shape.facts.empty();
}

std::vector<std::string> as_set(std::vector<std::string> parts) {
  std::sort(parts.begin(), parts.end());
  parts.erase(std::unique(parts.begin(), parts.end()), parts.end());
  return parts;
}

bool is_a_set(Feature feature) {
  return feature == Feature::AllowedValues || feature == Feature::RequiredNames || feature == Feature::PrimaryKey ||
         feature == Feature::UniqueKey;
}

// The name of a constraint says nothing of the data.
bool has_a_free_name(Feature feature) {
  return feature == Feature::PrimaryKey || feature == Feature::UniqueKey || feature == Feature::ForeignKey;
}

}  // namespace

bool is_compared(const Fact& fact) {
  return fact.role() == Role::Constraint || fact.feature == Feature::Cursor || fact.feature == Feature::Number ||
         fact.feature == Feature::Contract;
}

std::vector<std::string> members_of(const Value& list) {
  std::vector<std::string> members;
  for (const Value& item : list.items()) members.push_back(canonical_json(item));
  return as_set(std::move(members));
}

// Each type is digested after those that it uses. The rest are in or above a cycle, and are refined in rounds.
Digests::Digests(const Schema& schema, const std::vector<Dataset>& datasets)
    : types_(schema.types.size()), subjects_(types_.size()), deferred_(types_.size()) {
  for (const Dataset& dataset : datasets) {
    if (schema.types[dataset.type].is(Type::Kind::Record))
      subjects_[dataset.type] = compact_json(schema.types[dataset.type].path);
  }
  std::vector<std::vector<TypeId>> users(types_.size());
  std::vector<std::size_t> waiting_for(types_.size());
  std::vector<TypeId> ready;
  for (TypeId id = 0; id < types_.size(); ++id) {
    for (const TypeId used : references_of(schema.types[id])) {
      if (!subjects_[used].empty()) continue;
      users[used].push_back(id);
      ++waiting_for[id];
    }
    if (waiting_for[id] == 0) ready.push_back(id);
  }
  while (!ready.empty()) {
    const TypeId id = ready.back();
    ready.pop_back();
    if (subjects_[id].empty()) {
      types_[id] = compute(schema.types[id]);
    } else {
      deferred_[id] = &schema.types[id];
    }
    for (const TypeId user : users[id]) {
      if (--waiting_for[user] == 0) ready.push_back(user);
    }
  }
  for (TypeId id = 0; id < types_.size(); ++id) {
    if (waiting_for[id] > 0) cyclic_.emplace_back(id, &schema.types[id]);
  }
}

// The rounds cost more than all the rest, and most comparisons never need them.
const std::string& Digests::settled(TypeId id) const {
  if (!types_[id].empty() || cyclic_.empty()) return types_[id];
  const auto cyclic = std::exchange(cyclic_, {});
  std::vector<std::string> digests(cyclic.size());
  for (int round = 0; round < kRoundsInCycles; ++round) {
    for (std::size_t at = 0; at < cyclic.size(); ++at) digests[at] = compute(*cyclic[at].second);
    for (std::size_t at = 0; at < cyclic.size(); ++at) types_[cyclic[at].first] = digests[at];
  }
  return types_[id];
}

std::string Digests::of(const Shape& shape) const {
  std::vector<std::string> members;
  members.reserve(shape.members.size());
  for (const Shape& member : shape.members) members.push_back(of(member));
  if (shape.is(Shape::Kind::Union)) members = as_set(std::move(members));
  if (shape.is(Shape::Kind::Scalar)) members.push_back(describe(shape.scalar));
  if (shape.is(Shape::Kind::Reference))
    members.push_back(subjects_[shape.target].empty() ? settled(shape.target) : subjects_[shape.target]);
  return digest16(fmt::format("{}{}({}){}", static_cast<int>(shape.kind), shape.nullable ? "?" : "", join(members, ","),
                              of(shape.facts)));
}

std::string Digests::of(const Fact& fact) const {
  std::vector<std::string> shapes;
  shapes.reserve(fact.shapes.size());
  for (const Shape& shape : fact.shapes) shapes.push_back(of(shape));
  if (fact.feature != Feature::Tuple) shapes = as_set(std::move(shapes));
  const std::string value = is_a_set(fact.feature) ? join(members_of(fact.value), ",") : canonical_json(fact.value);
  const std::string key = has_a_free_name(fact.feature) ? "" : fact.key;
  return digest16(fmt::format("{} {} {} {}", describe(fact.feature).name, compact_json(key), value, join(shapes, ",")));
}

std::string Digests::of(const Facts& facts) const {
  std::vector<std::string> parts;
  for (const Fact& fact : facts) {
    if (is_compared(fact)) parts.push_back(of(fact));
  }
  return join(as_set(std::move(parts)), ",");
}

// Most fields are one of a few bare scalars.
const std::string& Digests::of_plain(const Shape& shape) const {
  const auto known = std::find_if(plain_.begin(), plain_.end(), [&](const Plain& one) {
    return one.scalar == shape.scalar && one.nullable == shape.nullable;
  });
  if (known != plain_.end()) return known->digest;
  if (plain_.size() == kMostPlain) plain_.clear();
  return plain_.emplace_back(Plain{shape.scalar, shape.nullable, of(shape)}).digest;
}

std::string Digests::compute(const Type& type) const {
  std::vector<std::string> parts;
  parts.reserve(type.elements.size());
  for (const Element& element : type.elements) {
    std::string& part = parts.emplace_back();
    part.reserve(kUsualPart);
    append_json_string(part.append(element.required ? "!" : ""), element.name);
    part += ' ';
    if (is_plain(element.shape)) {
      part += of_plain(element.shape);
    } else {
      part += of(element.shape);
    }
    append_json_string(part.append(" ").append(of(element.facts)).append(" "), element.choice);
  }
  for (const Choice& choice : type.choices)
    parts.push_back(fmt::format("|{}{}", choice.required, compact_json(choice.name)));
  for (const Term& term : type.terms) parts.push_back(compact_json(term.name) + of(term.facts));
  if (type.is(Type::Kind::Alias)) parts.push_back(of(type.aliased));
  return digest16(
      fmt::format("{}({}){}", static_cast<int>(type.kind), join(as_set(std::move(parts)), ","), of(type.facts)));
}

void Fingerprint::add(const Estate& piece) {
  const Digests digests(piece);
  for (const Dataset& dataset : piece.datasets)
    parts_.push_back(compact_json(piece.type_of(dataset).path) + digests.of(dataset.type));
  for (const Edge& edge : piece.lineage) parts_.push_back(compact_json(Value::strings({edge.from, edge.to})));
}

std::string Fingerprint::finish() { return digest16(join(as_set(std::move(parts_)), "\n")); }

std::string fingerprint(const Estate& estate) {
  Fingerprint whole;
  whole.add(estate);
  return whole.finish();
}

}  // namespace coremodels
