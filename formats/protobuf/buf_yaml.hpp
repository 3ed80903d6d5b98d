#pragma once

#include <filesystem>
#include <vector>

#include "core/transform/context.hpp"
#include "formats/protobuf/rules.hpp"

namespace coremodels::protobuf {

// What a `buf.yaml` says of the files of its modules: where imports start, and which changes are breaks.
class BufYaml {
 public:
  // The nearest one beside the file or above it, if the file is in one of its modules. It lives as long as the imports.
  static const BufYaml* of(const Source& file, DecodeContext& context);
  BufYaml(const Source& source, DecodeContext& context);

  void add_import_roots(DecodeContext& context) const;
  // Leaves with the schema, and with each of its types, the rules of its file.
  void add_rules(const Source& file, Schema& schema) const;

 private:
  struct Module {
    std::filesystem::path root;
    std::vector<std::string> excludes;
    Value breaking;
  };

  const Module* module_of(const std::filesystem::path& file) const;
  Rules rules_of(const Source& file, const std::string& package) const;
  bool lists(const std::vector<std::string>& paths, const std::filesystem::path& file) const;

  std::filesystem::path folder_;
  bool is_v1_ = false;
  std::vector<Module> modules_;
  std::vector<std::filesystem::path> roots_;
};

}  // namespace coremodels::protobuf
