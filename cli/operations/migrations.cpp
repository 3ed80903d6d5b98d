#include "cli/operations/migrations.hpp"

#include <fmt/core.h>

#include "core/text/error.hpp"
#include "core/text/files.hpp"
#include "core/text/strings.hpp"
#include "formats/sql/sql.hpp"

namespace coremodels {

namespace fs = std::filesystem;

std::vector<MigrationFolder> migration_folders(FileTree& tree, const std::string& root,
                                               const std::vector<std::string>& files, const Format* only,
                                               const MigrationOptions& options) {
  if (only != nullptr && only->name != sql::kName) return {};
  return sql::migrations::find_folders(
      root, files,
      [&](const std::string& file) {
        return source_from_bytes(file, tree.read(fs::path(root) / file).value_or(""), options.encoding)->bytes();
      },
      options);
}

void leave_out(const std::vector<MigrationFolder>& folders, std::vector<std::string>& files) {
  for (const MigrationFolder& folder : folders)
    std::erase_if(files, [&](const std::string& file) { return folder.files.contains(file); });
}

std::unique_ptr<Source> read_schema(const std::string& path, const MigrationOptions& options) {
  std::error_code ignored;
  if (!fs::is_directory(path, ignored)) return read_source(path, options.encoding);
  FileTree disk;
  const std::vector<MigrationFolder> folders = migration_folders(disk, path, disk.files_in(path), nullptr, options);
  if (folders.size() == 1) return sql::migrations::manifest_of(path, folders.front(), options);
  throw InputError::in_file(
      path, folders.empty()
                ? "This is a folder, and one schema is needed here. If it holds migrations, give --migrations."
                : fmt::format("The folder holds several of migrations. Name one: {}.",
                              join(collect(folders, &MigrationFolder::path), ", ")));
}

std::unique_ptr<Source> read_schema(const Access& access, const std::string& path, const MigrationOptions& options) {
  access.require(path);
  std::error_code ignored;
  const bool has_scripts = fs::is_directory(path, ignored) && require_scripts(access, path, FileTree().files_in(path));
  return has_scripts ? read_schema(path, options) : access.read(path, options.encoding);
}

bool require_scripts(const Access& access, const std::string& root, const std::vector<std::string>& files) {
  using sql::migrations::is_sql;
  if (std::ranges::none_of(files, is_sql)) return false;
  for (const std::string& file : files) {
    if (is_sql(file) || sql::migrations::may_be_changelog(file)) access.require(fs::path(root) / file);
  }
  return true;
}

}  // namespace coremodels
