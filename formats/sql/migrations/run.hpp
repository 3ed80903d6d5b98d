#pragma once

#include "core/transform/context.hpp"
#include "formats/sql/migrations/folder.hpp"
#include "formats/sql/read/catalog.hpp"

namespace coremodels::sql::migrations {

// Applies the steps of a manifest.
class Run {
 public:
  Run(const Source& manifest, DecodeContext& context);

  Catalog& catalog() { return catalog_; }
  Facts history() const;

 private:
  std::vector<const Source*> open_steps(const Source& manifest);
  Grammar choose_grammar(const Source& manifest) const;
  void run_file(const Step& step, const Source& source);

  DecodeContext& context_;
  Manifest manifest_;
  std::vector<const Source*> sources_;  // of each step
  Catalog catalog_;
  Facts steps_;
};

// What the journal says, as facts. `steps` has the name of each, and none for a script.
Facts events_of(const Catalog& catalog, const std::vector<std::string>& steps);

}  // namespace coremodels::sql::migrations
