#include "formats/sql/native.hpp"

#include <algorithm>

#include "core/model/walk.hpp"
#include "core/text/digest.hpp"
#include "core/text/json.hpp"

namespace coremodels::sql::native {

std::string digest_of(const Shape& shape, const Schema& schema) {
  std::string text;
  walk(shape, [&](const Shape& part) {
    text += {static_cast<char>(part.kind), static_cast<char>(part.nullable)};
    if (part.is(Shape::Kind::Scalar)) text += describe(part.scalar);
    for (const Fact& fact : part.facts) text.append(describe(fact.feature).name).append(compact_json(fact.value));
    const Type* taxonomy = schema.taxonomy_of(part);
    if (taxonomy == nullptr || !taxonomy->anonymous) return;
    for (const Term& term : taxonomy->terms) text += compact_json(term.name);
  });
  return digest16(text);
}

bool is(const Fact& fact, std::string_view key) {
  const bool is_native = fact.feature == Feature::Spelling || fact.feature == Feature::NativeNote ||
                         fact.feature == Feature::NativeConstraint;
  return is_native && fact.key == key;
}

const Fact* find(const Facts& facts, std::string_view key) {
  const auto found = std::find_if(facts.begin(), facts.end(), [&](const Fact& fact) { return is(fact, key); });
  return found != facts.end() ? &*found : nullptr;
}

}  // namespace coremodels::sql::native
