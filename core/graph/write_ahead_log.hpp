#pragma once

#include <string>

#include "core/graph/sqlite.hpp"

namespace coremodels {

// While it lives, no reader of the graph waits for a writer. Afterwards the graph is one file again.
class WriteAheadLog {
 public:
  explicit WriteAheadLog(const std::string& path);
  ~WriteAheadLog();
  WriteAheadLog(const WriteAheadLog&) = delete;
  WriteAheadLog& operator=(const WriteAheadLog&) = delete;

 private:
  Database database_;
};

}  // namespace coremodels
