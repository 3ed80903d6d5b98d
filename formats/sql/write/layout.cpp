#include "formats/sql/write/layout.hpp"

#include <fmt/core.h>

#include <unordered_set>

#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"
#include "formats/sql/native.hpp"
#include "formats/sql/sql.hpp"

namespace coremodels::sql {
namespace {

using KeyLengths = std::unordered_map<std::string_view, std::int64_t>;

// The greatest length to which the key's texts can be cut so that MySQL indexes them together.
std::int64_t longest_part_of(const std::vector<const Shape*>& parts, const Schema& schema, const Dialect& dialect) {
  const TypeChooser types(schema, dialect, Style::Exact);
  std::int64_t room = dialect.longest_key;
  if (!dialect.is(Server::MySql)) return room;
  std::vector<std::int64_t> lengths;
  for (const Shape* shape : parts) {
    const std::optional<std::int64_t> length = types.choose(*shape, dialect.longest_key).length;
    room -= length ? 0 : kKeyLengthOfFixedType;
    if (length) lengths.push_back(*length);
  }
  std::sort(lengths.begin(), lengths.end());
  for (std::size_t at = 0; at < lengths.size(); room -= lengths[at++]) {
    const std::int64_t share = room / static_cast<std::int64_t>(lengths.size() - at);
    if (lengths[at] > share) return share;
  }
  return dialect.longest_key;
}

// For each element that is part of a key, how long it may be.
KeyLengths key_lengths(const Type& record, const Schema& schema, const Dialect& dialect) {
  std::unordered_map<std::string_view, const Shape*> shapes;
  for (const Element& element : record.elements) shapes[element.name] = &element.shape;
  KeyLengths lengths;
  for (const Fact& fact : record.facts) {
    const std::vector<Value>& names = lowering::key_parts(fact);
    std::vector<const Shape*> parts;
    for (const Value& name : names) {
      if (const auto found = shapes.find(name.text()); found != shapes.end()) parts.push_back(found->second);
    }
    if (parts.empty() || parts.size() != names.size() || parts.size() > dialect.most_key_columns) continue;
    const std::int64_t longest = longest_part_of(parts, schema, dialect);
    for (const Value& name : names) {
      std::int64_t& length = lengths.try_emplace(name.text(), longest).first->second;
      length = std::min(length, longest);
    }
  }
  return lengths;
}

bool is_plain(const ColumnType& type) {
  return !type.is_array && (type.kind == ColumnType::Kind::Scalar || type.kind == ColumnType::Kind::EnumText);
}

bool holds_same_kind(const ColumnType& one, const ColumnType& other) {
  const auto is_exact_number = [](Primitive kind) { return kind == Primitive::Integer || kind == Primitive::Decimal; };
  return is_plain(one) && is_plain(other) &&
         (one.holds.kind == other.holds.kind || (is_exact_number(one.holds.kind) && is_exact_number(other.holds.kind)));
}

}  // namespace

bool stays_native(const Schema& schema, const EncodeOptions& options) {
  const Fact* origin = schema.format == kName ? native::find(schema.facts, native::kDialect) : nullptr;
  return origin != nullptr && options.style == Style::Exact && origin->value.is_text(dialect_of(options.vendor).vendor);
}

bool can_refer(const Column& from, const Column& to, const Dialect& dialect) {
  // Before version 9, MySQL took a column's own REFERENCES without looking at it.
  const bool is_in_doubt = dialect.is(Server::MySql) && from.type.holds.kind == Primitive::Integer;
  if (from.own_type && to.own_type && !is_in_doubt) return true;
  if (from.type.name == to.type.name) return true;
  const Scalar& holds = from.type.holds;
  const bool may_differ = dialect.pick(holds.zoned == to.type.holds.zoned, from.type.length.has_value(), false);
  return may_differ && holds_same_kind(from.type, to.type) && holds.kind == to.type.holds.kind;
}

bool is_not_null(const Element& element) {
  return element.required && (!element.shape.nullable || element.shape.is(Shape::Kind::Any));
}

std::string list_of(const std::vector<const Column*>& columns, std::string_view separator) {
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const Column* column : columns) names.push_back(column->name);
  return join(names, separator);
}

const Column* Table::column(std::string_view element_name) const {
  const auto found = column_at.find(element_name);
  return found != column_at.end() ? &columns[found->second] : nullptr;
}

