#include "core/transform/context.hpp"

#include "core/text/files.hpp"
#include "core/text/output.hpp"

namespace coremodels {

namespace fs = std::filesystem;

namespace {

std::optional<std::string> read_from_disk(const fs::path& path) {
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return std::nullopt;
  protect(path, kInputRole);
  return read_bytes_if_present(path.string());
}

}  // namespace

const Source* Imports::open(const fs::path& file, const std::string& encoding,
                            const std::function<std::optional<std::string>()>& read) {
  if (const auto known = sources_.find(file); known != sources_.end()) return known->second.get();
  const std::optional<std::string> bytes = read();
  return sources_.emplace(file, bytes ? source_from_bytes(file.string(), *bytes, encoding) : nullptr)
      .first->second.get();
}

void DecodeContext::start_from(const Source& input) {
  if (!folders.empty()) by_path_[real_path_of(input.name())] = &input;
}

const Source* DecodeContext::open_import(const std::string& path, const Source* beside) {
  if (folders.empty() || fs::path(path).is_absolute()) return nullptr;
  std::vector<fs::path> candidates = folders;
  if (beside != nullptr) candidates.insert(candidates.begin(), fs::path(beside->name()).parent_path());
  for (const fs::path& folder : candidates) {
    const fs::path file = (folder / path).lexically_normal();
    const auto [entry, is_new] = by_path_.try_emplace(real_path_of(file));
    if (is_new)
      entry->second = imports->open(file, encoding, [&] { return read_file ? read_file(file) : read_from_disk(file); });
    if (entry->second != nullptr) return entry->second;
  }
  return nullptr;
}

std::string stem_of(const std::string& path) {
  fs::path stem = fs::path(path).stem();
  if (stem.extension() == ".schema") stem = stem.stem();
  const bool is_stream = path.starts_with('<') || path.starts_with("/dev/");
  return is_stream || stem.empty() ? "Root" : stem.string();
}

}  // namespace coremodels
