#include "connectors/metadata.hpp"

namespace coremodels {

const Value& vendor_metadata(const Facts& facts, std::string_view vendor) {
  static const Value none;
  const Fact* mixin = find(facts, Feature::Mixin, vendor);
  return mixin != nullptr ? mixin->value : none;
}

Value& edit_vendor_metadata(Facts& facts, std::string_view vendor) {
  for (Fact& fact : facts) {
    if (fact.feature == Feature::Mixin && fact.key == vendor) return fact.value;
  }
  return facts.emplace_back(Feature::Mixin, Value::object(), Span{}, std::string(vendor)).value;
}

}  // namespace coremodels
