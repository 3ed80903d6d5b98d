#include "formats/sql/write/keys.hpp"

#include <fmt/core.h>

#include "core/text/strings.hpp"
#include "formats/sql/plain_index.hpp"

namespace coremodels::sql {
namespace {

std::int64_t length_of_key(const std::vector<const Column*>& columns) {
  std::int64_t length = 0;
  for (const Column* column : columns) length += column->type.length.value_or(kKeyLengthOfFixedType);
  return length;
}

// Of each long text or binary column, as much as an index of these columns has room for. Zero where all of it fits.
std::vector<std::int64_t> prefixes_for(const std::vector<const Column*>& columns, const Dialect& dialect) {
  constexpr std::int64_t kUsualPrefix = 255;
  const auto is_long = [](const Column* column) {
    return column->type.kind != ColumnType::Kind::Json && (column->type.is_large || column->type.length);
  };
  const std::int64_t longs = std::ranges::count_if(columns, is_long);
  const std::int64_t room = dialect.limits.whole_key_length - (std::ssize(columns) - longs) * kKeyLengthOfFixedType;
  const std::int64_t share = std::min(room / std::max<std::int64_t>(longs, 1), kUsualPrefix);
  return collect(columns, [&](const Column* column) {
    return is_long(column) && column->type.length.value_or(kUnbounded) > share ? share : 0;
  });
}

}  // namespace

KeyWriter::Written& KeyWriter::written_for(const Table& table) {
  return written_[static_cast<std::size_t>(&table - layout_.tables.data())];
}

std::optional<std::string> obstacle_to_key(const std::vector<const Column*>& columns, const Dialect& dialect) {
  using Kind = ColumnType::Kind;
  const Limits& limits = dialect.limits;
  if (columns.empty()) return "its fields are not separate columns of one table";
  for (const Column* column : columns) {
    const ColumnType& type = column->type;
    const bool is_compound = type.is_array || type.kind == Kind::Json || type.kind == Kind::Nested;
    const std::string name = column->own_type.value_or(type.name);
    const bool is_large = type.is_large || lower_case(name).ends_with("text") || lower_case(name).ends_with("blob");
    if (is_compound || (is_large && limits.key_length != kUnbounded) ||
        (dialect.keys.takes != nullptr && !dialect.keys.takes(type))) {
      return fmt::format("'{}' is a {} column", column->plain_name, name);
    }
  }
  if (columns.size() > limits.key_columns ||
      (dialect.has(Ability::SharedKeyLength) && length_of_key(columns) > limits.whole_key_length)) {
    return "it is longer than the server allows";
  }
  return std::nullopt;
}

// Why the server would not index these columns together; `is_as_given` if it did in the source.
std::optional<std::string> KeyWriter::obstacle(const Table& table, const Columns& columns, bool is_as_given) {
  if (!layout_.is_exact()) return "the portable style has none";
  if (!columns.empty() && (is_as_given || !layout_.declares_members)) return std::nullopt;
  if (std::optional<std::string> reason = obstacle_to_key(columns, dialect_)) return reason;
  if (written_for(table).count >= dialect_.limits.keys) return "the table is at the server's limit for keys";
  return std::nullopt;
}

std::optional<KeyWriter::Form> KeyWriter::own_form(const native::Index& layout, const Table& table) {
  const std::optional<std::string> head = pieces_.text(layout.head(), table);
  const std::optional<std::string> tail = pieces_.text(layout.tail(), table);
  if (!layout_.is_native || !head || !tail) return std::nullopt;
  std::vector<std::string> parts;
  for (const Value& part : layout.parts().items()) {
    const std::optional<std::string> text = pieces_.text(part, table);
    if (!text) return std::nullopt;
    parts.push_back(*text);
  }
  return Form{layout.lead(), *head, join(parts, ", "), *tail, layout.is_index()};
}

std::optional<KeyWriter::Form> KeyWriter::form_after(const Fact& key, const Value& names, const Table& table) {
  const Fact* next = &key + 1;
  if (!layout_.is_native || &key == &table.type->facts.back() || !native::is(*next, native::kLayout) ||
      native::Index{next->value}.of().texts() != names.texts()) {
    return std::nullopt;
  }
  std::optional<Form> form = own_form({next->value}, table);
  if (form) layout_.tally.keep(*next);
  return form;
}

void KeyWriter::write_index(const Table& table, const Fact& origin, const std::string& name, bool is_unique,
                            const Form& form, KeyTexts& texts) {
  std::string quoted = name.empty() ? "" : layout_.claim_name(table, name, &origin);
  if (name.empty() && dialect_.has(Ability::IndexesNeedNames)) {
    quoted = layout_.claim_name(table, (is_unique ? "ux_" : "ix_") + table.plain_name, nullptr);
  }
  has_filtered_index_ |= lower_case(form.tail).find("where") != std::string::npos;
  const std::string kind = (is_unique ? " UNIQUE" : "") + spaced(form.lead);
  const std::string body = fmt::format("{} ({}){}", spaced(form.head), form.parts, spaced(form.tail));
  if (dialect_.has(Syntax::KeyLines)) {
    texts.lines.emplace_back(trim(fmt::format("{} KEY{}{}", kind, spaced(quoted), body)));
  } else if (!table.is_table) {
    texts.lines.push_back(fmt::format("INDEX {}{}{}", quoted, kind, body));
  } else {
    texts.statements += fmt::format("CREATE{} INDEX{} ON {}{};\n", kind, spaced(quoted), table.name, body);
  }
}

void KeyWriter::note_if_unenforced(const Fact& key, std::string_view how) {
  if (how.empty() || layout_.is_origin) return;
  layout_.tally.note(key, Cause::KeyDropped,
                     fmt::format("The {} is declared, but {} {}.", describe(key.feature).noun, dialect_.title, how));
}

void KeyWriter::add_key(const Table& table, const Fact& key, KeyTexts& texts) {
  const Columns columns = table.columns_for(key.value);
  std::optional<Form> given = form_after(key, key.value, table);
  // A plan may have taken the prefixes with which it was indexed.
  const bool lacks_prefixes = !given && dialect_.has(Syntax::KeyPrefixes) && layout_.schema.is_excerpt;
  std::optional<std::string> reason = obstacle(table, columns, layout_.is_native && !lacks_prefixes);
  const bool is_unique = key.feature == Feature::UniqueKey || written_for(table).has_primary;
  if (!reason && is_unique && !dialect_.keys.has_unique && !layout_.is_native)
    reason = fmt::format("{} has none", dialect_.title);
  if (reason) {
    layout_.tally.change(key, Cause::KeyDropped,
                         fmt::format("The {} on ({}) is not enforced: {}.", describe(key.feature).noun,
                                     join(key.value.texts(), ", "), *reason));
    return;
  }
  layout_.tally.keep(key);
  note_if_unenforced(key, dialect_.keys.unenforced);
  Written& written = written_for(table);
  ++written.count;
  written.leading.push_back(columns.front());
  const bool is_primary = key.feature == Feature::PrimaryKey && !std::exchange(written.has_primary, true);
  if (dialect_.keys.is_sort_order) {
    texts.order = list_of(columns);
    return;
  }
  Form form = std::move(given).value_or(Form{.parts = list_of(columns)});
  const bool is_long =
      is_primary && !layout_.is_native && length_of_key(columns) > dialect_.limits.clustered_key_length;
  if (is_long) form.head = "NONCLUSTERED";
  // Nothing can refer to the index that stands in for a UNIQUE with several nulls.
  const bool is_filtered =
      dialect_.has(Ability::UniqueTakesOneNull) && !is_primary && !layout_.is_native &&
      std::any_of(columns.begin(), columns.end(), [](const Column* column) { return !is_not_null(*column->element); });
  if (is_filtered) {
    form.tail = fmt::format("WHERE {} IS NOT NULL", list_of(columns, " IS NOT NULL AND "));
  } else {
    Columns sorted = columns;
    std::sort(sorted.begin(), sorted.end());
    if (!written.referable.try_emplace(sorted, columns).second && !dialect_.enforces_keys()) return;  // it adds nothing
  }
  if (!is_primary && (is_filtered || form.is_index)) return write_index(table, key, key.key, true, form, texts);
  const std::string body =
      fmt::format("{}{} ({}){}{}", is_primary ? "PRIMARY KEY" : "UNIQUE", spaced(form.is_index ? "" : form.head),
                  form.parts, spaced(form.tail), dialect_.keys.suffix);
  const bool is_unnamed = is_primary && (!dialect_.names.primary_key.empty() || !dialect_.keys.names_primary);
  // sqlglot, which many tools parse with, takes NONCLUSTERED only in a key that has a name.
  const std::string name = is_unnamed ? "" : is_long && key.key.empty() ? "pk_" + table.plain_name : key.key;
  texts.lines.push_back(layout_.constraint(table, key, name, "", body));
}

// None where the server has no filters, or would compare a column in another way.
std::optional<std::string> KeyWriter::filter_of(const Table& table, const Value& pieces) {
  const auto is_tested_alike = [&](const Value& piece) {
    const Column* column = table.column(native::Piece{piece}.column().text());
    if (native::Piece{piece}.column().is_null()) return true;
    // As text, one moment has several spellings.
    const bool tests_value = !(&piece + 1)->text().starts_with(" IS ");
    return column != nullptr && !(tests_value && column->type.holds == kText && column->shape->is(Shape::Kind::Scalar));
  };
  const std::vector<Value>& all = pieces.items();
  // A column is never the last piece.
  if (!dialect_.has(Syntax::PartialIndexes) || all.empty() || !std::all_of(all.begin(), all.end() - 1, is_tested_alike))
    return std::nullopt;
  return pieces_.text(pieces, table);
}

// The index of another server.
std::optional<KeyWriter::Form> KeyWriter::plain_form(const Table& table, const Fact& index, Columns& columns) {
  const native::PlainIndex plain{index.value[native::PlainIndex::kKey]};
  const bool is_unique = native::Index{index.value}.is_unique();
  if (columns.empty()) columns = table.columns_for(plain.columns());
  std::vector<std::int64_t> prefixes(columns.size());
  if (!is_unique && dialect_.has(Syntax::KeyPrefixes) && obstacle_to_key(columns, dialect_))
    prefixes = prefixes_for(columns, dialect_);
  std::vector<Column> indexed = collect(columns, [](const Column* column) { return *column; });
  std::vector<std::string> parts;
  for (std::size_t at = 0; at < columns.size(); ++at) {
    if (prefixes[at] > 0) indexed[at].type = {.length = prefixes[at]};
    parts.push_back(columns[at]->name + (prefixes[at] > 0 ? fmt::format("({})", prefixes[at]) : "") +
                    (plain.descends(at) ? " DESC" : ""));
  }
  std::optional<std::string> filter = filter_of(table, plain.filter());
  if ((is_unique && !filter) || obstacle(table, collect(indexed, [](const Column& column) { return &column; }), false))
    return std::nullopt;
  for (const Column* column : columns) {
    if (is_unique && dialect_.has(Ability::UniqueTakesOneNull) && column->takes_null)
      *filter += fmt::format(" AND {} IS NOT NULL", column->name);
  }

  Columns included;
  std::vector<std::string> lost;
  for (const Column* column : table.columns_for(plain.included())) {
    if (std::ranges::count(columns, column) > 0) continue;
    // A long value would not fit an entry, and its row would be refused.
    const bool fits = dialect_.has(Ability::CoveringIndexes) && !column->type.is_large && !column->type.is_array &&
                      columns.size() + included.size() < dialect_.limits.key_columns;
    fits ? included.push_back(column) : lost.push_back(fmt::format("INCLUDE ({})", column->plain_name));
  }
  if (!filter && !plain.filter().is_null()) lost.emplace_back("WHERE …");
  if (!plain.rest().empty()) lost.push_back(plain.rest());
  if (!lost.empty()) {
    layout_.tally.note(index, Cause::AnnotationDropped,
                       fmt::format("The index on ({}) is written without \"{}\".", join(plain.columns().texts(), ", "),
                                   join(lost, " ")));
  }
  const std::string covering = included.empty() ? "" : fmt::format("INCLUDE ({})", list_of(included));
  return Form{.parts = join(parts, ", "), .tail = std::string(trim(covering + (filter ? " WHERE " + *filter : "")))};
}

void KeyWriter::add_index(const Table& table, const Fact& index, KeyTexts& texts) {
  const native::Index given{index.value};
  Columns columns = table.columns_for(given.columns());
  std::optional<Form> form = own_form(given, table);
  if (!layout_.is_native && dialect_.keys.has_indexes) form = plain_form(table, index, columns);
  if (!form) return;
  layout_.tally.keep(index);
  ++written_for(table).count;
  if (!columns.empty()) written_for(table).leading.push_back(columns.front());
  write_index(table, index, given.name(), given.is_unique(), *form, texts);
}

KeyTexts KeyWriter::keys_of(const Table& table) {
  KeyTexts texts;
  for (const Feature feature : {Feature::PrimaryKey, Feature::UniqueKey}) {
    for (const Fact& key : table.type->facts) {
      if (key.feature == feature) add_key(table, key, texts);
    }
  }
  for (const Fact& fact : table.type->facts) {
    if (layout_.is_from_sql && native::is(fact, native::kIndex)) add_index(table, fact, texts);
  }
  // A line with no name is named after its first column, avoiding only the names before it.
  std::stable_partition(texts.lines.begin(), texts.lines.end(), [&](const std::string& line) {
    return !dialect_.has(Syntax::KeyLines) || !(line.starts_with("UNIQUE (") || line.starts_with("KEY ("));
  });
  const std::vector<const Column*>& leading = written_for(table).leading;
  for (const Column& column : table.columns) {
    const bool needs_index = dialect_.has(Ability::CountersNeedIndex) && column.is_counter &&
                             (!layout_.is_native || layout_.schema.is_excerpt) &&
                             std::find(leading.begin(), leading.end(), &column) == leading.end();
    if (needs_index) texts.lines.push_back(fmt::format("KEY ({})", column.name));
    written_for(table).count += needs_index ? 1 : 0;
  }
  return texts;
}

}  // namespace coremodels::sql
