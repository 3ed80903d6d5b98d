#include "core/graph/stored_estate.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text/digest.hpp"
#include "core/text/error.hpp"
#include "core/text/json.hpp"

namespace coremodels {
namespace {

std::string_view kind_of(StoredEstate::Snapshot snapshot) {
  return snapshot == StoredEstate::Snapshot::Imported ? "imported" : "recorded";
}

Value packed(const std::vector<Row>& rows) {
  Value list = Value::array();
  for (const Row& row : rows) list.push(Value::array({row.kind, row.part, row.name, parse_stored_json(row.value)}));
  return list;
}

std::vector<Row> unpacked(const Row& snapshot) {
  std::vector<Row> rows;
  const Value list = parse_stored_json(snapshot.value);
  for (const Value& row : list.items()) {
    const std::vector<Value>& parts = row.items();
    if (parts.size() != 4) throw InputError("a snapshot has an unknown form");
    rows.push_back(
        {"", "", snapshot.dataset, parts[0].text(), parts[1].text(), parts[2].text(), compact_json(parts[3])});
  }
  return rows;
}

// Calls `visit(subject, rows before, rows after)` for each subject whose rows differ.
void for_each_difference(const EstateRows& before, const EstateRows& after, const auto& visit) {
  const std::vector<Row> none;
  for (const auto& [subject, rows] : before) {
    if (!after.contains(subject)) visit(subject, rows, none);
  }
  for (const auto& [subject, rows] : after) {
    const auto was = before.find(subject);
    if (was == before.end() || was->second != rows) visit(subject, was == before.end() ? none : was->second, rows);
  }
}

}  // namespace

std::string node_id(const std::vector<std::string>& identity) {
  return digest32(compact_json(Value::strings(identity)));
}

void StoredEstate::put(const std::string& dataset, std::string_view kind, const Value& value, std::string part,
                       std::string name) {
  store_.put({project_, key_, dataset, std::string(kind), std::move(part), std::move(name), compact_json(value)});
}

EstateRows StoredEstate::content() {
  EstateRows rows;
  for (const std::string_view kind : kContentKinds) {
    store_.scan({project_, kind, key_}, [&](Row row) {
      row.project.clear();
      row.estate.clear();
      std::vector<Row>& list = rows[row.dataset];
      list.push_back(std::move(row));
    });
  }
  return rows;
}

Estate StoredEstate::assemble(const EstateRows& rows) {
  std::vector<std::pair<std::int64_t, std::string>> placed;
  store_.scan({project_, "dataset", key_}, [&](Row row) {
    placed.emplace_back(parse_stored_json(row.value)["position"].integer().value_or(0), std::move(row.dataset));
  });
  std::sort(placed.begin(), placed.end());
  std::vector<std::string> order;
  order.reserve(placed.size());
  for (auto& [position, subject] : placed) order.push_back(std::move(subject));
  try {
    return estate_of(rows, order);
  } catch (const InputError& error) {
    store_.refuse(fmt::format("The graph is damaged: {}", error.what()));
  }
}

Estate StoredEstate::load() { return assemble(content()); }

Estate StoredEstate::load(Snapshot snapshot) {
  EstateRows rows = content();
  store_.scan({project_, kind_of(snapshot), key_}, [&](const Row& row) { rows[row.dataset] = unpacked(row); });
  return assemble(rows);
}

void StoredEstate::save(const Estate& estate) {
  const EstateRows stored = content();
  std::vector<Snapshot> snapshots;
  if (!stored.empty()) snapshots.push_back(Snapshot::Imported);
  if (last_recorded_audit()) snapshots.push_back(Snapshot::Recorded);
  for_each_difference(stored, rows_of(estate),
                      [&](const std::string& subject, const std::vector<Row>& before, const std::vector<Row>& after) {
                        // A snapshot with no row of its own here meant the rows that are about to go.
                        for (const Snapshot snapshot : snapshots) {
                          if (store_.find({project_, kind_of(snapshot), key_, subject}).empty())
                            put(subject, kind_of(snapshot), packed(before));
                        }
                        if (!before.empty()) {
                          for (const std::string_view kind : kContentKinds)
                            store_.erase({project_, kind, key_, subject});
                        }
                        for (Row row : after) {
                          row.project = project_;
                          row.estate = key_;
                          store_.put(row);
                        }
                      });
  frame_new_datasets(estate);
}

// In the text form these two are the first and last lines of a dataset. They never change, not even when it goes, so
// git merges the changes of two neighbours.
void StoredEstate::frame_new_datasets(const Estate& estate) {
  std::set<std::string> framed;
  store_.scan({project_, "dataset", key_}, [&](Row row) { framed.insert(std::move(row.dataset)); });
  for (const Dataset& dataset : estate.datasets) {
    const std::string& subject = estate.type_of(dataset).path;
    if (!framed.insert(subject).second) continue;
    put(subject, "dataset", Value::object({{"position", framed.size()}}));
    put(subject, "uid", node_id({project_, key_, subject}));
  }
}

void StoredEstate::save(Snapshot snapshot, const Estate& reading) {
  store_.erase({project_, kind_of(snapshot), key_});
  for_each_difference(content(), rows_of(reading),
                      [&](const std::string& subject, const std::vector<Row>&, const std::vector<Row>& read) {
                        put(subject, kind_of(snapshot), packed(read));
                      });
}

void StoredEstate::save(const EstateRecord& record) {
  put("", "estate",
      Value::object({{"importedAt", record.imported_at},
                     {"fingerprint", record.fingerprint},
                     {"counts", record.counts},
                     {"facts", record.facts}}));
}

std::size_t StoredEstate::count_datasets() {
  std::size_t count = 0;
  store_.scan({project_, "type", key_},
              [&](const Row& row) { count += row.part.empty() && !row.dataset.empty() ? 1U : 0U; });
  return count;
}

std::vector<Edge> StoredEstate::lineage() {
  std::vector<Edge> edges;
  store_.scan({project_, "lineage", key_}, [&](Row row) {
    edges.push_back({std::move(row.part), std::move(row.dataset)});
  });
  return edges;
}

std::vector<Event> StoredEstate::history() {
  std::vector<Event> events;
  store_.scan({project_, "history", key_}, [&](const Row& row) {
    events.push_back({row.part, row.name, row.dataset, parse_stored_json(row.value)});
  });
  std::stable_sort(events.begin(), events.end(), [](const Event& a, const Event& b) { return a.at < b.at; });
  return events;
}

void StoredEstate::add_event(const Event& event) {
  put(event.dataset, "history", event.detail, event.at, event.action);
}

std::optional<Event> StoredEstate::last_recorded_audit() {
  std::optional<Event> last;
  store_.scan({project_, "history", key_, ""}, [&](const Row& row) {
    if (row.name == "audit") last = Event{row.part, row.name, "", parse_stored_json(row.value)};
  });
  return last;
}

std::vector<Link> StoredEstate::links() {
  std::vector<Link> links;
  store_.scan({project_, "sameAs", key_}, [&](const Row& row) {
    Link& link = links.emplace_back(Link{row.dataset, row.part, row.name, {}});
    const Value value = parse_stored_json(row.value);
    for (const Member& field : value["fields"].members()) link.fields.emplace_back(field.key, field.value.text());
  });
  return links;
}

void StoredEstate::replace_links(const std::string& other_estate, const std::vector<Link>& links) {
  for (const Row& row : store_.find({project_, "sameAs", key_})) {
    if (row.part == other_estate) store_.erase({project_, row.kind, key_, row.dataset, row.part, row.name});
  }
  for (const Link& link : links) {
    Value fields = Value::object();
    for (const auto& [own, other] : link.fields) fields.add(own, other);
    put(link.dataset, "sameAs", Value::object({{"fields", std::move(fields)}}), other_estate, link.other_dataset);
  }
}

std::set<std::string> StoredEstate::datasets_in(const std::vector<std::string>& spaces) {
  std::set<std::string> subjects;
  store_.scan({project_, "space", key_}, [&](Row row) {
    if (std::find(spaces.begin(), spaces.end(), row.part) != spaces.end()) subjects.insert(std::move(row.dataset));
  });
  return subjects;
}

bool StoredEstate::put_in_space(const std::string& dataset, const std::string& space) {
  if (!store_.find({project_, "space", key_, dataset, space}).empty()) return false;
  put(dataset, "space", Value::object(), space);
  return true;
}

}  // namespace coremodels
