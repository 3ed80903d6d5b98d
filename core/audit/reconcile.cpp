#include "core/audit/reconcile.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "core/text/error.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

constexpr std::size_t kMostCandidatesListed = 20;

using Parts = std::array<std::string, 3>;  // database, schema and table; empty where unknown

struct Table {
  const Type* type;
  Parts spelled;
  Parts folded{};  // as it is matched: vendors fold the case of a name that is not quoted, each in its own way
  unsigned known = 0;
};

std::vector<Table> tables_of(const VendorEstate& side) {
  std::vector<Table> tables;
  if (side.connector.table_of == nullptr) return tables;
  for (const Dataset& dataset : side.estate.datasets) {
    const Type& type = side.estate.type_of(dataset);
    if (const std::optional<TableName> name = side.connector.table_of(type))
      tables.push_back({&type, {name->database, name->schema, name->table}});
  }
  std::sort(tables.begin(), tables.end(), [](const Table& a, const Table& b) { return a.type->path < b.type->path; });
  return tables;
}

// How many leading parts of the name the prefix stands for; none if the table is not under it.
std::optional<std::size_t> parts_under(const Table& table, const std::string& prefix) {
  const std::string wanted = lower_case(prefix);
  if (wanted.empty()) return 0;
  // A prefix may leave out the database.
  for (std::size_t first = 0; first < 2; ++first) {
    std::string dotted;
    for (std::size_t at = first; at < table.spelled.size(); ++at) {
      if (table.spelled.at(at).empty()) continue;
      dotted += (dotted.empty() ? "" : ".") + lower_case(table.spelled.at(at));
      if (dotted == wanted) return at + 1;
    }
  }
  const std::string subject = lower_case(table.type->path);
  if (subject == wanted) return 3;
  return subject.starts_with(wanted + ".") ? std::optional<std::size_t>(2) : std::nullopt;
}

Table matched_from(Table table, std::size_t first_part) {
  for (std::size_t at = first_part; at < table.spelled.size(); ++at) {
    table.folded.at(at) = lower_case(table.spelled.at(at));
    table.known |= table.spelled.at(at).empty() ? 0U : 1U << at;
  }
  return table;
}

// Finds the tables whose names agree with another on each part that both know.
class Index {
 public:
  // The tables of one physical relation, which may be several: a dbt seed and a source, say.
  using Relations = std::map<Parts, std::vector<const Table*>>;

  explicit Index(const std::vector<Table>& tables) {
    for (const Table& table : tables) by_known_[table.known].push_back(&table);
  }

  std::vector<const Relations*> matches(const Table& wanted) {
    std::vector<const Relations*> found;
    for (const auto& [known, tables] : by_known_) {
      const unsigned common = known & wanted.known;
      const auto [entry, is_new] = by_name_.try_emplace({known, common});
      for (const Table* table : is_new ? tables : std::vector<const Table*>())
        entry->second[masked(*table, common)][table->spelled].push_back(table);
      if (const auto same = entry->second.find(masked(wanted, common)); same != entry->second.end())
        found.push_back(&same->second);
    }
    return found;
  }

 private:
  static Parts masked(const Table& table, unsigned mask) {
    Parts parts;
    for (std::size_t at = 0; at < parts.size(); ++at)
      parts.at(at) = (mask & (1U << at)) != 0 ? table.folded.at(at) : "";
    return parts;
  }

  std::map<unsigned, std::vector<const Table*>> by_known_;
  std::map<std::pair<unsigned, unsigned>, std::map<Parts, Relations>> by_name_;
};

bool is_one_relation(const std::vector<const Index::Relations*>& found) {
  return found.size() == 1 && found.front()->size() == 1;
}

std::vector<std::string> first_subjects(const std::vector<const Index::Relations*>& found) {
  std::vector<std::string> subjects;
  for (const Index::Relations* relations : found) {
    for (const auto& [name, tables] : *relations) {
      if (subjects.size() >= kMostCandidatesListed) return subjects;
      subjects.push_back(tables.front()->type->path);
    }
  }
  return subjects;
}

// Types of one family hold the same kind of value, whatever its size. Empty where the type is not known.
std::string_view family_of(const Schema& schema, const Shape& shape) {
  if (shape.is(Shape::Kind::Any) || shape.is(Shape::Kind::Union) || shape.is(Shape::Kind::Never)) return "";
  if (schema.taxonomy_of(shape) != nullptr || shape.is(Primitive::String) || shape.is(Primitive::Uuid)) return "text";
  if (!shape.is(Shape::Kind::Scalar)) return shape.is(Shape::Kind::List) ? "list" : "object";
  constexpr std::array<std::string_view, 11> kFamilies{"text", "boolean", "number", "number",    "number",  "bytes",
                                                       "text", "date",    "time",   "timestamp", "duration"};
  return kFamilies.at(static_cast<std::size_t>(shape.scalar.kind));
}

