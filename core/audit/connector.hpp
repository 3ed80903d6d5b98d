#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/audit/finding.hpp"
#include "core/model/estate.hpp"
#include "core/transform/ledger.hpp"

namespace coremodels {

// A name may come several times: those files are pages of one reply.
struct Artifact {
  std::string_view name;
  const Source* source;
};

struct ArtifactKind {
  std::string_view name;
  std::string_view description;
};

struct Reading {
  Estate estate;
  Ledger lossiness;
  Value facts;  // a few counts, for `status`
};

// A conformance rule: its record and its check, side by side. The engine stamps each finding with the record.
struct Rule {
  using Flag = std::function<void(const Type& dataset, std::string message, std::string detail)>;

  std::string_view code;
  Severity severity;
  void (*check)(const Estate& estate, const Flag& flag);
};

// One row of the table of vendors.
struct Connector {
  std::string_view name;
  std::string_view title;
  std::string_view default_estate;
  std::span<const ArtifactKind> artifacts;  // the first is required
  Reading (*read)(const std::vector<Artifact>& artifacts);
  std::span<const Rule> rules;
};

}  // namespace coremodels
