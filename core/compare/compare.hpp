#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/model/estate.hpp"

namespace coremodels {

struct Change {
  enum class Kind : std::uint8_t {
    DatasetAdded,
    FieldAdded,
    FieldsUnknown,
    DatasetRemoved,
    FieldRemoved,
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
  };

  // What it does to the set of valid data, where its kind does not say.
  enum class Effect : std::uint8_t { Either, Tightens, Relaxes };

  Kind kind;
  std::string dataset;  // its subject
  std::string field;    // the rest of the subject; empty for the dataset itself
  std::string detail;
  Span where;  // in the new side

  // DatasetAdded: the new side's type. FieldAdded, FieldRemoved: the record that lacks the element, and the element.
  TypeId type = 0;
  const Element* element = nullptr;
  Effect effect = Effect::Either;
};

// Every difference between two normalised estates that bears on valid data. Datasets pair by subject, fields by name.
std::vector<Change> compare(const Estate& before, const Estate& after);

}  // namespace coremodels
