// What a column says beside its values: defaults, counters, formulas, sizes in bytes, and collations.
#include <fmt/core.h>

#include <set>

#include "core/model/facts/keys.hpp"
#include "core/text/strings.hpp"
#include "formats/sql/compare/expressions.hpp"
#include "formats/sql/compare/forms.hpp"
#include "formats/sql/native.hpp"
#include "formats/sql/read/values.hpp"
#include "formats/sql/type_names.hpp"

namespace coremodels::sql {
namespace {

// The start and the step, unless it counts 1, 2, 3.
std::string counting_of(Cursor options) {
  std::vector<std::string> numbers{"1", "1"};
  const auto take_number = [](Cursor& cursor) {
    const std::string sign = cursor.accept("-") ? "-" : "";
    return sign + std::string(cursor.skip().text);
  };
  const bool is_listed = options.at("identity (");
  Cursor ahead = options;
  ahead.take_until("(");
  if (!ahead.is_done()) options = ahead.group();
  for (std::size_t at = 0; !options.is_done(); ++at) {
    if (is_listed && at < numbers.size()) {
      numbers[at] = take_number(options);
      options.accept(",");
    } else if (options.at("start|increment")) {
      const bool is_start = options.skip().is("start");
      options.accept("with|by");
      numbers[is_start ? 0 : 1] = take_number(options);
    } else {
      options.skip();
    }
  }
  return numbers[0] == "1" && numbers[1] == "1" ? "" : fmt::format("from {} by {}", numbers[0], numbers[1]);
}

class ColumnForm {
 public:
  ColumnForm(const ComparedTable& table, Shape& shape, Facts& facts)
      : table_(table), version_(table.version), grammar_(version_.grammar), shape_(shape), facts_(facts) {
    const Fact* spelling = native::find(facts, native::kColumn);
    const Value* type = spelling != nullptr ? native::ColumnSpelling{spelling->value}.type() : nullptr;
    if (type != nullptr) type_ = lower_case(type->text().substr(0, type->text().find('(')));
    std::erase_if(type_, [](char c) { return c == '[' || c == ']'; });
  }

  // Returns the collation that it has.
  Collation normalise() {
    walk(shape_, [](Fact& fact) {
      if (fact.feature == Feature::NativeType || fact.feature == Feature::Unresolved)
        fact.value = plain_type_name(fact.value.text());
    });
    const Facts natives = take_if(facts_, [](const Fact& fact) {
      return fact.is_native() || native::is(fact, native::kClause) || !native::LeftOut{fact.value}.noun().empty();
    });
    for (const Fact& fact : natives) restate(fact);
    if (!version_.shares_dialect) {
      shape_.nullable |= shape_.is(Shape::Kind::Any);  // servers differ on whether `null` is JSON
      return {};
    }
    add_size();
    add_storage();
    const Types& types = grammar_.dialect->types;
    Collation whole = collation_.within(table_.collation);
    if (matches_any(type_, types.code_page_text) && !whole.name.ends_with("_utf8")) whole.characters = "a code page";
    return whole;
  }

 private:
  void restate(const Fact& fact) {
    const native::Clause clause{fact.value};
    const std::string& left_out = native::LeftOut{fact.value}.noun();
    if (fact.key.empty() && (left_out.empty() || !version_.keeps_left_out)) return;
    const StoredSql sql(clause.sql(), grammar_);
    if (fact.key == native::kInitial || left_out == "default") {
      restate_default(clause, sql, fact.where);
    } else if (fact.key == native::kGenerator) {
      if (has_word(sql.tokens(), "always")) refuse_values(fact.where);
      add("counter", counting_of(sql.cursor()), fact.where);
    } else if ((fact.key == native::kClause && fact.is_constraint()) || left_out == "formula") {
      Cursor cursor = sql.cursor();
      cursor.take_until("as");
      cursor.skip();
      add("formula", form_of(normal_expression(cursor.take_until("stored|virtual|persisted|persistent"), grammar_)),
          fact.where);
      facts_.emplace_back(Feature::Generated, true, fact.where);
      refuse_values(fact.where);
    } else if (fact.key == native::kClause || !left_out.empty()) {
      Cursor cursor = sql.cursor();
      if (!collation_.read(cursor)) add("clause", replace_all(sql.form(), " ()", ""), fact.where);
      collation_.where = fact.where;
    } else {
      facts_.push_back(fact);
    }
  }

  void restate_default(const native::Clause& clause, const StoredSql& sql, Span where) {
    if (!has(facts_, Feature::Generated)) {
      // A baseline may have been stored when fewer constants were read.
      if (std::optional<Value> constant = value_of(sql.expression(), shape_, version_.schema);
          constant && clause.meaning().empty()) {
        facts_.emplace_back(Feature::Default, std::move(*constant), where);
        return;
      }
      const bool is_clock = !clause.meaning().empty() && clause.meaning() != native::kNewUuid;
      const bool is_portable = is_clock || (!version_.shares_dialect && !clause.meaning().empty());
      facts_.emplace_back(Feature::Default, is_portable ? clause.meaning() : form_of(sql.expression()), where);
      return;
    }
    for (const Value& piece : clause.sql().items()) {
      const Value& options = native::Piece{piece}.options();
      if (!options.is_null()) add("counter", counting_of(StoredSql(options, grammar_).cursor()), where);
    }
  }

