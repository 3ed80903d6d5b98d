#pragma once

#include "core/audit/connector.hpp"

namespace coremodels {

struct ImportCounts {
  std::size_t datasets_added = 0;
  std::size_t datasets_skipped = 0;
  std::size_t fields_added = 0;  // to datasets that were governed already
  std::size_t edges_added = 0;   // or given columns that they lacked
  std::size_t edges_skipped = 0;
  std::size_t nodes_enriched = 0;      // the new nodes that carry vendor metadata
  std::size_t datasets_completed = 0;  // by an artifact that their first import did not have

  bool adds_anything() const { return datasets_added + fields_added + edges_added + datasets_completed > 0; }
};

// Adds the datasets, fields and lineage that are new. What is governed is never changed or removed.
ImportCounts add_what_is_new(const Connector& connector, Estate& governed, const Estate& fresh);

}  // namespace coremodels
