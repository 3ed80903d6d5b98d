#pragma once

#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/graph/estate_rows.hpp"
#include "core/graph/store.hpp"

namespace coremodels {

// What the graph knows of an estate without loading it.
struct EstateRecord {
  std::string key() const { return vendor + ":" + name; }
  bool is_stored() const { return !imported_at.empty(); }

  std::string vendor;
  std::string name;
  std::string imported_at;
  std::string fingerprint;
  Value counts;  // of the last import that added something
  Value facts;
};

struct GovernedEstate {
  EstateRecord record;
  Estate estate;
};

struct Event {
  std::string at;
  std::string action;   // "import", "accept" or "audit"
  std::string dataset;  // empty for the estate as a whole
  Value detail;
};

// Two datasets of two estates that are one physical relation.
struct Link {
  std::string dataset;
  std::string other_estate;
  std::string other_dataset;
  std::vector<std::pair<std::string, std::string>> fields;  // subject parts: this side's, then the other's
};

using Owners = std::map<std::string, std::string>;  // by subject

// Ids come from identity alone, so two imports of one artifact give the same ones.
std::string node_id(const std::vector<std::string>& identity);

// The rows of one estate.
class StoredEstate {
 public:
  // An earlier reading of the artifacts, kept as its differences from what is governed.
  enum class Snapshot : std::uint8_t { Imported, Recorded };

  StoredEstate(Store& store, std::string project, std::string key)
      : store_(store), project_(std::move(project)), key_(std::move(key)) {}

  Estate load();
  Estate load(Snapshot snapshot);
  // Of each subject that has rows, the empty one and those that only edges lead to included.
  using Digests = std::unordered_map<std::string, RowsDigest>;
  Digests digests();
  // Only the rows of these, which are sorted. A reference to any other dataset is then unresolved.
  Estate load(const std::vector<std::string>& subjects);
  // Writes only the rows that differ from what is stored. The snapshots stay as they were, but that of the last import
  // only if this is no new one.
  void save(const Estate& estate, bool is_new_import = false);
  void save(Snapshot snapshot, const Estate& reading);
  void save(const EstateRecord& record);
  std::size_t count_datasets();
  std::vector<Edge> lineage();
  Owners owners();

  std::vector<Event> history();  // oldest first
  void add_event(const Event& event);
  std::optional<Event> last_recorded_audit();

  std::vector<Link> links();
  void replace_links(const std::string& other_estate, const std::vector<Link>& links);

  std::set<std::string> datasets_in(const std::vector<std::string>& spaces);
  // Whether it was not there yet.
  bool put_in_space(const std::string& dataset, const std::string& space);

 private:
  using Subjects = const std::vector<std::string>*;  // null for all

  void scan(std::string_view kind, Subjects subjects, const std::function<void(Row)>& visit);
  EstateRows content(std::span<const std::string_view> kinds = kContentKinds, Subjects subjects = nullptr);
  Estate assemble(const EstateRows& rows, Subjects subjects, const FieldScan& scan_fields);
  Estate load_rows_of(Subjects subjects);
  void put(const std::string& dataset, std::string_view kind, const Value& value, std::string part = {},
           std::string name = {});
  void put(Row row);
  void frame_new_datasets(const Estate& estate);

  Store& store_;
  std::string project_;
  std::string key_;
};

}  // namespace coremodels
