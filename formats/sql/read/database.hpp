#pragma once

#include <optional>

#include "formats/sql/migrations/run.hpp"

namespace coremodels::sql {

// What a script, or a folder of migrations, leaves in an empty database.
class Database {
 public:
  Database(const Source& source, DecodeContext& context);

  Catalog& catalog() { return run_ ? run_->catalog() : *catalog_; }
  // How it came about.
  Facts history() const { return run_ ? run_->history() : migrations::events_of(*catalog_, {}); }

 private:
  std::optional<migrations::Run> run_;
  std::optional<Catalog> catalog_;
};

Schema schema_of(const Catalog& catalog);

}  // namespace coremodels::sql
