#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/mcp/tool.hpp"

namespace coremodels::mcp {

// One vendor's estates in a project.
struct Origin {
  const Connector& connector;
  GraphChoice graph;
  std::string estate_name;  // empty for all of them
  const Configuration& configuration;
};

using RecordVisitor = std::function<void(Value record)>;

// A kind of record that the graph can tell of an estate.
struct EstateEntity {
  std::string name;
  std::string description;
  Value schema;
  // `is_detailed` asks for `detail` too, which is costly and large.
  void (*for_each)(const Origin& origin, bool is_detailed, const RecordVisitor& visit);
  bool can_download = false;
  std::string detail{};
};

const std::vector<EstateEntity>& estate_entities();

std::vector<EstateRecord> estates_of(const Origin& origin);  // at least one
// The verdict on the estate's last recorded or imported reading.
Report last_verdict(const Origin& origin, const EstateRecord& estate);

}  // namespace coremodels::mcp
