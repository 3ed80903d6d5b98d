#include "core/graph/graph.hpp"

#include <fmt/core.h>

#include <unordered_set>

#include "core/model/node_json.hpp"
#include "core/text/digest.hpp"
#include "core/text/error.hpp"
#include "core/text/json.hpp"

namespace coremodels {
namespace {

constexpr std::int64_t kApplicationId = 0x434D444C;  // "CMDL"
constexpr std::int64_t kFormatVersion = 1;

constexpr const char* kTables = R"sql(
CREATE TABLE projects (id TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE);
CREATE TABLE estates (
  id TEXT PRIMARY KEY, project TEXT NOT NULL REFERENCES projects, vendor TEXT NOT NULL, name TEXT NOT NULL,
  imported_at TEXT NOT NULL, fingerprint TEXT NOT NULL, counts TEXT NOT NULL, facts TEXT NOT NULL,
  UNIQUE (project, vendor, name));
CREATE TABLE types (
  id TEXT NOT NULL UNIQUE, estate TEXT NOT NULL REFERENCES estates, is_dataset INTEGER NOT NULL,
  subject TEXT NOT NULL, name TEXT NOT NULL, definition TEXT NOT NULL, evidence TEXT NOT NULL);
CREATE INDEX types_by_estate ON types (estate, is_dataset);
CREATE TABLE elements (
  type TEXT NOT NULL REFERENCES types (id), position INTEGER NOT NULL, id TEXT NOT NULL, name TEXT NOT NULL,
  definition TEXT NOT NULL, PRIMARY KEY (type, position)) WITHOUT ROWID;
CREATE TABLE relations (
  estate TEXT NOT NULL REFERENCES estates, relation_group TEXT NOT NULL, source TEXT NOT NULL,
  target_estate TEXT NOT NULL REFERENCES estates, target TEXT NOT NULL, evidence TEXT NOT NULL,
  PRIMARY KEY (estate, relation_group, source, target_estate, target)) WITHOUT ROWID;
CREATE TABLE spaces (id TEXT PRIMARY KEY, project TEXT NOT NULL REFERENCES projects, name TEXT NOT NULL,
  UNIQUE (project, name));
CREATE TABLE space_members (space TEXT NOT NULL REFERENCES spaces, type TEXT NOT NULL REFERENCES types (id),
  PRIMARY KEY (space, type)) WITHOUT ROWID;
CREATE TABLE history (estate TEXT NOT NULL REFERENCES estates, at TEXT NOT NULL, action TEXT NOT NULL,
  subject TEXT NOT NULL, detail TEXT NOT NULL);
)sql";

// Ids come from identity alone, so two imports of one artifact give the same ones.
std::string id_of(const std::vector<std::string>& identity) { return digest32(compact_json(Value::strings(identity))); }

std::vector<bool> dataset_flags(const Estate& estate) {
  std::vector<bool> flags(estate.schema.types.size());
  for (const Dataset& dataset : estate.datasets) flags[dataset.type] = true;
  return flags;
}

void assign_type_ids(GovernedEstate& governed, const std::vector<bool>& is_dataset) {
  std::unordered_set<std::string> taken(governed.type_ids.begin(), governed.type_ids.end());
  std::unordered_map<std::string, int> namesakes;  // the branches of a union share a subject
  for (TypeId id = governed.type_ids.size(); id < is_dataset.size(); ++id) {
    const std::string& subject = governed.estate.schema.types[id].path;
    std::string node = id_of({governed.record.id, is_dataset[id] ? "dataset" : "type", subject});
    while (!taken.insert(node).second)
      node = id_of({governed.record.id, "type", subject, std::to_string(++namesakes[subject])});
    governed.type_ids.push_back(std::move(node));
  }
}

}  // namespace

Graph::Graph(const std::string& path, Access access) : database_(path, access == Access::Write) {
  database_.execute(access == Access::Write ? "BEGIN IMMEDIATE" : "PRAGMA query_only = ON; BEGIN");
  const std::int64_t application = database_.number("PRAGMA application_id");
  const std::int64_t version = database_.number("PRAGMA user_version");
  is_blank_ = application == 0 && version == 0 && database_.number("SELECT count(*) FROM sqlite_schema") == 0;
  if (!is_blank_ && application != kApplicationId) database_.refuse("The file is not a coremodels graph.");
  if (version > kFormatVersion) {
    database_.refuse(
        fmt::format("The graph has format version {}, and this coremodels reads up to {}. Upgrade coremodels.", version,
                    kFormatVersion));
  }
  if (is_blank_ && access == Access::Write) {
    database_.execute(
        fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {};{}", kApplicationId, kFormatVersion, kTables)
            .c_str());
    is_blank_ = false;
  }
}

std::optional<std::string> Graph::find_project(const std::string& wanted) {
  if (is_blank_) return std::nullopt;
  Statement query(database_, "SELECT id FROM projects WHERE id = ?1 OR name = ?1 ORDER BY id != ?1", {wanted});
  return query.next_row() ? std::optional<std::string>(query.text(0)) : std::nullopt;
}

