#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "core/text/source.hpp"

// The graph as sorted lines, for git. Users keep these bytes: see docs/graph.md before changing one.
namespace coremodels {

constexpr std::int64_t kGraphVersion = 1;
std::string newer_version_message(std::int64_t version);

// One record of the graph. The parts of its key that do not apply are empty.
struct Row {
  std::string project;  // its name
  std::string estate;   // VENDOR:NAME
  std::string dataset;  // its subject
  std::string kind;
  std::string part;
  std::string name;
  std::string value;  // JSON, on one line

  auto operator<=>(const Row&) const = default;
};

bool is_text_form(const std::string& path);
void read_text_form(const Source& source, const std::function<void(const Row&)>& visit);
std::string text_form_of(const std::vector<Row>& rows);

// Makes the writers of one file queue. The file itself is replaced by each, so its folder is what they hold.
class FolderLock {
 public:
  explicit FolderLock(const std::string& file);
  ~FolderLock();
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

 private:
  int descriptor_;
};

}  // namespace coremodels