  void refuse_values(Span where) {
    if (version_.shares_dialect) facts_.emplace_back(Feature::NativeConstraint, "always", where, "generated");
  }

  void add(std::string_view noun, const std::string& form, Span where) {
    if (!form.empty() && version_.shares_dialect) facts_.push_back(make_part(noun, form, where));
  }

  // What holds the same values, and pads or rewrites them otherwise.
  void add_storage() {
    const std::string name = plain_type_name(type_);
    const bool pads = !grammar_.dialect->nests();  // in a warehouse these are other names for text and bytes
    if (pads && matches_any(name, "char|character|nchar|bpchar|binary")) add("storage", "fixed length", shape_.where);
    if (matches_any(name, "json|jsonb")) add("storage", name, shape_.where);
  }

  void add_size() {
    const std::optional<std::int64_t> bytes = bytes_by_prefix(type_, *grammar_.dialect);
    if (bytes && shape_.is(Shape::Kind::Scalar)) shape_.facts.emplace_back(Feature::MaxLength, *bytes, shape_.where);
  }

  const ComparedTable& table_;
  const Version& version_;
  const Grammar& grammar_;
  Shape& shape_;
  Facts& facts_;
  std::string type_;
  Collation collation_;
};

bool holds_text(const Schema& schema, const Element& column) {
  return column.value_shape().is(Primitive::String) || schema.taxonomy_of(column.value_shape()) != nullptr;
}

void note_difference(std::string_view noun, Element& was, Element& now, const Versions<std::string>& names,
                     Span where) {
  const auto shown = [](const std::string& name) { return name.empty() ? "the usual" : name; };
  was.facts.push_back(make_part(noun, shown(names.before), {}));
  now.facts.push_back(make_part(noun, shown(names.after), where.source != nullptr ? where : now.where));
}

Collation collation_of(const ComparedTable& table) {
  const auto database = table.version.collations.find(table.type.scope);
  const Collation usual = Collation{.name = std::string(table.version.grammar.dialect->types.collation)}.within({});
  return table.collation.within(database != table.version.collations.end() ? database->second.within(usual) : usual);
}

// A table that states none has the server's, and a dump says which that is. One that holds or joins other values than
// the usual is still a change.
void settle_collations(ComparedTable& before, ComparedTable& after) {
  before.collation = collation_of(before);
  after.collation = collation_of(after);
  const Collation was = before.collation;
  const Collation now = after.collation;
  if (was.characters != now.characters || effect_of_collations(was.name, now.name).any() ||
      effect_of_collations(now.name, was.name).any())
    return;
  if (!was.is_stated) before.collation = now;
  if (!now.is_stated) after.collation = was;
}

}  // namespace

void normalise_columns(ComparedTable& before, ComparedTable& after) {
  settle_collations(before, after);
  for (const ComparedTable* table : {&before, &after}) {
    if (table->type.is(Type::Kind::Alias)) {
      Facts own = take_if(table->type.facts, [](const Fact& fact) {
        return fact.is_native() && is_one_of(fact.key, {native::kInitial, native::kClause});
      });
      ColumnForm(*table, table->type.aliased, own).normalise();
      append(table->type.facts, std::move(own));
    }
  }
  std::set<std::string> keyed;
  for (const Fact& fact : after.type.facts) {
    for (const Value& part : key_parts(fact)) {
      if (fact.feature != Feature::ForeignKey) keyed.insert(part.text());
    }
  }
  for (Element& now : after.type.elements) {
    const Collation fresh = ColumnForm(after, now.shape, now.facts).normalise();
    const auto partner = before.columns.find(now.name);
    if (partner == before.columns.end()) continue;
    Element& was = *partner->second;
    const Collation old = ColumnForm(before, was.shape, was.facts).normalise();
    if (!holds_text(before.version.schema, was) || !holds_text(after.version.schema, now)) continue;
    const Effect on_characters = effect_of_character_sets(old.characters, fresh.characters);
    const bool joins_keys = keyed.contains(now.name) && effect_of_collations(old.name, fresh.name).tightens;
    if (on_characters.any())
      note_difference(nouns::kCharacterSet, was, now, {old.characters, fresh.characters}, fresh.where);
    if (old.name != fresh.name && (!on_characters.any() || (joins_keys && !on_characters.tightens)))
      note_difference(joins_keys ? nouns::kKeyCollation : nouns::kCollation, was, now, {old.name, fresh.name},
                      fresh.where);
  }
}

}  // namespace coremodels::sql
