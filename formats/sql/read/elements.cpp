#include <fmt/core.h>

#include <unordered_set>
#include <utility>

#include "core/model/bounds.hpp"
#include "core/model/naming.hpp"
#include "core/model/walk.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"
#include "formats/sql/native.hpp"
#include "formats/sql/read/definitions.hpp"
#include "formats/sql/read/model.hpp"
#include "formats/sql/read/pieces.hpp"
#include "formats/sql/type_names.hpp"

namespace coremodels::sql {
namespace {

Shape unresolved(Span where, const std::string& name, std::string explanation) {
  Shape shape = Shape::any(where);
  shape.facts.emplace_back(Feature::Unresolved, name, where).explanation = std::move(explanation);
  return shape;
}

std::optional<Shape> built_in(const std::string& name, Span where, const Grammar& grammar) {
  return stored_shape_of(name, where, grammar.is_settled ? *grammar.dialect : kStandard);
}

Shape shape_of_formula(const ColumnDefinition& column, const Grammar& grammar) {
  Cursor cursor(Tokens(column.formula.tokens).subspan(column.formula.is_empty() ? 0 : 1), grammar, column.where);
  const Expression value = parse_expression(cursor.take_until("persisted"), grammar);
  std::optional<Shape> cast =
      value.is(Expression::Kind::Cast) ? built_in(value.text, column.where, grammar) : std::nullopt;
  return cast ? std::move(*cast)
              : unresolved(column.where, "", "The column is computed, and the script states no type for it.");
}

// MySQL's ENUM and SET.
Values listed_values(const ColumnDefinition& column, const Grammar& grammar) {
  Cursor cursor(column.type.tokens, grammar, column.where);
  const Span where = column.type.where();
  Values values{Shape::of({}, where), std::vector<std::string>()};
  if (cursor.skip().is("set")) {
    values.shape = Shape::list(values.shape, where);
    values.shape.facts.emplace_back(Feature::UniqueItems, true, where);
  }
  for (Cursor& item : cursor.group().items()) {
    values.labels->push_back(item.text());
    item.expect_end("',' or ')'");
  }
  return values;
}

Values values_of_type(Model& model, const ColumnDefinition& column) {
  const std::vector<Token>& tokens = column.type.tokens;
  if (tokens.empty() && column.formula.is_empty()) return {unresolved(column.where, "", "The column states no type.")};
  if (tokens.empty()) return {shape_of_formula(column, model.grammar())};
  const Span where = column.type.where();
  if (const std::optional<TypeId> id = model.id_of(column.user_type)) {
    const bool is_array = has_word(tokens, "[|array");
    Shape shape = Shape::reference(*id, where);
    shape.nullable = is_array;
    return {is_array ? Shape::list(std::move(shape), where) : std::move(shape)};
  }
  if (tokens.size() > 1 && tokens[0].is("enum|set") && tokens[1].is("(")) return listed_values(column, model.grammar());
  return {shape_of_built_in(model, tokens)};
}

// Whether a sequence, or an identity clause, counts in any other way than 1, 2, 3.
bool counts_otherwise(Tokens options, const Grammar& grammar) {
  const bool is_listed = options.size() > 1 && options[0].is("identity|autoincrement");  // IDENTITY(100, 5)
  for (std::size_t at = 1; at < options.size(); ++at) {
    const Cursor before(options.subspan(at - 1), grammar, {});
    const bool is_step = is_listed || before.at("start|with|increment|by");
    if (is_step && (options[at].is("-") || (options[at].is(Token::Kind::Number) && options[at].text != "1")))
      return true;
    if (options[at].is("always")) return true;
  }
  return false;
}

class ElementMaker {
 public:
  ElementMaker(Model& model, const Object& table, const Type& owner, Draft& draft)
      : model_(model), grammar_(model.grammar()), table_(table), owner_(owner), draft_(draft), column_(*draft.column) {}

  Element make() {
    element_.where = column_.where;
    element_.name = column_.name;
    element_.choice = draft_.choice;
    element_.required = draft_.is_required;
    element_.shape = std::move(draft_.values.shape);
    if (draft_.values.labels) add_taxonomy(*draft_.values.labels);
    add_description(element_.facts, column_.description);
    if (column_.is_bare) element_.facts.push_back(native_fact(Feature::Spelling, native::kBare, true, column_.where));
    add_settings(element_.facts, column_.settings, *grammar_.dialect);
    if (!column_.initial.is_empty() && !is_stale(column_.initial, table_)) add_initial();
    if (column_.is_generated || draft_.is_row_id) add_generator();
    for (const Snippet& clause : column_.clauses) add_clause(clause);
    if (!column_.formula.is_empty() && !is_stale(column_.formula, table_)) add_formula();
    if (names_xml_schemas()) {
      element_.facts.push_back(lost_fact(Feature::NativeConstraint, column_.type.where(),
                                         "The XML is not held to its collection of schemas, which is passed over."));
    }
    element_.facts.push_back(native_fact(Feature::Spelling, native::kColumn, spelling(), column_.where));
    return std::move(element_);
  }

