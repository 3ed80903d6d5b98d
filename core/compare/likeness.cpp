#include "core/compare/likeness.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/compare/unread.hpp"
#include "core/model/facts/keys.hpp"
#include "core/model/regex.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/text/suggestions.hpp"

namespace coremodels::comparison {
namespace {

// Formats that write a pattern between slashes have to escape a slash; others may.
std::string with_plain_slashes(std::string_view pattern) {
  std::string plain;
  for (const regex::Token& token : regex::scan(pattern)) plain += token.escaped() == '/' ? "/" : token.text;
  return plain;
}

bool are_equal(const Value& one, const Value& other) {
  const auto are_equal_members = [](const Member& a, const Member& b) {
    return a.key == b.key && are_equal(a.value, b.value);
  };
  return one.kind() == other.kind() && one.text() == other.text() &&
         std::equal(one.items().begin(), one.items().end(), other.items().begin(), other.items().end(), are_equal) &&
         std::equal(one.members().begin(), one.members().end(), other.members().begin(), other.members().end(),
                    are_equal_members);
}

bool are_plainly_same(const Side& one, const Facts& its, const Side& other, const Facts& others) {
  for (auto mine = its.begin(), theirs = others.begin();; ++mine, ++theirs) {
    mine = std::find_if(mine, its.end(), [&](const Fact& fact) { return one.bearing_of(fact) != Bearing::None; });
    theirs =
        std::find_if(theirs, others.end(), [&](const Fact& fact) { return other.bearing_of(fact) != Bearing::None; });
    if (mine == its.end() || theirs == others.end()) return mine == its.end() && theirs == others.end();
    if (mine->feature != theirs->feature || mine->key != theirs->key || !mine->shapes.empty() ||
        !theirs->shapes.empty() || !are_equal(mine->value, theirs->value))
      return false;
  }
}

// A name with no dot is also one in the type's own namespace.
std::vector<std::string> full_aliases_of(const Type& type) {
  std::vector<std::string> names;
  for (const std::string& alias : aliases_in(type.facts)) {
    names.push_back(alias.substr(alias.starts_with('.') ? 1 : 0));
    if (alias.find('.') == std::string::npos) names.push_back(type.scope + "." + alias);
  }
  return names;
}

}  // namespace

std::string digest_of(Side& side, const Fact& fact) {
  if (UnreadPart::is(&fact)) return UnreadPart(fact).digest();
  if (fact.feature == Feature::ForeignKey) {
    const ForeignKey key(fact);
    const Type* target = key.has_target() ? &side.schema.types[key.target()] : nullptr;
    // A stored type that is no dataset has the path of its first use.
    const bool is_dataset = target != nullptr && !target->imported && !target->anonymous;
    return compact_json(Value::array({key.from(), key.to(),
                                      target == nullptr ? key.dataset()
                                      : is_dataset      ? target->path
                                                        : target->name}));
  }
  if (fact.feature == Feature::Pattern) return with_plain_slashes(fact.value.text());
  // The name of a key says nothing of the data, nor does the order of its parts.
  if (is_key(fact.feature)) return join(coremodels::members_of(fact.value), ",");
  const bool has_only_a_value = fact.shapes.empty() || side.bearing_of(fact) != Bearing::Rule;
  return has_only_a_value ? compact_json(fact.key) + canonical_json(fact.value) : side.digests().of(fact);
}

std::string digest_of(Side& side, const Condition& condition) {
  if (condition.choice != nullptr)
    return fmt::format("{}{}", condition.choice->required, compact_json(Value::strings(members_of(condition))));
  if (condition.shape != nullptr) return side.digests().of(*condition.shape);
  std::string digest = digest_of(side, *condition.fact);
  for (const char* key : {"then", "else"}) {
    const Fact* consequence =
        condition.fact->key == "if" ? find(*condition.siblings, Feature::Consequence, key) : nullptr;
    if (consequence != nullptr) digest += digest_of(side, *consequence);
  }
  return digest;
}

std::string digest_of(Side& side, const Branch& branch) {
  std::set<std::string> parts{std::to_string(static_cast<int>(branch.sort)) + describe(branch.scalar)};
  for (const Part& part : branch.parts) {
    if (!part->is(Shape::Kind::Scalar)) parts.insert(side.digests().of(*part.node));
  }
  for (const Reached<Fact>& fact : branch.facts)
    parts.insert(std::string(describe(fact->feature).name) + digest_of(side, *fact.node));
  for (const Condition& condition : branch.conditions) parts.insert(digest_of(side, condition));
  for (const Branch::Unevaluated& rule : branch.unevaluated) parts.insert(digest_of(side, *rule.fact));
  return join({parts.begin(), parts.end()}, " ");
}

bool are_plainly_same(const Side& one, const Shape& its, const Side& other, const Shape& others) {
  return its.kind == others.kind && !its.is(Shape::Kind::Reference) && its.nullable == others.nullable &&
         its.scalar == others.scalar && are_plainly_same(one, its.facts, other, others.facts) &&
         std::equal(its.members.begin(), its.members.end(), others.members.begin(), others.members.end(),
                    [&](const Shape& mine, const Shape& theirs) { return are_plainly_same(one, mine, other, theirs); });
}

bool are_plainly_same(const Side& one, const Element& its, const Side& other, const Element& others) {
  return its.name == others.name && its.required == others.required &&
         are_plainly_same(one, its.shape, other, others.shape) && are_plainly_same(one, its.facts, other, others.facts);
}

std::vector<std::string> aliases_in(const Facts& facts) {
  const Fact* aliases = find(facts, Feature::Aliases);
  return aliases != nullptr ? aliases->value.texts() : std::vector<std::string>{};
}

bool answers_to(const Type& reader, const Type& writer) {
  const std::vector<std::string> aliases = full_aliases_of(reader);
  return reader.name == writer.name ||
         std::find(aliases.begin(), aliases.end(), writer.qualified_name()) != aliases.end();
}

std::vector<std::optional<std::size_t>> pair_by_name(const std::vector<const Type*>& before,
                                                     const std::vector<const Type*>& after, bool loosely) {
  std::map<std::string, std::size_t> places;  // each name behind a mark of its kind
  for (std::size_t at = 0; at < after.size(); ++at) {
    places.try_emplace("full " + after[at]->qualified_name(), at);
    if (!loosely) continue;
    places.try_emplace("simple " + after[at]->name, at);
    for (const std::string& alias : full_aliases_of(*after[at])) places.try_emplace("alias " + alias, at);
  }
  std::vector<std::optional<std::size_t>> found;
  for (const Type* type : before) {
    std::vector<std::string> keys{"full " + type->qualified_name(), "alias " + type->qualified_name(),
                                  "simple " + type->name};
    for (const std::string& alias : loosely ? full_aliases_of(*type) : std::vector<std::string>())
      keys.push_back("full " + alias);
    const auto key =
        std::find_if(keys.begin(), keys.end(), [&](const std::string& one) { return places.contains(one); });
    found.push_back(key != keys.end() ? std::optional(places.at(*key)) : std::nullopt);
  }
  return found;
}

std::string Newcomers::hint_for(const std::string& digest, const std::string& lost) const {
  constexpr std::size_t kMostWeighed = 50;
  const auto found = names_.find(digest);
  if (found == names_.end() || found->second.size() > kMostWeighed) return "";
  const auto nearer = [&](const std::string& a, const std::string& b) {
    return std::pair(edit_distance(lost, a), a) < std::pair(edit_distance(lost, b), b);
  };
  return fmt::format("Possibly renamed to '{}'.",
                     *std::min_element(found->second.begin(), found->second.end(), nearer));
}

}  // namespace coremodels::comparison
