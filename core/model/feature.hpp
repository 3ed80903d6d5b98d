#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace coremodels {

// What a fact says. Unless noted, its content is `Fact::value`.
enum class Feature : std::uint8_t {
  Description,  // key: its language, where there are several; the first is the one for a target with one place
  Label,        // likewise
  Comment,
  Default,  // as JSON: RFC 3339 for dates and times, base64 for bytes
  Examples,
  Deprecated,
  // key: the standard's prefix, used once on a node; value: an IRI. The first is the node's own IRI, and any other is
  // an exact match. On the schema it names the vocabulary as a whole.
  Mapping,
  Aliases,
  Abstract,  // a record that exists to be inherited from
  Version,   // of the schema
  Namespace,
  Import,
  Service,     // key: its name
  Extension,   // a declaration that the source's own annotations rely on; shapes: the types that it uses
  Number,      // the wire number of a field or an enum value
  Reserved,    // numbers or names that must not be used again: see facts/reservation.hpp
  NativeNote,  // key and value as the source format has them; no bearing on valid data
  Ignored,     // shapes: what the source spells out and its own format does not apply
  Unread,      // input that was passed over; no format writes it

  Minimum,
  ExclusiveMinimum,
  Maximum,
  ExclusiveMaximum,
  MultipleOf,
  MinLength,  // characters of a string, or octets of bytes
  MaxLength,
  Pattern,  // ECMA-262, unanchored
  Format,
  MinItems,
  MaxItems,
  UniqueItems,
  Tuple,  // shapes: the leading items
  MinEntries,
  MaxEntries,
  RequiredNames,   // names that must be present and are no declared element
  OpenContent,     // shapes: what the undeclared members of a record hold; a record without it is closed
  PatternContent,  // key: a pattern of member names; shapes: what they hold

  AllowedValues,  // a closed set that is not all text, which a taxonomy would be
  Untyped,        // values of other kinds than this one are valid too
  Exclusive,      // a value may match only one branch of the union
  AllOf,          // shapes: each must match as well
  AnyOf,          // shapes: one or more must match as well
  OneOf,          // shapes: exactly one must match as well
  Condition,      // key: the rule's name; shapes: a test, which declares no data
  Consequence,    // key: the rule's name; shapes: what must match when a condition holds
  Unevaluated,    // key: the rule's name; shapes: what the members that no other rule covers hold
  Extends,        // shapes: the parents, whose elements the record has unless it declares them itself

  PrimaryKey,  // element names
  UniqueKey,   // element names
  ForeignKey,  // see facts/keys.hpp. Each referring element holds a key of the other record, or a list of keys
  Generated,   // the store makes up this element's value
  Cursor,      // the element by which a reader finds what is new
  Contract,    // the producer refuses to build the dataset unless it is as declared
  Owner,

  NativeConstraint,  // key and value as the source format has them; it bears on valid data
  NativeType,        // the exact type, where the shape is only near it
  Unresolved,        // the name of a type that was not found

  Spelling,  // how the source wrote what other facts say: nothing is lost with it
  Mixin,     // key: a vendor; value: its metadata
};

enum class Role : std::uint8_t {
  Annotation,  // meaning that does not decide whether data is valid
  Constraint,  // bears on valid data
  Form,        // neither
};

// The values that a constraint tests; all others pass it.
enum class Domain : std::uint8_t { All, Number, Text, List, Object };

struct FeatureInfo {
  Feature feature;
  std::string_view name;  // in the stored graph: never renamed
  std::string_view noun;
  Role role;
  Domain domain = Domain::All;
};

const FeatureInfo& describe(Feature feature);
std::optional<Feature> feature_named(std::string_view name);

}  // namespace coremodels