 private:
  void add_taxonomy(const std::vector<std::string>& labels) {
    Shape& text = element_.shape.is(Shape::Kind::List) ? element_.shape.item() : element_.shape;
    Type taxonomy;
    taxonomy.kind = Type::Kind::Taxonomy;
    taxonomy.where = text.where;
    taxonomy.name = nested_type_name(owner_.name, column_.name);
    taxonomy.scope = owner_.scope;
    taxonomy.path = table_.is(Object::Kind::Domain) ? owner_.path : owner_.path + "." + column_.name;
    taxonomy.anonymous = true;
    std::unordered_set<std::string_view> seen;
    const std::int64_t longest = greatest_count(text.facts, Feature::MaxLength).value_or(INT64_MAX);
    for (const std::string& label : labels) {
      if (std::cmp_less_equal(count_characters(label), longest) && seen.insert(label).second)
        taxonomy.terms.push_back({{.where = text.where}, label, {}});
    }
    take(text.facts, Feature::MaxLength);
    text.kind = Shape::Kind::Reference;
    text.target = model_.schema.add(std::move(taxonomy));
    text.defines_target = true;
  }

  Value with_sql(const Snippet& snippet) const { return native::Clause::plain(pieces_of(snippet, table_, grammar_)); }

  void add_native(Feature feature, std::string_view key, Value value, std::string_view noun, const Snippet& snippet) {
    const std::string explanation = feature == Feature::Spelling ? ""
                                                                 : fmt::format("The {} \"{}\" is not carried over.",
                                                                               noun, excerpt_of(snippet.tokens));
    element_.facts.push_back(native_fact(feature, key, std::move(value), snippet.where(), explanation));
  }

  void add_initial() {
    const Snippet& initial = column_.initial;
    Expression expression = parse_expression(initial.tokens, grammar_);
    const auto is_utc = [](const Token& token) { return token.text == "'UTC'"; };
    if (expression.is(Expression::Kind::Text) && std::ranges::any_of(column_.type.tokens, is_utc) &&
        expression.text.find(':') != std::string::npos)
      expression.text += "+00:00";
    const Shape& base = base_of(element_.shape, model_.schema);
    const std::optional<Value> constant = value_of(expression, element_.shape, model_.schema);
    if (bare(expression).is(Expression::Kind::Null)) {
      // It keeps the server from filling in an enum.
      if (element_.required && draft_.values.labels && initial.tokens[0].is("("))
        add_native(Feature::Spelling, native::kInitial, with_sql(initial), "default", initial);
      return;
    }
    const bool counts = bare(expression).is_call({"nextval"}, 1) && base.is(Primitive::Integer);
    if (counts) element_.facts.emplace_back(Feature::Generated, true, initial.where());
    if (!initial.missing.empty()) {
      element_.facts.push_back(lost_fact(Feature::Unread, "default", initial));
      return;
    }
    std::string_view meaning = meaning_of_default(expression, base);
    if (meaning == native::kNow && grammar_.has(Syntax::UtcClock)) meaning = native::kUtcNow;
    Value spelled = native::Clause::initial(column_.initial_name, initial_pieces(expression, meaning), meaning);
    if (constant) element_.facts.emplace_back(Feature::Default, *constant, initial.where());
    const Object* sequence = counts && !initial.mentions.empty() ? initial.mentions.begin()->second.object : nullptr;
    const bool is_said = constant || (sequence != nullptr && !counts_otherwise(sequence->options.tokens, grammar_));
    add_native(is_said ? Feature::Spelling : Feature::NativeNote, native::kInitial, std::move(spelled),
               counts ? "start or step of the sequence in" : "default", initial);
  }

  // MariaDB takes without parentheses what MySQL takes only with them.
  Value initial_pieces(const Expression& expression, std::string_view meaning) const {
    Value pieces = pieces_of(column_.initial, table_, grammar_);
    if (!grammar_.has(Syntax::BracketedDefaults) || column_.initial.tokens[0].is("(") || meaning == native::kNow)
      return pieces;
    const bool is_large = column_.type.tokens[0].is(grammar_.dialect->words.large_types);
    if (!is_large && !expression.is(Expression::Kind::Call)) return pieces;
    pieces.edit_items().insert(pieces.edit_items().begin(), "(");
    add_text(pieces, ")");
    return pieces;
  }

