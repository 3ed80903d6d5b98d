#pragma once

#include <optional>
#include <string>

#include "cli/mcp/tool.hpp"

namespace coremodels::mcp {

struct Outcome {
  Value result;  // with `isError` if the tool failed
  bool is_forbidden = false;
};

// The tools that a host's caller may use, as MCP lists and answers them.
class Toolbox {
 public:
  explicit Toolbox(const Host& host);

  // With three for each vendor that has an estate in the graph now, and for each live connector.
  Value list() const;
  // None for a tool that is not listed.
  std::optional<Outcome> call(const std::string& name, Value arguments) const;

 private:
  std::set<std::string> vendors() const;

  const Host& host_;
  Tools live_;
};

// As a caller on another machine has it.
const Tool& remote_tool(std::string_view name);

}  // namespace coremodels::mcp