// Null for a name that several fields land as.
std::map<std::string, const Element*> columns_of(const Connector& connector, const Type& type) {
  std::map<std::string, const Element*> columns;
  for (const Element& element : type.elements) {
    const auto [entry, is_new] = columns.try_emplace(
        lower_case(connector.landed_name != nullptr ? connector.landed_name(element.name) : element.name), &element);
    if (!is_new) entry->second = nullptr;
  }
  return columns;
}

class Reconciler {
 public:
  Reconciler(const VendorEstate& a, const VendorEstate& b) : a_(a), b_(b) {}

  Reconciliation run(const std::vector<PrefixMap>& maps) {
    std::vector<Table> left = tables_of(a_);
    const std::vector<Table> right = tables_of(b_);
    for (const PrefixMap& map : maps) {
      const std::vector<Table> from = under(left, map.from, "first");
      match(from, under(right, map.to, "second"));
      std::erase_if(left, [&](const Table& table) { return parts_under(table, map.from).has_value(); });
    }
    std::vector<Table> unclaimed = right;
    std::erase_if(unclaimed, [&](const Table& table) { return linked_.contains(table.type); });
    match(under(left, "", ""), under(unclaimed, "", ""));
    for (const Table& table : right) {
      if (!linked_.contains(table.type)) result_.unmatched_b.push_back(table.type->path);
    }
    return std::move(result_);
  }

 private:
  static std::vector<Table> under(const std::vector<Table>& tables, const std::string& prefix, std::string_view side) {
    std::vector<Table> chosen;
    for (const Table& table : tables) {
      if (const std::optional<std::size_t> covered = parts_under(table, prefix))
        chosen.push_back(matched_from(table, *covered));
    }
    if (chosen.empty() && !prefix.empty())
      throw InputError(fmt::format("--map: the {} estate has no table under '{}'.", side, prefix));
    return chosen;
  }

  void match(const std::vector<Table>& left, const std::vector<Table>& right) {
    Index in_left(left);
    Index in_right(right);
    for (const Table& table : left) {
      const std::vector<const Index::Relations*> found = in_right.matches(table);
      if (found.empty()) {
        result_.unmatched_a.push_back(table.type->path);
        continue;
      }
      const std::vector<const Table*>& same = found.front()->begin()->second;
      if (is_one_relation(found) && is_sole_claimant(table, in_left.matches(*same.front()))) {
        for (const Table* other : same) link(*table.type, *other->type);
      } else {
        result_.ambiguous.push_back({table.type->path, first_subjects(found)});
      }
    }
  }

  // Two datasets are surely one relation only if its whole name is known.
  static bool is_sole_claimant(const Table& table, const std::vector<const Index::Relations*>& claimants) {
    const bool is_whole =
        std::none_of(table.spelled.begin(), table.spelled.end(), [](const std::string& part) { return part.empty(); });
    return is_one_relation(claimants) && (is_whole || claimants.front()->begin()->second.size() == 1);
  }

  void link(const Type& left, const Type& right) {
    linked_.insert(&right);
    Link& link = result_.links.emplace_back(Link{left.path, "", right.path, {}});
    const std::map<std::string, const Element*> columns = columns_of(b_.connector, right);
    for (const auto& [name, own] : columns_of(a_.connector, left)) {
      const auto other = columns.find(name);
      if (own == nullptr || other == columns.end() || other->second == nullptr) continue;
      link.fields.emplace_back(subject_part(own->name), subject_part(other->second->name));
      const std::string_view family_a = family_of(a_.estate.schema, own->shape);
      const std::string_view family_b = family_of(b_.estate.schema, other->second->shape);
      if (family_a.empty() || family_b.empty() || family_a == family_b) continue;
      result_.mismatches.push_back({field_subject(left.path, own->name), field_subject(right.path, other->second->name),
                                    a_.estate.schema.describe(own->shape),
                                    b_.estate.schema.describe(other->second->shape)});
    }
  }

  const VendorEstate& a_;
  const VendorEstate& b_;
  Reconciliation result_;
  std::set<const Type*> linked_;
};

}  // namespace

Reconciliation reconcile(const VendorEstate& a, const VendorEstate& b, const std::vector<PrefixMap>& maps) {
  return Reconciler(a, b).run(maps);
}

}  // namespace coremodels
