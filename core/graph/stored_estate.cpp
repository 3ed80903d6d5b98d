#include "core/graph/stored_estate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "core/graph/edge_rows.hpp"
#include "core/text/digest.hpp"
#include "core/text/error.hpp"
#include "core/text/json.hpp"

namespace coremodels {
namespace {

std::string_view kind_of(StoredEstate::Snapshot snapshot) {
  return snapshot == StoredEstate::Snapshot::Imported ? "imported" : "recorded";
}

constexpr std::string_view kAbsent = "null";

// A snapshot has a row for each row that it has otherwise than the graph, or lacks.
Row snapshot_row(StoredEstate::Snapshot snapshot, Row row, const Row* own) {
  row.part = row.kind + ":" + row.part;
  row.kind = kind_of(snapshot);
  row.value = own != nullptr ? own->value : kAbsent;
  return row;
}

bool has_lesser_key(const Row& a, const Row& b) {
  return std::tie(a.kind, a.part, a.name) < std::tie(b.kind, b.part, b.name);
}

// Calls `visit(row, before, after)` for each row that differs. The one of a side that lacks it is null.
void for_each_difference(const EstateRows& before, const EstateRows& after, const auto& visit) {
  const auto counterpart = [](const EstateRows& side, const Row& row) -> const Row* {
    const auto rows = side.find(row.dataset);
    if (rows == side.end()) return nullptr;
    const auto found = std::lower_bound(rows->second.begin(), rows->second.end(), row, has_lesser_key);
    return found != rows->second.end() && !has_lesser_key(row, *found) ? &*found : nullptr;
  };
  for (const auto& [subject, rows] : before) {
    for (const Row& row : rows) {
      if (counterpart(after, row) == nullptr) visit(row, &row, nullptr);
    }
  }
  for (const auto& [subject, rows] : after) {
    for (const Row& row : rows) {
      const Row* was = counterpart(before, row);
      if (was == nullptr || was->value != row.value) visit(row, was, &row);
    }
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

void StoredEstate::put(Row row) {
  row.project = project_;
  row.estate = key_;
  store_.put(row);
}

// The rows have no project and no estate.
void StoredEstate::scan(std::string_view kind, Subjects subjects, const std::function<void(Row)>& visit) {
  const VisitRow copy = [&](RowView row) {
    row.project = row.estate = {};
    visit(row.copy());
  };
  if (subjects == nullptr) return store_.view({project_, kind, key_}, copy);
  for (const std::string& subject : *subjects) store_.view({project_, kind, key_, subject}, copy);
}

EstateRows StoredEstate::content(std::span<const std::string_view> kinds, Subjects subjects) {
  EstateRows rows;
  for (const std::string_view kind : kinds) {
    scan(kind, subjects, [&](Row row) {
      std::vector<Row>& list = rows[row.dataset];
      list.push_back(std::move(row));
    });
  }
  return rows;
}

Estate StoredEstate::assemble(const EstateRows& rows, Subjects subjects, const FieldScan& scan_fields) {
  std::vector<std::pair<std::int64_t, std::string>> placed;
  scan("dataset", subjects, [&](Row row) {
    placed.emplace_back(parse_stored_json(row.value)["position"].integer().value_or(0), std::move(row.dataset));
  });
  std::sort(placed.begin(), placed.end());
  std::vector<std::string> order;
  order.reserve(placed.size());
  for (auto& [position, subject] : placed) order.push_back(std::move(subject));
  try {
    return estate_of(rows, order, scan_fields);
  } catch (const InputError& error) {
    store_.refuse(fmt::format("The graph is damaged. {}", error.what()));
  }
}

Estate StoredEstate::load_rows_of(Subjects subjects) {
  constexpr std::array<std::string_view, 2> kAllButFields{"lineage", "type"};
  return assemble(content(kAllButFields, subjects), subjects,
                  [&](const auto& visit) { scan("field", subjects, visit); });
}

Estate StoredEstate::load() { return load_rows_of(nullptr); }

Estate StoredEstate::load(const std::vector<std::string>& subjects) { return load_rows_of(&subjects); }

StoredEstate::Digests StoredEstate::digests() {
  Digests digests;
  Digests::value_type* last = nullptr;
  for (const std::string_view kind : kContentKinds) {
    store_.view({project_, kind, key_}, [&](const RowView& row) {
      if (last == nullptr || last->first != row.dataset) last = &*digests.try_emplace(std::string(row.dataset)).first;
      last->second.add(row);
    });
  }
  return digests;
}

Estate StoredEstate::load(Snapshot snapshot) {
  EstateRows rows = content();
  store_.scan({project_, kind_of(snapshot), key_}, [&](const Row& stored) {
    const std::size_t colon = stored.part.find(':');
    const Row row{"",          "",          stored.dataset, stored.part.substr(0, colon), stored.part.substr(colon + 1),
                  stored.name, stored.value};
    std::vector<Row>& list = rows[row.dataset];
    auto place = std::lower_bound(list.begin(), list.end(), row, has_lesser_key);
    if (place != list.end() && !has_lesser_key(row, *place)) place = list.erase(place);
    if (row.value != kAbsent) list.insert(place, row);
  });
  return assemble(rows, nullptr, [](const auto&) {});
}

void StoredEstate::save(const Estate& estate, bool is_new_import) {
  std::vector<Snapshot> snapshots;
  if (!is_new_import) snapshots.push_back(Snapshot::Imported);
  if (last_recorded_audit()) snapshots.push_back(Snapshot::Recorded);
  for_each_difference(content(), rows_of(estate), [&](const Row& row, const Row* before, const Row* after) {
    // Where a snapshot says nothing, it had the row that is about to change.
    for (const Snapshot snapshot : snapshots) {
      const Row kept = snapshot_row(snapshot, row, before);
      if (store_.find({project_, kept.kind, key_, kept.dataset, kept.part, kept.name}).empty()) put(kept);
    }
    after != nullptr ? put(row) : store_.erase({project_, row.kind, key_, row.dataset, row.part, row.name});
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
                      [&](const Row& row, const Row*, const Row* read) { put(snapshot_row(snapshot, row, read)); });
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
  store_.scan({project_, "lineage", key_}, [&](const Row& row) { edges.push_back(edge_of(row)); });
  return edges;
}

Owners StoredEstate::owners() {
  Owners owners;
  const std::string feature(describe(Feature::Owner).name);
  const std::string mark = fmt::format(R"("feature":"{}")", feature);
  for (const std::string_view kind : {"type", "field"}) {
    store_.view({project_, kind, key_}, [&](const RowView& row) {
      if (row.value.find(mark) == std::string::npos) return;
      const Value definition = parse_stored_json(row.value);
      std::string subject = std::string(row.dataset).append(row.part);
      if (kind == "field") subject = field_subject(subject, row.name);
      for (const Value& fact : definition["facts"].items()) {
        if (fact["feature"].is_text(feature)) owners[subject] = fact["value"].text();
      }
    });
  }
  return owners;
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
