#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/compare/use.hpp"
#include "core/model/schema.hpp"

namespace coremodels {

// What a change does to the set of valid data.
struct Effect {
  bool tightens = false;  // the new side refuses a value that the old one took
  bool relaxes = false;   // the reverse

  bool any() const { return tightens || relaxes; }
  Effect operator|(Effect other) const { return {tightens || other.tightens, relaxes || other.relaxes}; }
  Effect operator&(Effect other) const { return {tightens && other.tightens, relaxes && other.relaxes}; }
  bool operator==(const Effect&) const = default;
};
constexpr Effect kTightens{.tightens = true};
constexpr Effect kRelaxes{.relaxes = true};
constexpr Effect kEither{.tightens = true, .relaxes = true};

template <class Thing>
struct Versions {
  Thing before{};
  Thing after{};
};

struct Route;
namespace comparison {
class Sharing;
}

// Where a change was found: in which pair of types, and in which directions from the start of that.
struct Site {
  comparison::Sharing* sharing;
  std::size_t node;
  Effect reached;
};

struct Change {
  enum class Kind : std::uint8_t {
    DatasetAdded,
    FieldAdded,
    FieldsUnknown,
    NotCompared,
    DatasetRemoved,
    FieldRemoved,
    FieldRenamed,
    TypeRenamed,
    TypeChanged,
    TypeWidened,
    TypeNarrowed,
    NowOptional,
    NowRequired,
    KeyChanged,
    EnumWidened,
    EnumRemoved,
    EnumNarrowed,
    ConstraintRelaxed,
    ConstraintTightened,
    LineageRemoved,
    NumberChanged,
    ContractRemoved,
    CursorChanged,
    DefinitionChanged,
    NoteChanged,
  };

  Kind kind;
  Effect effect{};
  std::string dataset{};         // its subject
  std::string field{};           // the rest of the subject; empty for the dataset itself
  std::string part{};            // "Items: " inside a list
  std::string what{};            // "maximum length"; empty where the kind says it
  Versions<std::string> text{};  // empty for none
  std::string detail{};
  Span where{};  // in the new side

  // The nodes that it is about, where a side has them: the record, enum or named type, its field, and a fact.
  Versions<const Type*> type{};
  Versions<const Element*> element{};
  Versions<const Fact*> fact{};
  Feature feature = Feature::Spelling;  // of that fact

  // The directions in which data that starts at the root gets here. With no root, every dataset is one.
  Effect reached = kEither;
  Uses uses{};
  const Route* route = nullptr;  // for an example
  std::vector<Site> sites{};
};

// The roots from which data gets to one of these changes in this direction, sorted.
Uses roots_of(const std::vector<const Change*>& changes, Effect direction);

}  // namespace coremodels
