#pragma once

#include <string>

#include "core/model/estate.hpp"

// All that generated code and encoded data depend on, said in the model's terms, so that the one comparison sees each
// change to it. Packages, services and enums become records, and RPCs, extensions and enum values their fields. The
// rest are notes under these keys.
namespace coremodels::protobuf {

constexpr const char* kPackage = "package";
constexpr const char* kFullName = "full name";
constexpr const char* kTypeKind = "kind of type";
constexpr const char* kOneof = "oneof";
constexpr const char* kOneofMember = "member of oneof";
constexpr const char* kFileOption = "file option ";  // and its name
constexpr const char* kNoAccessor = "no_standard_descriptor_accessor";
constexpr const char* kDeclaredName = "name";
constexpr const char* kDeclaredType = "type";
constexpr const char* kExtensionRanges = "extension ranges";

// What a member of such a record is. It rides on the element as a spelling.
struct Declaration {
  static Declaration of(const Element& member);
  void add_to(Element& member) const;

  std::string what;  // "field", "extension", "value" or "RPC"
  std::string name;  // its own; the element has that of the member which had its number
  std::string slot;  // the number, with the message that an extension extends
  std::string label{};
  std::string type{};
  std::string kind{};
  std::string key{};
  std::string json_name{};
  bool says_required = false;  // with a label: buf's rule on required fields passes over an edition's feature
  // Set where two versions are paired.
  bool has_number_reserved = false;  // in the other version
  bool has_name_reserved = false;
  bool widens_its_enum = false;  // its enum is another, of the same short name and with all the old values
};

// "message", "enum", "service" or "package".
std::string declared_as(const Type& type);

void spell_out_declarations(Estate& before, Estate& after);

}  // namespace coremodels::protobuf
