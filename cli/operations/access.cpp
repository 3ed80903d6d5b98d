#include "cli/operations/access.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/operations/file_tree.hpp"
#include "core/text/error.hpp"
#include "core/text/files.hpp"
#include "core/text/strings.hpp"

namespace coremodels {

namespace fs = std::filesystem;

namespace {

// The file is opened by the very path that was checked.
std::optional<std::string> read_plain_file(const fs::path& path) {
  std::error_code ignored;
  const fs::path real = real_path_of(path);
  return fs::is_regular_file(path, ignored) && fs::is_regular_file(real, ignored) ? read_bytes_if_present(real.string())
                                                                                  : std::nullopt;
}

}  // namespace

Access::Access(http::Trust trust, const std::vector<std::string>& folders)
    : trust_(std::move(trust)), folders_(std::in_place) {
  for (const std::string& folder : folders) {
    if (!fs::is_directory(folder)) throw InputError::in_file(folder, "--allow-dir names no folder.");
    folders_->push_back(fs::canonical(folder));
  }
}

bool Access::reaches(const fs::path& path) const {
  if (!folders_) return true;
  const fs::path real = real_path_of(path);
  return std::any_of(folders_->begin(), folders_->end(),
                     [&](const fs::path& folder) { return is_within(real, folder); });
}

void Access::require(const std::string& path) const {
  if (reaches(path)) return;
  throw InputError(
      fmt::format("The path '{}' leads outside the allowed folders: {}. The operator adds one with --allow-dir.", path,
                  join({folders_->begin(), folders_->end()}, ", ")));
}

std::unique_ptr<Source> Access::read(const std::string& path, const std::string& encoding) const {
  if (!folders_) return read_source(path, encoding);
  require(path);
  const std::optional<std::string> bytes = read_plain_file(path);
  if (!bytes) throw InputError(fmt::format("There is no file at '{}'.", path));
  return source_from_bytes(path, *bytes, encoding);
}

std::unique_ptr<Source> Access::peek(const std::string& path, const std::string& encoding) const {
  return folders_ ? read(path, encoding) : peek_source(path, encoding);
}

DecodeContext::ReadFile Access::import_reader() const {
  if (!folders_) return nullptr;
  return [this](const fs::path& path) { return reaches(path) ? read_plain_file(path) : std::nullopt; };
}

}  // namespace coremodels
