#pragma once

#include <optional>
#include <string>
#include <vector>

namespace coremodels {

// The files of one commit of the repository around the working directory, by paths from that directory.
class Commit {
 public:
  explicit Commit(const std::string& reference);

  std::vector<std::string> files_under(const std::string& path) const;
  std::optional<std::string> read(const std::string& path) const;

 private:
  std::string id_;
};

}  // namespace coremodels
