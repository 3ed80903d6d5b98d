#pragma once

#include <optional>
#include <string>

#include "cli/mcp/tool.hpp"

namespace coremodels::mcp {

// The tools that a host's caller may use, as MCP lists and answers them.
class Toolbox {
 public:
  explicit Toolbox(const Host& host);

  // With three for each vendor that has an estate in the graph now.
  Value list() const;
  // None for a tool that is not listed. A failure of the tool is a result with `isError`.
  std::optional<Value> call(const std::string& name, Value arguments) const;

 private:
  Tools vendor_tools() const;

  const Host& host_;
  Tools fixed_;
};

}  // namespace coremodels::mcp
