#include "formats/sql/native.hpp"

#include <algorithm>

namespace coremodels::sql::native {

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
