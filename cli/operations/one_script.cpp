#include "cli/operations/one_script.hpp"

#include <set>

#include "core/text/error.hpp"
#include "core/text/files.hpp"
#include "core/text/strings.hpp"
#include "formats/registry.hpp"
#include "formats/sql/migrations/folder.hpp"
#include "formats/sql/read/script.hpp"
#include "formats/sql/sql.hpp"

namespace coremodels {
namespace {

namespace fs = std::filesystem;

bool is_script_file(const ModelFile& file) {
  std::error_code ignored;
  return lower_case(file.source->name()).ends_with(".sql") && fs::is_regular_file(file.source->name(), ignored);
}

bool are_parts_of_one_script(const std::vector<ModelFile>& files, const TransformRequest& request) {
  std::set<std::string> made;
  std::set<const sql::Dialect*> dialects;
  for (const ModelFile& file : files) {
    DecodeContext context;
    context.encoding = request.encoding;
    context.folders = file.folders;
    if (!request.source_vendor.empty()) context.vendor = checked_vendor(sql::format(), request.source_vendor);
    try {
      for (const Type& type : decode(sql::format(), *file.source, context).types) {
        if (!type.anonymous && !made.insert(type.qualified_name()).second) return false;
      }
      if (!context.vendor.empty()) continue;
      if (const sql::Grammar grammar = sql::detect_grammar(*file.source); grammar.is_settled)
        dialects.insert(grammar.dialect);
    } catch (const InputError&) {
      continue;  // it may need the others; if not, the script as a whole reports it
    }
  }
  return dialects.size() <= 1;
}

// The nearest folder that holds them all, as short as it can be said from the working directory.
fs::path folder_of_all(const std::vector<ModelFile>& files) {
  fs::path folder = real_path_of(files.front().source->name()).parent_path();
  for (const ModelFile& file : files) {
    while (!is_within(real_path_of(file.source->name()), folder) && folder.has_relative_path())
      folder = folder.parent_path();
  }
  const fs::path here = real_path_of(fs::current_path());
  return is_within(folder, here) ? folder.lexically_relative(here) : folder;
}

}  // namespace

std::optional<ModelFile> as_one_script(const std::vector<ModelFile>& files, const TransformRequest& request) {
  const bool may_be_sql = request.from.empty() || &source_format(request.from) == &sql::format();
  if (!may_be_sql || !std::ranges::all_of(files, is_script_file) || !are_parts_of_one_script(files, request))
    return std::nullopt;
  const fs::path root = folder_of_all(files);
  sql::migrations::Folder scripts{.path = "", .has_history = false};
  for (const ModelFile& file : files)
    scripts.steps.push_back({real_path_of(file.source->name()).lexically_relative(real_path_of(root)), ""});
  return ModelFile{sql::migrations::manifest_of(root, scripts, {}), files.front().folders};
}

}  // namespace coremodels
