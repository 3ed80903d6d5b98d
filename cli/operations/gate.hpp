#pragma once

#include <optional>
#include <vector>

#include "cli/operations/project.hpp"
#include "cli/operations/report.hpp"
#include "core/audit/policy.hpp"
#include "core/audit/reconcile.hpp"
#include "core/report/audit_markdown.hpp"

// The operations that give a verdict.
namespace coremodels {

struct Gate {
  // Beside markdown and JSON, the report can be had as sarif, junit, github or gitlab.
  Report report_on(std::vector<Audit> audits, bool is_one_estate) const;

  std::optional<Severity> fail_on = Severity::Error;  // and anything graver; none: never
  Policy policy{};
  std::size_t markdown_room = kRoomInComment;
};

// An estate's artifacts, and how to take them.
struct Submission {
  EstateName estate;
  std::vector<Artifact> artifacts{};
  std::vector<PrefixMap> maps{};
  Compatibility mode = Compatibility::Unnamed;
  std::vector<std::string> fetch_problems{};  // of the artifacts that are missing here
  std::vector<std::string> protect{};

  std::string rules{};  // which of a format's sets of rules, if not the usual one

  Reading read() const;
  Reading read(const TakePiece& take) const;  // the estate goes to `take`
};

struct AuditRequest {
  Gate gate{};
  bool allow_no_baseline = false;
  bool record = false;
};

Write audit_estate(const GraphChoice& graph, const Submission& submission, const AuditRequest& request);
Write audit_estates(const GraphChoice& graph, const std::vector<Submission>& submissions, const AuditRequest& request);
// The last recorded reading, else the last imported, against the graph as it is now.
Write reaudit_estate(const GraphChoice& graph, const Submission& submission, const AuditRequest& request);

// Two versions of a file. One that is not there is null.
struct FileVersions {
  std::string name;
  const Artifact* before;
  const Artifact* after;
  std::string baseline{};  // where there are several
  std::string obstacle{};  // why the two could not be had, if so
};

Report diff_schemas(const std::string& title, const std::vector<FileVersions>& files, Compatibility mode,
                    const Gate& gate, const std::string& rules = "");

// The vendor whose first artifact both versions are, by the format that they name or else by content; or null.
const Connector* vendor_of(const FileVersions& file);

// Two sets of one vendor's artifacts.
struct EstateVersions {
  Submission before;
  Submission after;
  std::string baseline{};
};

Report diff_estates(const std::string& title, const std::vector<EstateVersions>& estates, Gate gate);

}  // namespace coremodels
