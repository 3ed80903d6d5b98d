#include <array>
#include <map>

#include "connectors/snowflake/account.hpp"
#include "connectors/snowflake/snowflake.hpp"
#include "core/text/limits.hpp"
#include "core/text/strings.hpp"

namespace coremodels::snowflake {
namespace {

constexpr const char* kArtifact = "dependencies";

enum Cell : std::uint8_t { Upstream = 0, Downstream = 3, UpstreamDomain = 6, DownstreamDomain = 7 };
constexpr auto kHeadings = std::to_array<std::string_view>(
    {"REFERENCED_DATABASE", "REFERENCED_SCHEMA", "REFERENCED_OBJECT_NAME", "REFERENCING_DATABASE", "REFERENCING_SCHEMA",
     "REFERENCING_OBJECT_NAME", "REFERENCED_OBJECT_DOMAIN", "REFERENCING_OBJECT_DOMAIN"});
// An integration is in no database, so those cells may be empty.
constexpr Query kQuery{kArtifact, kHeadings, UpstreamDomain, true};

// A function or a stage may have a table's name, so the domain is part of what identifies any but a relation.
struct Object {
  Object(const Row& row, std::size_t first, std::size_t domain_cell)
      : subject(subject_at(row, first)), domain(upper_case(trim(row[domain_cell]))) {
    if (domain.ends_with("TABLE") || domain.ends_with("VIEW")) domain.clear();
  }
  bool is_relation() const { return domain.empty(); }
  auto operator<=>(const Object&) const = default;

  std::string subject;
  std::string domain;
};

using Readers = std::map<Object, std::set<Object>>;

// The relations that read `start`, directly or through functions and the like.
std::set<std::string> relations_reading(const Object& start, const Readers& readers, std::size_t& detours) {
  std::set<std::string> relations;
  std::set<Object> passed;
  for (std::vector<const Object*> pending{&start}; !pending.empty();) {
    const auto found = readers.find(*pending.back());
    pending.pop_back();
    if (found == readers.end()) continue;
    if (!found->first.is_relation()) detours += found->second.size();
    if (detours > kMaxGrowth) refuse_growth({});
    for (const Object& reader : found->second) {
      if (reader.is_relation()) {
        relations.insert(reader.subject);
      } else if (passed.insert(reader).second) {
        pending.push_back(&reader);
      }
    }
  }
  return relations;
}

}  // namespace

void read_dependencies(Account& account) {
  Readers readers;
  const std::vector<std::size_t> counts = read_rows(kQuery, account.artifacts, [&](const Row& row) {
    const Object reader(row, Downstream, DownstreamDomain);
    readers[Object(row, Upstream, UpstreamDomain)].insert(reader);
    const std::string domain = upper_case(trim(row[DownstreamDomain]));
    Type* view = domain.ends_with("VIEW") ? account.find_table(reader.subject) : nullptr;
    if (view != nullptr && metadata_of(view->facts)["table_type"].is_null())
      edit_metadata(*view).add("table_type", domain);
  });
  if (counts.empty()) return;
  Estate& estate = account.reading.estate;
  estate.evidence.insert(kArtifact);
  std::size_t detours = 0;
  for (const auto& [read, unused] : readers) {
    if (!read.is_relation()) continue;
    for (const std::string& reader : relations_reading(read, readers, detours)) {
      // The query covers the whole account, and the estate may be one database of it.
      if (account.tables.contains(read.subject) || account.tables.contains(reader))
        estate.lineage.push_back({read.subject, reader, kArtifact});
    }
  }
}

}  // namespace coremodels::snowflake
