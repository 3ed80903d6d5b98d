#pragma once

#include <string>
#include <vector>

#include "cli/operations/gate.hpp"
#include "core/compare/change.hpp"

namespace coremodels {

// What the comparison of two versions of one file gave.
struct FileVerdict {
  const FileVersions* file;
  std::vector<Finding> findings{};
  Ledger lossiness{};
  Versions<std::size_t> types{};
  std::string fingerprint{};
};

// One for each file, but those that are parts of another. `rules` is empty for each format's usual ones.
std::vector<FileVerdict> judge_files(const std::vector<FileVersions>& files, Compatibility mode,
                                     const std::string& rules);

}  // namespace coremodels
