#include "core/transform/context.hpp"

#include "core/text/files.hpp"

namespace coremodels {

namespace fs = std::filesystem;

void DecodeContext::start_from(const Source& input) {
  std::error_code error;
  const fs::path real = fs::canonical(input.name(), error);
  if (!error) by_path_[real] = &input;
}

const Source* DecodeContext::open_import(const std::string& path, const Source* beside) {
  if (folders.empty() || fs::path(path).is_absolute()) return nullptr;
  std::vector<fs::path> candidates = folders;
  if (beside != nullptr) candidates.insert(candidates.begin(), fs::path(beside->name()).parent_path());
  for (const fs::path& folder : candidates) {
    std::error_code error;
    const fs::path real = fs::canonical(folder / path, error);
    if (error || !fs::is_regular_file(real, error)) continue;
    if (!by_path_.contains(real)) {
      opened_.push_back(read_source((folder / path).lexically_normal().string()));
      by_path_[real] = opened_.back().get();
    }
    return by_path_[real];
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
