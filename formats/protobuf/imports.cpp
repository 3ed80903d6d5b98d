#include "formats/protobuf/imports.hpp"

namespace coremodels::protobuf {

const ImportedFiles::File& ImportedFiles::parse_once(const Source& source) {
  if (const auto known = files_.find(&source); known != files_.end()) return known->second;
  File parsed;
  parsed.parsed = parse(source, parsed.schema, true);
  const File& file = files_.emplace(&source, std::move(parsed)).first->second;
  for (TypeId id = 0; id < file.schema.types.size(); ++id)
    definitions_[file.schema.types[id].qualified_name()].push_back({&file, id});
  return file;
}

const std::vector<ImportedFiles::Definition>& ImportedFiles::definitions_of(const std::string& full_name) const {
  static const std::vector<Definition> none;
  const auto found = definitions_.find(full_name);
  return found != definitions_.end() ? found->second : none;
}

}  // namespace coremodels::protobuf
