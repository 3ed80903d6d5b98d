#include "core/graph/write_ahead_log.hpp"

#include "core/text/error.hpp"

namespace coremodels {

// The query makes this connection hold the log open, which each other one would else have to set up and fold back.
WriteAheadLog::WriteAheadLog(const std::string& path) : database_(path, Database::Place::ExistingFile) {
  database_.execute("PRAGMA journal_mode = WAL; SELECT count(*) FROM sqlite_schema");
}

WriteAheadLog::~WriteAheadLog() {
  try {
    database_.execute("PRAGMA busy_timeout = 1000; PRAGMA journal_mode = DELETE");
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): another process has it open, and it is whole as it is
  }
}

}  // namespace coremodels
