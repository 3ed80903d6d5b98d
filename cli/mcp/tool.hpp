#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cli/mcp/window.hpp"
#include "cli/operations/access.hpp"
#include "cli/operations/administer.hpp"
#include "cli/operations/configuration.hpp"
#include "cli/operations/meaning.hpp"
#include "cli/operations/team.hpp"

namespace coremodels::mcp {

class LiveConnector;
using LiveConnectors = std::vector<std::shared_ptr<LiveConnector>>;

// The caller's role in the project is too low.
struct Forbidden : InputError {
  using InputError::InputError;
};

// What the operator has settled.
struct Host {
  bool is_remote() const { return caller.has_value(); }
  Visibility visibility() const;
  // To a caller who is no member, the project is not there. `what` starts the sentence of a refusal.
  void require(MemberRole needed, const std::string& project, std::string_view what) const;

  MemberRole role;  // no tool that needs more is served; with no `caller`, it is the user's in each project
  Access access;
  // Is asked at each call, so that a changed configuration is seen.
  std::function<Workspace()> workspace;
  std::optional<Caller> caller{};  // one on another machine, who names no file and for whom none is saved
  LiveConnectors connectors{};
};

// One call, with arguments that fit the tool's schema.
class Call {
 public:
  Call(const Host& its_host, Value arguments) : host(its_host), window(arguments), arguments_(std::move(arguments)) {}

  const Value& operator[](std::string_view name) const { return arguments_[name]; }
  bool has(std::string_view name) const { return arguments_.find(name) != nullptr; }
  std::string text(std::string_view name, const std::string& otherwise = "") const {
    return has(name) ? arguments_[name].text() : otherwise;
  }

  void require(MemberRole needed, std::string_view what) const { host.require(needed, text("graphProjectId"), what); }
  const Configuration& configuration() const { return workspace().configuration; }
  // With `graphProjectId`, `spaces` and `spaceId`.
  GraphChoice graph() const;
  Scope scope() const { return {graph(), text("estate")}; }
  // `VENDOR` or `VENDOR:NAME`, from two arguments.
  std::string estate(std::string_view vendor = "vendor", std::string_view name = "projectName") const;
  // From the argument that holds its text, or the one that holds its path; null if neither is given.
  std::unique_ptr<Source> find_source(std::string_view text_name, std::string_view path_name) const;
  std::unique_ptr<Source> source(std::string_view text_name, std::string_view path_name) const;
  MigrationOptions migration_options(MigrationOptions configured) const;
  std::int64_t milliseconds() const {
    return (std::chrono::steady_clock::now() - started_) / std::chrono::milliseconds(1);
  }

  const Host& host;
  Window window;

 private:
  const Workspace& workspace() const;

  Value arguments_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  mutable std::optional<Workspace> workspace_;
};

// One row of the table of tools.
struct Tool {
  enum class Effect : std::uint8_t { None, SavesFile, AddsToGraph, RewritesLinks };
  enum class Size : std::uint8_t { Small, Paged, FitsItself };

  std::string name;
  std::string title;
  std::string description;
  std::vector<Member> arguments;  // one that names local files ends in Path or Paths
  std::vector<std::string> required{};
  std::function<Value(const Call&)> run;
  Size size = Size::Paged;
  MemberRole role = MemberRole::Viewer;
  Effect effect = Effect::None;
  bool is_open_world = false;
  std::string vendor{};  // then it is served only where that vendor has an estate
};

using Tools = std::vector<Tool>;
Tools conversion_tools();
Tools gate_tools();
Tools estate_tools();
Tools meaning_tools();
Tools guidance_tools();
Tools entity_tools(const Connector& connector);
Tools live_tools(const std::shared_ptr<LiveConnector>& connector);

std::string instructions();
// For a tool whose paths may be folders.
Member migrations_argument();
Member placeholders_argument();

std::vector<Member> joined(std::vector<Member> first, std::vector<Member> second);

}  // namespace coremodels::mcp