  void add_generator() {
    element_.facts.emplace_back(Feature::Generated, true, column_.where);
    const Snippet& clause = column_.generator;
    if (clause.is_empty()) return;
    const bool says_more = counts_otherwise(clause.tokens, grammar_);
    add_native(says_more ? Feature::NativeNote : Feature::Spelling, native::kGenerator, with_sql(clause), "detail of",
               clause);
  }

  void add_clause(const Snippet& clause) {
    // This is how a MySQL enum says that its values are exact, as they are in the model.
    const bool is_exactness = draft_.values.labels && clause.tokens.back().is("utf8mb4|utf8mb4_bin");
    if (!clause.missing.empty()) {
      element_.facts.push_back(lost_fact(Feature::Unread, "clause", clause));
    } else if (!is_stale(clause, table_)) {
      add_native(is_exactness ? Feature::Spelling : Feature::NativeNote, native::kClause, with_sql(clause), "clause",
                 clause);
    }
  }

  void add_formula() {
    const Snippet& formula = column_.formula;
    if (formula.missing.empty()) {
      add_native(Feature::NativeConstraint, native::kClause, with_sql(formula), "formula", formula);
    } else {
      element_.facts.push_back(lost_fact(Feature::NativeConstraint, "formula", formula));
    }
  }

  // None where the writer is to choose one.
  std::optional<std::string> spelled_type() const {
    const Snippet& type = column_.type;
    if (type.is_empty()) return column_.formula.missing.empty() ? std::optional("") : std::nullopt;
    const bool is_kindred = type.tokens[0].is(grammar_.dialect->words.kindred_types);
    const bool is_other_serial = is_serial(type) && (grammar_.has(Syntax::SerialIsUnique) || !column_.is_generated);
    if (column_.user_type != nullptr || !type.missing.empty() || is_kindred || is_other_serial) return std::nullopt;
    return spelling_of(Tokens(type.tokens).first(names_xml_schemas() ? 1 : type.tokens.size()));
  }

  bool names_xml_schemas() const {
    const std::vector<Token>& type = column_.type.tokens;
    return grammar_.has(Syntax::XmlCollections) && type.size() > 1 && lower_case(grammar_.name_of(type[0])) == "xml";
  }

  Value spell(const std::optional<std::string>& type) {
    Value spelled =
        native::ColumnSpelling::make(std::move(draft_.checks), type ? *type : Value(), type && is_serial(column_.type),
                                     column_.is_nullable ? *column_.is_nullable : Value(), column_.is_inherited);
    spelled.share();
    return spelled;
  }

  Value spelling() {
    const std::optional<std::string> type = spelled_type();
    if (!type || !draft_.checks.items().empty() || column_.is_inherited) return spell(type);
    const char nullable = !column_.is_nullable ? '?' : *column_.is_nullable ? '+' : '-';
    Value& known = model_.spellings[*type + nullable];
    if (known.is_null()) known = spell(type);
    return known;
  }

  Model& model_;
  const Grammar& grammar_;
  const Object& table_;
  const Type& owner_;
  Draft& draft_;
  const ColumnDefinition& column_;
  Element element_;
};

// A domain's NOT NULL binds its columns; in SQL Server it is only their default.
bool is_required(const ColumnDefinition& column, const Grammar& grammar) {
  const ColumnDefinition* level = &column;
  while (level->is_nullable != false && !(level->is_nullable && grammar.has(Syntax::TypesOnlySuggestNull))) {
    const Object* domain = level->user_type;
    if (domain == nullptr || !domain->is(Object::Kind::Domain) || level->type.tokens.back().is("]|array")) break;
    level = &domain->columns.front();
  }
  return level->is_nullable == false;
}

}  // namespace

Shape shape_of_built_in(Model& model, Tokens type) {
  const Span where = type.front().where;
  const std::string name = spelling_of(type);
  const auto [known, is_new] = model.built_ins.try_emplace(name);
  if (is_new) known->second = built_in(name, where, model.grammar());
  if (std::optional<Shape> shape = known->second) {
    walk(*shape, [&](Node& node) { node.where = where; });
    return std::move(*shape);
  }
  return unresolved(where, name,
                    fmt::format("The type '{}' is not known, so its values are not checked.", abbreviate(name, 80)));
}

Draft start_element(Model& model, const Type& owner, const ColumnDefinition& column) {
  const Dialect& dialect = *model.grammar().dialect;
  if (!dialect.nests() || column.type.is_empty()) {
    return {.column = &column,
            .values = values_of_type(model, column),
            .is_required = is_required(column, model.grammar())};
  }
  Draft draft{.column = &column, .values = {shape_of_nesting_type(model, owner, column)}};
  draft.is_required = settle_null(draft.values.shape, column.is_nullable, dialect);
  return draft;
}

Element finish_element(Model& model, const Object& table, const Type& owner, Draft draft) {
  return ElementMaker(model, table, owner, draft).make();
}

}  // namespace coremodels::sql
