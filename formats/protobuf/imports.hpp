#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "formats/protobuf/parser.hpp"

namespace coremodels::protobuf {

// The imported files of a run, each parsed once. Their types are not linked.
class ImportedFiles {
 public:
  struct File {
    Schema schema;
    ParsedFile parsed;
  };
  struct Definition {
    const File* file;
    TypeId id;
  };

  const File& parse_once(const Source& source);
  // In any of the files, imported by the one in hand or not.
  const std::vector<Definition>& definitions_of(const std::string& full_name) const;

 private:
  std::map<const Source*, File> files_;
  std::unordered_map<std::string, std::vector<Definition>> definitions_;
};

}  // namespace coremodels::protobuf