Column* Table::column(std::string_view element_name) {
  const auto found = column_at.find(element_name);
  return found != column_at.end() ? &columns[found->second] : nullptr;
}

std::vector<const Column*> Table::columns_for(const Value& element_names) const {
  std::vector<const Column*> found;
  std::unordered_set<const Column*> seen{nullptr};
  for (const Value& element_name : element_names.items()) {
    if (!seen.insert(found.emplace_back(column(element_name.text()))).second) return {};
  }
  return found;
}

Layout::Layout(const Schema& written, const EncodeOptions& options, Tally& account)
    : schema(written),
      dialect(dialect_of(options.vendor)),
      style(options.style),
      tally(account),
      is_from_sql(schema.format == kName && is_exact()),
      is_native(stays_native(schema, options)),
      tables(schema.types.size()),
      has_server_names_(is_from_sql && native::find(schema.facts, native::kServerNames) != nullptr) {
  name_tables();
  for (Table& table : tables) {
    if (table.type != nullptr) lay_out_columns(table);
  }
  if (is_exact()) give_references_the_type_of_their_key();
}

const Fact* Layout::own(const Facts& facts, std::string_view key) const {
  return is_native ? native::find(facts, key) : nullptr;
}

// Only a database's schemas are schemas again: a package or a namespace IRI is no place for tables.
std::string Layout::scope_of(const Type& type) const {
  // MySQL's are databases, and a key in one of them has no name for the database that the script is run in.
  const Fact* stated =
      is_native || (is_from_sql && !is(Server::MySql)) ? find(type.facts, Feature::Namespace) : nullptr;
  if (stated == nullptr) return "";
  const std::string& wanted = stated->value.text();
  const std::string scope = is_native ? wanted : dialect.schema_name(wanted);
  tally.keep_named(*stated, wanted, scope, false);
  return scope == dialect.default_schema ? "" : scope;
}

std::vector<std::string> Layout::claim_all(NameRules rules, const std::vector<NameRequest>& requests) const {
  // The server has taken these names as they are, though it may count characters where the rules count bytes.
  const auto was_taken = [&](const NameRequest& request) {
    return is(Server::Postgres) || count_characters(request.name) <= dialect.longest_name;
  };
  if (is_native && !is(Server::Postgres) && std::all_of(requests.begin(), requests.end(), was_taken)) {
    rules.max_bytes = SIZE_MAX;
  }
  return NameScope(std::move(rules)).claim_all(requests);
}

void Layout::name_tables() {
  const std::vector<NameRequest> flat = requests_for_flat_types(schema, "_");
  std::map<std::string, std::vector<TypeId>> by_scope;
  for (TypeId id = 0; id < tables.size(); ++id) {
    const Type& type = schema.types[id];
    const bool is_own_type = own(type.facts, native::kCreateType) != nullptr;
    if (!is_own_type && !type.is(Type::Kind::Record)) continue;
    tables[id] = {.type = &type, .is_table = !is_own_type, .scope = scope_of(type)};
    by_scope[tables[id].scope].push_back(id);
  }
  for (const auto& [scope, ids] : by_scope) {
    std::vector<NameRequest> requests;
    for (const TypeId id : ids) {
      const bool keeps_place = !scope.empty() || (is_from_sql && schema.types[id].scope.empty());
      requests.push_back(keeps_place ? NameRequest{schema.types[id].name, schema.types[id].anonymous} : flat[id]);
    }
    NameRules rules = dialect.table_names();
    if (is_native) rules.identity = nullptr;
    const std::vector<std::string> names = claim_all(std::move(rules), requests);
    NameScope& taken = names_in_scope_.try_emplace(scope, dialect.table_names()).first->second;
    taken.reserve("PRIMARY");  // MySQL's name for each primary key
    for (std::size_t at = 0; at < ids.size(); ++at) {
      Table& table = tables[ids[at]];
      table.plain_name = names[at];
      // A built-in type would hide one of the same name.
      table.name = dialect.quote(scope.empty() && !table.is_table ? dialect.default_schema : scope, names[at]);
      taken.reserve(names[at]);
    }
  }
}