std::string Graph::create_project(const std::string& name) {
  std::string id = id_of({"project", name});
  Statement(database_, "INSERT INTO projects VALUES (?, ?)").run({id, name});
  return id;
}

std::vector<EstateRecord> Graph::estates_of(const std::string& project) {
  Statement query(database_,
                  "SELECT id, vendor, name, imported_at, fingerprint, counts, facts,"
                  " (SELECT count(*) FROM types WHERE estate = estates.id AND is_dataset = 1)"
                  " FROM estates WHERE project = ? ORDER BY vendor, name",
                  {project});
  std::vector<EstateRecord> records;
  while (query.next_row()) {
    const auto text = [&](int column) { return std::string(query.text(column)); };
    records.push_back({text(0), text(1), text(2), text(3), text(4), parse_stored_json(text(5)),
                       parse_stored_json(text(6)), std::stoll(text(7))});
  }
  return records;
}

GovernedEstate Graph::load(EstateRecord record) {
  GovernedEstate governed{std::move(record)};
  try {
    load_nodes(governed);
  } catch (const InputError& error) {
    if (!error.position.file.empty()) throw;
    database_.refuse(fmt::format("The graph is damaged: {}", error.what()));
  }
  Statement edges(database_,
                  "SELECT source, target, evidence FROM relations WHERE estate = ? AND relation_group = 'lineage'",
                  {governed.record.id});
  while (edges.next_row())
    governed.estate.lineage.push_back(
        {std::string(edges.text(0)), std::string(edges.text(1)), std::string(edges.text(2))});
  return governed;
}

void Graph::load_nodes(GovernedEstate& governed) {
  Schema& schema = governed.estate.schema;
  TypesById types;
  std::vector<std::string> definitions;
  Statement rows(
      database_,
      "SELECT id, is_dataset, subject, name, definition, evidence FROM types WHERE estate = ? ORDER BY rowid",
      {governed.record.id});
  while (rows.next_row()) {
    const TypeId id = types[governed.type_ids.emplace_back(rows.text(0))] = schema.add({});
    if (rows.text(1) == "1") governed.estate.datasets.push_back({id, true, std::string(rows.text(5))});
    schema.types[id].path = rows.text(2);
    schema.types[id].name = rows.text(3);
    definitions.emplace_back(rows.text(4));
  }
  Statement elements(database_, "SELECT name, definition FROM elements WHERE type = ? ORDER BY position");
  for (TypeId id = 0; id < definitions.size(); ++id) {
    read_definition(parse_stored_json(definitions[id]), types, schema.types[id]);
    for (elements.start({governed.type_ids[id]}); elements.next_row();) {
      Element& element = schema.types[id].elements.emplace_back();
      element.name = elements.text(0);
      read_definition(parse_stored_json(elements.text(1)), types, element);
    }
  }
}

void Graph::add(const std::string& project, GovernedEstate& governed) {
  EstateRecord& record = governed.record;
  record.id = id_of({project, record.vendor, record.name});
  const std::string counts = compact_json(record.counts);
  Statement(database_, "INSERT OR REPLACE INTO estates VALUES (?, ?, ?, ?, ?, ?, ?, ?)")
      .run({record.id, project, record.vendor, record.name, record.imported_at, record.fingerprint, counts,
            compact_json(record.facts)});
  Statement(database_, "INSERT INTO history VALUES (?, ?, 'import', '', ?)")
      .run({record.id, record.imported_at,
            compact_json(Value::object({{"fingerprint", record.fingerprint}, {"counts", record.counts}}))});

  const std::vector<bool> is_dataset = dataset_flags(governed.estate);
  assign_type_ids(governed, is_dataset);
  std::vector<std::string> evidence(is_dataset.size());
  for (const Dataset& dataset : governed.estate.datasets) evidence[dataset.type] = dataset.evidence;
  Statement add_type(database_,
                     "INSERT INTO types VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET definition = ?6");
  Statement add_element(database_, "INSERT OR REPLACE INTO elements VALUES (?, ?, ?, ?, ?)");
  for (TypeId id = 0; id < is_dataset.size(); ++id) {
    const Type& type = governed.estate.schema.types[id];
    const std::string& node = governed.type_ids[id];
    add_type.run({node, record.id, is_dataset[id] ? "1" : "0", type.path, type.name,
                  compact_json(definition_of(type, governed.type_ids)), evidence[id]});
    for (std::size_t at = 0; at < type.elements.size(); ++at) {
      const Element& element = type.elements[at];
      add_element.run({node, std::to_string(at), id_of({node, element.name}), element.name,
                       compact_json(definition_of(element, governed.type_ids))});
    }
  }
  Statement add_edge(database_, "INSERT OR IGNORE INTO relations VALUES (?1, 'lineage', ?2, ?1, ?3, ?4)");
  for (const Edge& edge : governed.estate.lineage) add_edge.run({record.id, edge.from, edge.to, edge.evidence});
}

void Graph::commit() { database_.execute("COMMIT"); }

}  // namespace coremodels
