#include "formats/sql/write/layout.hpp"

#include <fmt/core.h>

#include <unordered_set>

#include "core/model/facts/keys.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"
#include "formats/sql/identifier.hpp"
#include "formats/sql/sql.hpp"
#include "formats/sql/write/fitting.hpp"
#include "formats/sql/write/physical.hpp"

namespace coremodels::sql {
namespace {

using KeyLengths = std::unordered_map<std::string_view, std::int64_t>;

// The greatest length to which the key's texts can be cut so that the server indexes them together.
std::int64_t longest_part_of(const std::vector<const Shape*>& parts, const Schema& schema, const Dialect& dialect) {
  const TypeChooser types(schema, dialect, Style::Exact);
  if (!dialect.has(Ability::SharedKeyLength)) return dialect.limits.key_length;
  std::int64_t room = dialect.limits.whole_key_length;
  std::vector<std::int64_t> lengths;
  for (const Shape* shape : parts) {
    const std::optional<std::int64_t> length = types.choose(*shape, dialect.limits.key_length).length;
    room -= length ? 0 : kKeyLengthOfFixedType;
    if (length) lengths.push_back(*length);
  }
  std::sort(lengths.begin(), lengths.end());
  for (std::size_t at = 0; at < lengths.size(); room -= lengths[at++]) {
    const std::int64_t share = room / static_cast<std::int64_t>(lengths.size() - at);
    if (lengths[at] > share) return share;
  }
  return dialect.limits.key_length;
}

// For each element that is part of a key, how long it may be.
KeyLengths key_lengths(const Type& record, const Schema& schema, const Dialect& dialect) {
  std::unordered_map<std::string_view, const Shape*> shapes;
  for (const Element& element : record.elements) shapes[element.name] = &element.shape;
  KeyLengths lengths;
  for (const Fact& fact : record.facts) {
    const std::vector<Value>& names = key_parts(fact);
    std::vector<const Shape*> parts;
    for (const Value& name : names) {
      if (const auto found = shapes.find(name.text()); found != shapes.end()) parts.push_back(found->second);
    }
    if (parts.empty() || parts.size() != names.size() || parts.size() > dialect.limits.key_columns) continue;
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

bool is_of_nesting_dialect(const Schema& schema) {
  const Fact* origin = native::find(schema.facts, native::kDialect);
  return origin != nullptr && dialect_of(origin->value.text()).nests();
}

std::string legal_name(const Dialect& dialect, std::string_view name, std::string_view forbidden = {}) {
  if (is_identifier(name)) return std::string(name);
  std::string legal;
  for (const char32_t code : code_points(name))
    append_code_point(legal, is_printable(code) && code <= dialect.limits.last_in_name ? code : '_');
  std::replace_if(
      legal.begin(), legal.end(), [&](char c) { return is_among(c, forbidden); }, '_');
  if (!dialect.has(Ability::TrailingSpaceInNames) && legal.ends_with(' ')) legal.back() = '_';
  if (dialect.has(Lexeme::ColonCommands)) legal = replace_all(legal, "$(", "$_");  // the client's mark of a variable
  return legal.empty() ? "_" : legal;
}

}  // namespace

bool stays_native(const Schema& schema, const Target& target) {
  const Fact* origin = schema.format == kName ? native::find(schema.facts, native::kDialect) : nullptr;
  return origin != nullptr && target.is_script && target.style == Style::Exact &&
         origin->value.is_text(target.dialect.name);
}

bool can_refer(const Column& from, const Column& to, const Dialect& dialect) {
  const bool is_in_doubt = dialect.has(Ability::UncheckedReferences) && from.type.holds.kind == Primitive::Integer;
  if (from.own_type && to.own_type && !is_in_doubt) return true;
  if (from.type.name == to.type.name) return true;
  return dialect.keys.may_refer != nullptr && holds_same_kind(from.type, to.type) &&
         dialect.keys.may_refer(from.type, to.type);
}

bool is_not_null(const Element& element) {
  return element.required && (!element.shape.nullable || element.shape.is(Shape::Kind::Any));
}

bool is_never_null(const Column& column, const Dialect& dialect) {
  if (column.type.kind != ColumnType::Kind::Nested) return false;
  return !dialect.nesting.nullable.empty() || (dialect.nesting.has_plain_lists && column.shape->is(Shape::Kind::List));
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

std::vector<const Column*> Table::columns_for(const Value& element_names) const {
  std::vector<const Column*> found;
  std::unordered_set<const Column*> seen{nullptr};
  for (const Value& element_name : element_names.items()) {
    if (!seen.insert(found.emplace_back(column(element_name.text()))).second) return {};
  }
  return found;
}

Layout::Layout(const Schema& written, const Target& target, Tally& account)
    : schema(written),
      dialect(target.dialect),
      style(target.style),
      tally(account),
      is_from_sql(schema.format == kName && is_exact()),
      is_native(stays_native(schema, target)),
      is_origin(is_native || target.is_origin),
      declares_members(target.declares_members),
      tables(schema.types.size()),
      is_declared(schema.types.size()),
      has_package_(target.has_package),
      has_server_names_(is_from_sql && native::find(schema.facts, native::kServerNames) != nullptr),
      has_nested_records_(is_from_sql && is_of_nesting_dialect(schema)) {
  place_tables(target);
  name_tables(target.place_of != nullptr);
  for (Table& table : tables) {
    if (table.type == nullptr) continue;
    lay_out_columns(table);
    fit_texts(*this, table);
  }
  if (is_exact() && declares_members && dialect.keys.has_references) give_references_the_type_of_their_key();
}

const Fact* Layout::own(const Facts& facts, std::string_view key) const {
  return is_native ? native::find(facts, key) : nullptr;
}

native::ColumnSpelling Layout::spelling_of(const Facts& facts) const {
  static const Value kNone;
  const Fact* spelled = own(facts, native::kColumn);
  return {spelled != nullptr ? spelled->value : kNone};
}

std::vector<std::string> Layout::settings_of(const Facts& facts) const {
  std::vector<std::string> settings;
  for (const Fact& fact : facts) {
    if (!is_native || !native::is(fact, native::kSetting)) continue;
    settings.push_back(fact.value.text());
    tally.keep(fact);
  }
  return settings;
}

// Folding the case of a plain name changes nothing, as a bare one is folded too.
void Layout::keep_named(const Node& node, const std::string& name, const std::string& written, bool invented) const {
  const bool is_folded =
      dialect.names.landed != nullptr && is_identifier(name) && lower_case(name) == lower_case(written);
  tally.keep_named(node, name, written, invented || is_folded);
}

NameRules Layout::name_rules(bool of_tables, bool folds) const {
  const Names& names = dialect.names;
  const auto legalise = [this, of_tables, folds, &names](std::string_view name) {
    std::string legal = legal_name(dialect, is_origin || !folds || names.landed == nullptr ? name : names.landed(name),
                                   is_native   ? ""
                                   : of_tables ? names.forbidden_in_tables
                                               : names.forbidden);
    const auto is_system = [&] {
      return matches_any(names.folding == Names::Folding::Lower ? legal : lower_case(legal),
                         of_tables ? names.system_tables : names.system_columns);
    };
    if (!of_tables && is_system()) legal += "_";
    if (is_system()) legal.insert(0, "_");
    const std::size_t most = dialect.limits.odd_bytes_in_table_name;
    const auto odd = std::count_if(legal.begin(), legal.end(), std::not_fn(is_word_character));
    return of_tables && std::cmp_greater(odd, most) ? legal_name(dialect, first_bytes(legal, most)) : legal;
  };
  return {legalise, names.identity, dialect.limits.name};
}

// Where the server folds what is bare to upper case, a plain name reads as it was given, and needs no quotes in a
// query.
std::string Layout::spell_name(const std::string& wanted, const std::string& plain, const Facts& facts) const {
  const bool was_bare = own(facts, native::kBare) != nullptr;
  const bool folds = dialect.names.landed != nullptr && declares_members && (!is_native || was_bare);
  if (!folds || upper_case(wanted) != upper_case(plain)) return dialect.quote(plain);
  const bool is_plain = identifier(wanted) == wanted && !matches_any(lower_case(wanted), dialect.names.reserved);
  return is_plain ? wanted : dialect.quote(upper_case(plain));
}

// Only a database's schemas are schemas again: a package or a namespace IRI is no place for tables.
std::string Layout::scope_of(const Type& type) const {
  const bool has_schemas =
      is_native || has_package_ ? !dialect.ddl.create_schema.empty() : is_from_sql && dialect.has(Ability::Schemas);
  const Fact* stated = has_schemas ? find(type.facts, Feature::Namespace) : nullptr;
  // A nested record that becomes a table stays beside its owner.
  const bool was_nested = has_schemas && !type.scope.empty() && type.anonymous && has_nested_records_;
  if (stated == nullptr && !was_nested) return "";
  const std::string& wanted = stated != nullptr ? stated->value.text() : type.scope;
  const std::string lower = lower_case(wanted);
  const std::string scope =
      is_native ? wanted
      : lower == dialect.names.default_schema
          ? lower
          : NameScope(name_rules(true)).claim(wanted + (matches_any(lower, dialect.names.system_schemas) ? "_" : ""));
  if (stated != nullptr) keep_named(*stated, wanted, scope, false);
  return scope == dialect.names.default_schema ? "" : scope;
}

std::vector<std::string> Layout::claim_all(NameRules rules, const std::vector<NameRequest>& requests) const {
  // The server has taken these names as they are, though it may count characters where the rules count bytes.
  const auto was_taken = [&](const NameRequest& request) {
    return count_characters(request.name) <= dialect.limits.name;
  };
  if (is_native && !dialect.has(Syntax::CutsLongNames) && std::all_of(requests.begin(), requests.end(), was_taken)) {
    rules.max_bytes = SIZE_MAX;
  }
  return NameScope(std::move(rules)).claim_all(requests);
}

void Layout::place_tables(const Target& target) {
  const auto legal = [&](const std::string& name) {
    return name.empty() ? name : NameScope(name_rules(true)).claim(name);
  };
  for (TypeId id = 0; id < tables.size(); ++id) {
    const Type& type = schema.types[id];
    const bool is_own_type = own(type.facts, native::kCreateType) != nullptr;
    if (!is_own_type && !type.is(Type::Kind::Record)) continue;
    if (dialect.nests() && native::find(type.facts, native::kMembers) != nullptr && schema.root != id) continue;
    if (target.place_of == nullptr) {
      const Fact* database = own(type.facts, native::kDatabase);
      tables[id] = {.type = &type, .is_table = !is_own_type, .scope = scope_of(type), .wanted_name = type.name};
      if (database == nullptr) continue;
      tables[id].database = database->value.items().front().text();
      tables[id].scope = database->value.items().back().text();
      tally.keep(*database);
    } else if (const std::optional<Place> place = target.place_of(type)) {
      tables[id] = {.type = &type,
                    .is_table = true,
                    .scope = legal(place->schema),
                    .database = place->schema.empty() ? "" : legal(place->database),
                    .kind = std::string(place->kind),
                    .wanted_name = place->table};
    }
  }
  if (std::all_of(tables.begin(), tables.end(), [](const Table& table) { return table.scope.empty(); })) return;
  for (Table& table : tables) {
    if (table.is_table && table.scope.empty()) table.scope = dialect.names.usual_schema;
  }
}

void Layout::name_tables(bool are_placed) {
  const std::vector<NameRequest> flat = requests_for_flat_types(schema, "_");
  std::map<std::pair<std::string, std::string>, std::vector<TypeId>> by_place;
  for (TypeId id = 0; id < tables.size(); ++id) {
    if (tables[id].type != nullptr) by_place[{tables[id].database, tables[id].scope}].push_back(id);
  }
  for (const auto& [place, ids] : by_place) {
    const auto& [database, scope] = place;
    std::vector<NameRequest> requests;
    for (const TypeId id : ids) {
      const bool keeps_place = are_placed || !scope.empty() || (is_from_sql && schema.types[id].scope.empty());
      requests.push_back(keeps_place ? NameRequest{tables[id].wanted_name, schema.types[id].anonymous} : flat[id]);
    }
    NameRules rules = name_rules(true);
    if (is_native) rules.identity = nullptr;
    const std::vector<std::string> names = claim_all(std::move(rules), requests);
    NameScope& taken = names_in_scope_.try_emplace(scope, name_rules(true)).first->second;
    for (const Dialect* row : listed_dialects()) taken.reserve(row->names.primary_key);
    for (std::size_t at = 0; at < ids.size(); ++at) {
      Table& table = tables[ids[at]];
      table.plain_name = names[at];
      // A built-in type would hide one of the same name.
      const std::string_view place_name = scope.empty() && !table.is_table ? dialect.names.default_schema : scope;
      table.name = (place_name.empty() ? "" : dialect.quote(place_name) + ".") +
                   spell_name(table.wanted_name, names[at], table.type->facts);
      if (!database.empty()) table.name.insert(0, dialect.quote(database) + ".");
      taken.reserve(names[at]);
    }
  }
}

void Layout::lay_out_columns(Table& table) {
  const Type& record = *table.type;
  const TypeChooser types(schema, dialect, style);
  const std::vector<std::string> names = claim_all(name_rules(false), requests_for(record.elements));
  const KeyLengths lengths =
      is_exact() && dialect.limits.key_length != kUnbounded ? key_lengths(record, schema, dialect) : KeyLengths();
  table.columns.reserve(record.elements.size());
  for (const Element& element : record.elements) {
    const std::size_t at = table.column_at[element.name] = table.columns.size();
    const auto length = lengths.find(element.name);
    Column& column = table.columns.emplace_back(
        Column{&element, &element.shape, names[at], spell_name(element.name, names[at], element.facts),
               types.choose(element.shape, length != lengths.end() ? length->second : kUnbounded),
               own_type_of(element.shape, element.facts)});
    column.takes_null = !is_not_null(element) && !is_never_null(column, dialect);
    if (column.own_type) continue;
    lay_out_members(column, 1, false);
    if (dialect.defaults.counters == Defaults::Counters::Widest && is_exact() && element.shape.is(Primitive::Integer) &&
        has(element.facts, Feature::Generated)) {
      column.type = types.choose(Shape::of(Scalar::integer(0), {}), kUnbounded);
    }
  }
  if (record.is(Type::Kind::Alias)) {
    table.columns.push_back({nullptr, &record.aliased, "VALUE", "VALUE", types.choose(record.aliased, kUnbounded),
                             own_type_of(record.aliased, record.facts)});
    if (!table.columns.back().own_type) lay_out_members(table.columns.back(), 1, false);
  }
}

void Layout::lay_out_members(Column& column, int level, bool is_in_list) {
  using enum Nesting::Required;
  if (column.type.kind != ColumnType::Kind::Nested) return;
  const Nesting& nesting = dialect.nesting;
  const TypeChooser types(schema, dialect, style);
  const Shape& shape = *column.shape;
  const Type* record = schema.record_of(shape);
  const bool adds_level = record != nullptr || !nesting.has_plain_lists;
  if (adds_level && level >= dialect.limits.levels) {
    column.type = types.json_type(shape);
    return;
  }
  if (record != nullptr) {
    is_declared[shape.target] = true;
    const std::vector<std::string> names =
        claim_all(name_rules(false, nesting.folds_members), requests_for(record->elements));
    const bool may_require = nesting.required >= (is_in_list ? Members : OutsideLists);
    for (const Element& element : record->elements) {
      const std::string& name = names[column.members.size()];
      column.members.emplace_back(Column{&element, &element.shape, name, dialect.quote(name)}).takes_null =
          !may_require || !is_not_null(element);
    }
  }
  for (const Shape& part : shape.members) {
    const bool is_key = &part != &shape.item();
    column.members.emplace_back(Column{.shape = &part}).takes_null =
        !is_key && !nesting.has_plain_lists && (part.nullable || nesting.required != MembersAndItems);
  }
  for (Column& member : column.members) {
    const bool is_key = record == nullptr && &member != &column.members.back();
    const bool is_text = is_key && member.shape->is(Primitive::Boolean) && !nesting.has_boolean_keys;
    member.type = is_text ? types.choose(Shape::of({}, {}), kUnbounded) : types.choose(*member.shape, kUnbounded);
    lay_out_members(member, level + (adds_level ? 1 : 0), is_in_list || record == nullptr);
    member.takes_null &= !is_never_null(member, dialect);
  }
}

// A plan may have renamed or dropped the fields of a nested record.
bool Layout::is_as_spelled(const Shape& shape) const {
  const auto holds = [&](const Shape& part) { return is_as_spelled(part); };
  const Type* record = schema.record_of(shape);
  const Fact* members = record != nullptr ? native::find(record->facts, native::kMembers) : nullptr;
  if (members == nullptr) return std::all_of(shape.members.begin(), shape.members.end(), holds);
  return members->value.texts() == collect(record->elements, &Element::name) &&
         std::all_of(record->elements.begin(), record->elements.end(),
                     [&](const Element& element) { return holds(element.shape); });
}

std::optional<std::string> Layout::own_type_of(const Shape& shape, const Facts& facts) const {
  if (const Fact* stated = find(facts, Feature::Spelling, kStatedType)) return stated->value.text();
  const Fact* spelled = own(facts, native::kColumn);
  if (spelled == nullptr || !is_as_spelled(shape)) return std::nullopt;
  if (const Value* type = native::ColumnSpelling{spelled->value}.type()) {
    // A computed column of SQL Server needs a type once a plan has taken its formula.
    const bool is_bare = type->text().empty() && !dialect.has(Syntax::FreeTypeNames) &&
                         find(facts, Feature::NativeConstraint, native::kClause) == nullptr &&
                         (dialect.words.open_clauses.empty() || native::find(facts, native::kInitial) == nullptr);
    return is_bare ? std::nullopt : std::optional(type->text());
  }
  const bool is_array = shape.is(Shape::Kind::List);
  const Shape& named = is_array ? shape.item() : shape;
  if (!named.is(Shape::Kind::Reference) || tables[named.target].type == nullptr) return std::nullopt;
  const Table& type = tables[named.target];
  return dialect.quote(type.scope.empty() ? dialect.names.default_schema : type.scope, type.plain_name) +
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
      const std::vector<Value>& from = ForeignKey(key).from().items();
      const std::vector<const Column*> to = tables[ForeignKey(key).target()].columns_for(ForeignKey(key).to());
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
      column.type.collation = key->type.collation;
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
  if (origin != nullptr && name != wanted && (dialect.names.landed == nullptr || name != upper_case(wanted))) {
    tally.note(*origin, Cause::NameChanged,
               fmt::format("The constraint or index '{}' is named '{}' in {}.", wanted, name, tally.target()));
  }
  return dialect.quote(name);
}

std::string Layout::constraint(const Table& table, const Node& origin, const std::string& name, std::string_view prefix,
                               const std::string& body) {
  // A server that numbers them after the table fails when that is too long or is one that the source gives.
  constexpr std::size_t kLongestUnnamed = 50;
  const bool would_fail =
      !dialect.names.numbered_check.empty() && (has_server_names_ || table.plain_name.size() > kLongestUnnamed);
  const bool needs_name = !prefix.empty() && (would_fail || dialect.ddl.checks != Ddl::Checks::WithColumn);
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
