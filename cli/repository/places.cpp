#include "cli/repository/places.hpp"

#include "cli/operations/file_tree.hpp"
#include "cli/operations/folders.hpp"
#include "core/text/error.hpp"
#include "core/text/files.hpp"
#include "core/text/strings.hpp"
#include "formats/protobuf/protobuf.hpp"
#include "formats/registry.hpp"

namespace coremodels {

namespace fs = std::filesystem;

namespace {

// A folder, and the one format that is taken from it, if not all are.
using Scope = std::pair<fs::path, std::string>;

class Placer {
 public:
  Placer(const SchemaFiles& found, const std::vector<std::string>& all) : found_(found) {
    for (const fs::path file : all) {
      const bool is_schema = found.schemas.contains(file) || found.parts.contains(file);
      const bool is_neutral = file.extension() == ".md" || file.filename().string().starts_with("buf.");
      for (fs::path folder = file.parent_path(); !folder.empty(); folder = folder.parent_path()) {
        if (is_schema || !is_neutral) ++(is_schema ? counts_[folder].schemas : counts_[folder].others);
      }
    }
  }

  std::vector<Inventory::Estate> run() {
    std::set<Scope> chosen;
    for (const auto& [file, schema] : found_.schemas) {
      Scope scope{widest_folder(file, ""), ""};
      // Generated code often stands beside these.
      if (scope.first.empty() && schema.format == protobuf::kName)
        scope = {widest_folder(file, schema.format), schema.format};
      if (!scope.first.empty()) chosen.insert(scope);
    }
    std::map<std::pair<Scope, bool>, std::vector<std::string>> groups;  // with whether the folder stands for them
    for (const auto& [file, schema] : found_.schemas) {
      std::pair<Scope, bool> group{{fs::path(file).parent_path(), schema.format}, false};
      for (fs::path folder = group.first.first; !folder.empty(); folder = folder.parent_path()) {
        for (const Scope& scope : {Scope{folder, schema.format}, Scope{folder, ""}}) {
          if (chosen.contains(scope)) group = {scope, true};
        }
      }
      groups[group].push_back(file);
    }
    std::vector<Inventory::Estate> estates;
    estates.reserve(groups.size());
    for (const auto& [group, files] : groups) estates.push_back(estate_for(group.first, group.second, files));
    return estates;
  }

 private:
  struct Counts {
    std::size_t schemas = 0;
    std::size_t others = 0;
  };

  Inventory::Estate estate_for(const Scope& scope, bool is_whole, const std::vector<std::string>& files) const {
    const std::string folder = scope.first.empty() ? "." : scope.first;
    std::set<std::string> titles;
    std::set<std::string> includes;
    for (const std::string& file : files) {
      const SchemaFile& schema = found_.schemas.at(file);
      titles.insert(schema.title);
      includes.insert(schema.includes.begin(), schema.includes.end());
    }
    if (is_whole) includes.erase(folder);
    return {"schema",
            "schema",
            is_whole || files.size() > 1 ? folder : files.front(),
            join({titles.begin(), titles.end()}, ", "),
            is_whole ? std::vector{folder} : files,
            is_whole ? scope.second : "",
            {includes.begin(), includes.end()}};
  }

  // Empty if not even its own will do. A folder above is taken if it has more schemas, or a name that says what it is.
  fs::path widest_folder(const fs::path& file, const std::string& format) {
    fs::path best;
    for (fs::path folder = file.parent_path(); !folder.empty(); folder = folder.parent_path()) {
      const Counts& counts = counts_[folder];
      if ((format.empty() && counts.others > counts.schemas) || !is_clean({folder, format})) break;
      if (best.empty() || counts.schemas > counts_[best].schemas ||
          is_one_of(lower_case(folder.filename().string()),
                    {"proto", "protos", "protobuf", "schema", "schemas", "avro", "contracts", "api", "apis"}))
        best = folder;
    }
    return best;
  }

  // Whether the gate would take nothing there but what was found. It sees the files that git ignores too.
  bool is_clean(const Scope& scope) {
    const auto [entry, is_new] = clean_.try_emplace(scope, false);
    if (!is_new) return entry->second;
    const Format* only = scope.second.empty() ? nullptr : &source_format(scope.second);
    try {
      entry->second = std::ranges::all_of(FileTree().files_in(scope.first), [&](const std::string& inside) {
        const std::string file = scope.first / inside;
        return found_.schemas.contains(file) || found_.parts.contains(file) || !is_worth_a_look(file, only) ||
               role_in_folder(*peek_source(file), only) == FileRole::Unrelated;
      });
    } catch (const InputError&) {
      return false;
    }
    return entry->second;
  }

  const SchemaFiles& found_;
  std::map<fs::path, Counts> counts_;
  std::map<Scope, bool> clean_;
};

}  // namespace

std::vector<Inventory::Estate> estates_of(const SchemaFiles& found, const std::vector<std::string>& all) {
  return Placer(found, all).run();
}

}  // namespace coremodels
