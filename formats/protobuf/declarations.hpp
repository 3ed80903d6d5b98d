#pragma once

#include "core/model/estate.hpp"

// All that generated code depends on, said in the model's terms, so that the one comparison sees each change to it.
// Packages and services become datasets, and RPCs and extensions fields. The rest are notes under these keys.
namespace coremodels::protobuf {

constexpr const char* kDeclares = "declares";  // a spelling: "package", "service" or "extension"
constexpr const char* kReuses = "reuses";      // a spelling: what a new field's number was before
constexpr const char* kPackage = "package";
constexpr const char* kFullName = "full name";
constexpr const char* kOneof = "oneof";
constexpr const char* kOneofMember = "member of oneof";
constexpr const char* kFileOption = "file option ";  // and its name
constexpr const char* kNoAccessor = "no_standard_descriptor_accessor";

void spell_out_declarations(Estate& before, Estate& after);

}  // namespace coremodels::protobuf
