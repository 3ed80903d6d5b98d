#pragma once

#include <string>

#include "core/model/schema.hpp"

// A LinkML source spreads one field over shared slots, parents, usages and imports. Spelling facts record how, and that
// layout holds for as long as the model is the one that was read.
namespace coremodels::linkml {

// Keys of Spelling facts. Beside these, a type has its own keys under the name of its section.
constexpr std::string_view kBody = "body";                // of the schema
constexpr std::string_view kFingerprint = "fingerprint";  // of the model as it was read
constexpr std::string_view kPrefixes = "prefixes";        // those of all files
constexpr std::string_view kSlotName = "slot name";       // of an element that is named by its alias
constexpr std::string_view kSharedSlot = "shared slot";   // the element from which that definition is written
constexpr std::string_view kDictionary = "dictionary";    // shapes: the class whose objects a map holds by their key

// The key of the note on the namespace of implicit IRIs, where the id does not give it.
constexpr std::string_view kDefaultSpace = "default_prefix";

std::string_view slot_name_of(const Element& element);

std::string fingerprint(const Schema& schema);
bool keeps_layout(const Schema& schema);

}  // namespace coremodels::linkml
