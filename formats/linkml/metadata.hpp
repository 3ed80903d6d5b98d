#pragma once

#include "formats/linkml/document.hpp"
#include "formats/linkml/keys.hpp"

namespace coremodels::linkml {

// What `deprecated` says when the model has the mark and no reason.
constexpr std::string_view kNoReason = "deprecated";

struct Identity {
  std::string_view key{};  // the one that states the definition's own IRI
  std::string implicit{};  // the IRI that it has without that key, if any
};

// Takes all the keys that are left: descriptions, mappings and the like become the model's facts, the rest native ones.
Facts read_metadata(Keys& keys, const Document& document, const Identity& identity = {});

}  // namespace coremodels::linkml