void Layout::lay_out_columns(Table& table) const {
  const Type& record = *table.type;
  const TypeChooser types(schema, dialect, style);
  const std::vector<std::string> names = claim_all(dialect.column_names(), requests_for(record.elements));
  const KeyLengths lengths = is_exact() && !is(Server::Postgres) ? key_lengths(record, schema, dialect) : KeyLengths();
  for (const Element& element : record.elements) {
    const std::size_t at = table.column_at[element.name] = table.columns.size();
    const auto length = lengths.find(element.name);
    table.columns.push_back({&element, names[at], dialect.quote(names[at]),
                             types.choose(element.shape, length != lengths.end() ? length->second : kNoKey),
                             own_type_of(element.shape, element.facts)});
  }
  if (record.is(Type::Kind::Alias)) {
    table.columns.push_back(
        {nullptr, "VALUE", "VALUE", types.choose(record.aliased, kNoKey), own_type_of(record.aliased, record.facts)});
  }
}

std::optional<std::string> Layout::own_type_of(const Shape& shape, const Facts& facts) const {
  const Fact* spelled = own(facts, native::kColumn);
  if (spelled == nullptr) return std::nullopt;
  if (const Value* type = spelled->value.find("type")) {
    // A computed column of SQL Server needs a type once a plan has taken its formula.
    const bool is_bare = type->text().empty() && find(facts, Feature::NativeConstraint, native::kClause) == nullptr;
    return is_bare ? std::nullopt : std::optional(type->text());
  }
  const bool is_array = shape.is(Shape::Kind::List);
  const Shape& named = is_array ? shape.item() : shape;
  if (!named.is(Shape::Kind::Reference) || tables[named.target].type == nullptr) return std::nullopt;
  const Table& type = tables[named.target];
  return dialect.quote(type.scope.empty() ? dialect.default_schema : type.scope, type.plain_name) +
         (is_array ? "[]" : "");
}

// A reference holds only values that its key has, so nothing is lost by that.
void Layout::give_references_the_type_of_their_key() {
  constexpr int kLongestChain = 32;

  std::unordered_map<const Column*, const Column*> key_of;
  for (Table& table : tables) {
    if (!table.is_table) continue;
    for (const Fact& key : table.type->facts) {
      if (key.feature != Feature::ForeignKey) continue;
      const std::vector<Value>& from = key.value["from"].items();
      const std::vector<const Column*> to = tables[key.shapes.front().target].columns_for(key.value["to"]);
      for (std::size_t at = 0; at < to.size() && to.size() == from.size(); ++at) {
        const Column* column = table.column(from[at].text());
        const bool may_follow = column != nullptr && !column->own_type && holds_same_kind(column->type, to[at]->type);
        if (may_follow) key_of.try_emplace(column, to[at]);
      }
    }
  }
  for (Table& table : tables) {
    for (Column& column : table.columns) {
      const Column* key = &column;
      for (int step = 0; step < kLongestChain && key_of.contains(key); ++step) key = key_of[key];
      if (can_refer(column, *key, dialect)) continue;
      const ColumnType::Kind kind = column.type.kind;
      column.type = key->type;
      column.type.kind = kind;
    }
  }
}

std::string Layout::claim_name(const Table& table, const std::string& wanted, const Node* origin) {
  if (is_native && origin != nullptr) return dialect.quote(wanted);
  const std::string name = names_in_scope_.at(table.scope).claim(wanted);
  if (origin != nullptr && name != wanted) {
    tally.note(*origin, Cause::NameChanged,
               fmt::format("The constraint or index '{}' is named '{}' in {}.", wanted, name, tally.target()));
  }
  return dialect.quote(name);
}

std::string Layout::constraint(const Table& table, const Node& origin, const std::string& name, std::string_view prefix,
                               const std::string& body) {
  // MySQL makes a name from the table's, and fails when that is too long or is one that the source gives.
  constexpr std::size_t kLongestUnnamed = 50;
  const bool needs_name =
      is(Server::MySql) && !prefix.empty() && (has_server_names_ || table.plain_name.size() > kLongestUnnamed);
  if (name.empty() && !needs_name) return body;
  return fmt::format("CONSTRAINT {} {}",
                     name.empty() ? claim_name(table, fmt::format("{}_{}", prefix, table.plain_name), nullptr)
                                  : claim_name(table, name, &origin),
                     body);
}

std::string Layout::check(const Table& table, const Node& origin, const std::string& name,
                          const std::string& condition) {
  return constraint(table, origin, name, "ck", fmt::format("CHECK ({})", condition));
}

}  // namespace coremodels::sql
