#pragma once

#include <string>

#include "core/model/schema.hpp"

namespace coremodels::protobuf {

struct ParsedFile {
  std::string package;
  Facts facts;  // the package, imports, options, services, extensions and loose comments
};

// Adds the file's messages and enums to `schema`. A field's type is left as a name, in the spelling `kTypeName`.
ParsedFile parse(const Source& source, Schema& schema, bool imported);

}  // namespace coremodels::protobuf
