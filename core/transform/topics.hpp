#pragma once

#include <string_view>

#include "core/model/schema.hpp"
#include "core/transform/ledger.hpp"

// A native fact is in its format's own words. One with a key from here is still reported under the code for its kind.
namespace coremodels::topics {

constexpr std::string_view kDefault = "default";
constexpr std::string_view kIndex = "index";
constexpr std::string_view kHeirs = "heirs";  // a place takes the heirs of its record too; shapes: those, if any
// The member of a fact's value that names the topic where it has no key.
constexpr std::string_view kLeftOut = "left out";

inline Cause cause_when_lost(const Fact& fact) {
  const std::string_view topic = fact.key.empty() ? fact.value[kLeftOut].text() : fact.key;
  if (fact.feature == Feature::NativeNote && topic == kDefault) return Cause::DefaultDropped;
  if (fact.feature == Feature::NativeNote && topic == kIndex) return Cause::IndexDropped;
  if (fact.feature == Feature::NativeConstraint && topic == kHeirs) return Cause::TypeNarrowed;
  return coremodels::cause_when_lost(fact.feature);
}

}  // namespace coremodels::topics
