#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/model/schema.hpp"

namespace coremodels::avro {

// A thing of the writer's schema, or of the reader's, that the other has no answer to.
struct Obstacle {
  enum class Kind : std::uint8_t {
    Field,      // the reader's has no default, and the writer has none of its name
    TopLevel,   // the writer's named type, which the reader lacks
    Unpaired,   // the same, among types that have no top level
    Type,       // the writer's, which none of the reader's matches
    Null,       // the writer's
    Narrowing,  // Avro promotes the reader's type to the writer's, and not back
    Name,       // two named types of one kind, and no alias
    Size,       // of a fixed
    Symbols,    // the writer's, and the reader's enum has no default
  };
  // Where it stands in one of the two schemas. What is not there is null.
  struct Side {
    const Type* owner = nullptr;
    const Element* field = nullptr;
    std::string type{};  // as Avro spells it: "long", "array of string", "[null, shop.Order]"
  };

  Kind kind;
  Side reader;
  Side writer;
  std::string lacking{};  // the writer's types or symbols
};

// All that keeps `reader` from reading some data written under `writer`, by Avro's schema resolution. A default that
// does not fit its field serves only if `trusts_defaults`.
std::vector<Obstacle> resolve(const Schema& reader, const Schema& writer, bool trusts_defaults);

}  // namespace coremodels::avro
