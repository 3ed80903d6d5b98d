#pragma once

#include <string>

namespace coremodels {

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
