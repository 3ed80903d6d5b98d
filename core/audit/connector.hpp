#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/audit/finding.hpp"
#include "core/compare/compatibility.hpp"
#include "core/model/estate.hpp"
#include "core/transform/ledger.hpp"

namespace coremodels {

class DecodeContext;

// A name may come several times: those files are pages of one reply.
struct Artifact {
  std::string_view name;  // never an alias
  const Source* source;
  // For a schema file: the way to its imports, and its format unless that is to be told from the file.
  DecodeContext* context = nullptr;
  std::string_view format{};
  // Its path within a folder, if it was taken for what it may be. Then it may also fail to be read.
  std::string guessed_as{};
};

struct ArtifactKind {
  std::string_view name;
  std::string_view description;
  std::string_view alias{};
};

struct Reading {
  Estate estate;
  Ledger lossiness;
  Value facts;                      // a few counts, for `status`
  std::string name;                 // what the artifacts call the estate, if they do
  std::vector<Finding> findings{};  // what the artifacts say of their own worth: that a reply is partial, say
  // The files that the artifacts were made from, by their paths within `folder`, as far as the artifacts hold them.
  std::unordered_map<std::string, std::string> files{};
  std::string folder{};
};

// A conformance rule: its record and its check, side by side. The engine stamps each finding with the record.
struct Rule {
  using Flag = std::function<void(const Type& dataset, std::string message, std::string detail)>;

  std::string_view code;
  Severity severity;
  void (*check)(const Estate& estate, const Flag& flag);
};

// The physical relation behind a dataset. A part that the vendor does not know is empty.
struct TableName {
  std::string database;
  std::string schema;
  std::string table;
};

struct GeneratedFile {
  std::string name;  // with no folder
  std::string text;
};

struct Generated {
  std::vector<GeneratedFile> files;
  Ledger lossiness;
};

using TakePiece = std::function<void(Estate)>;

// One row of the table of vendors.
struct Connector {
  std::string_view name;
  std::string_view title;
  std::string_view default_estate;
  std::span<const ArtifactKind> artifacts;  // the first is required, and `read` is not called without it
  Reading (*read)(const std::vector<Artifact>& artifacts);
  std::span<const Rule> rules{};
  // For a vendor whose datasets are read, and held to its rules, each by itself. As `read`, but it gives each to `take`
  // as an estate of its own with no lineage, so that an audit never holds them all.
  Reading (*read_each)(const std::vector<Artifact>& artifacts, const TakePiece& take) = nullptr;

  // Unless the vendor has a `judge`, an audit gives what follows a dataset that is the same on both sides without its
  // fields. Nothing may be found in such a one, and its fields may decide nothing of another.

  // `partial` and `fuller` are two readings of one dataset. Gives `partial` what `fuller` knows and the artifacts of
  // `partial` could not have told, and returns the name of each artifact that would have. So a missing artifact proves
  // no change, and a later import can add what a new one tells. New elements go at the end, copied through `graft`.
  // An empty name stands for what was given and had left nothing unchecked.
  std::vector<std::string> (*fill_gaps)(Type& partial, const Type& fuller, Graft& graft) = nullptr;
  // None for a dataset that is no table. It is asked of stored datasets too, so it reads the mixin.
  std::optional<TableName> (*table_of)(const Type& dataset) = nullptr;
  // What the vendor makes of a name when it creates a table or column, if not the name itself.
  std::string (*landed_name)(std::string_view name) = nullptr;
  // The vendor's own files for an estate that was read by `origin`, which may be another vendor.
  Generated (*generate)(const Estate& estate, const Connector& origin) = nullptr;
  // For data that has writers as well as readers: its drift, in place of the severities that protect readers.
  std::vector<Finding> (*judge)(Estate governed, Estate fresh, Compatibility mode) = nullptr;
  // Before the comparison: what only the vendor can tell of two readings. It may edit both, so that what it has
  // reported, or knows to be no change, is not found again. Only `fresh` is ever stored as it leaves it.
  std::vector<Finding> (*review)(Estate& governed, Estate& fresh) = nullptr;
  // Points a finding on the dataset at the file that people edit, where that is not the artifact.
  void (*locate)(const Type& dataset, const Reading& fresh, Finding& finding) = nullptr;
  // The classes of dataset that a team may choose to protect, and the subjects that are in one of those named.
  std::span<const std::string_view> protections{};
  std::set<std::string> (*protected_by)(const std::vector<std::string>& classes, const Estate& estate) = nullptr;
  // Whether a file of no stated kind is the vendor's first artifact.
  bool (*recognises)(const Source& source) = nullptr;
};

// A finding of `review` on a dataset as a whole.
Finding finding_on(const Type& dataset, Severity severity, std::string_view code, std::string message,
                   std::string detail = {});
// For `recognises`, where nothing less than reading the file tells.
bool reads_as(const Connector& connector, const Source& source);

// Refuses a set that lacks the required artifact. The reading holds no password of a URI.
Reading read_estate(const Connector& connector, const std::vector<Artifact>& artifacts);
// The same, but the estate goes to `take`: whole, or in the pieces of `read_each`.
Reading read_estate(const Connector& connector, const std::vector<Artifact>& artifacts, const TakePiece& take);
// For `Connector::read`, where there is a `read_each`.
Reading gather(const std::function<Reading(const TakePiece&)>& read_each);
void append_piece(Estate piece, Estate& into);

}  // namespace coremodels
