#include <fmt/core.h>

#include <unordered_set>

#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"
#include "formats/sql/native.hpp"
#include "formats/sql/read/model.hpp"
#include "formats/sql/read/pieces.hpp"

namespace coremodels::sql {
namespace {

void gather_conjuncts(const Expression& condition, std::vector<const Expression*>& conjuncts) {
  if (!condition.is(Expression::Kind::Operator) || condition.text != "and") {
    conjuncts.push_back(&condition);
    return;
  }
  for (const Expression& part : condition.parts) gather_conjuncts(part, conjuncts);
}

class CheckReader {
 public:
  CheckReader(const Model& model, const Object& table, const Constraint& check, Drafts& drafts, Type& type)
      : model_(model), table_(table), check_(check), condition_(check.head), drafts_(drafts), type_(type) {}

  void read() {
    const Expression whole = parse_expression(condition_.tokens, model_.grammar());
    if (!check_.tail.is_empty()) return add_native({&whole});
    if (add_choice(whole)) return;
    std::vector<const Expression*> conjuncts;
    gather_conjuncts(whole, conjuncts);
    std::vector<std::pair<Draft*, const Expression*>> stated;
    std::vector<const Expression*> rest;
    for (const Expression* conjunct : conjuncts) {
      Draft* subject = only_column_in(conjunct->tokens);
      if (subject != nullptr &&
          apply_condition(*conjunct, subject->values, column_of_, model_.schema, *model_.grammar().dialect)) {
        stated.emplace_back(subject, conjunct);
        subject->is_required |= refuses_null(*conjunct);
      } else {
        rest.push_back(conjunct);
      }
    }
    if (rest.empty() && only_column_in(whole.tokens) != nullptr) stated = {{stated.front().first, &whole}};
    for (const auto& [draft, conjunct] : stated) {
      const bool has_name = rest.empty() && conjunct == stated.front().second;
      draft->checks.push(native::Clause::named(has_name ? check_.name : "", pieces(conjunct->tokens)));
    }
    if (!rest.empty()) add_native(stated.empty() ? std::vector{&whole} : rest);
  }

 private:
  std::size_t index_of(const Token& token) const { return static_cast<std::size_t>(&token - condition_.tokens.data()); }
  Value pieces(Tokens part) const { return pieces_of(condition_, part, table_, model_.grammar()); }

  bool refuses_null(const Expression& condition) const {
    return model_.grammar().has(Ability::ChecksRefuseNull) && !has_word(condition.tokens, "null");
  }

  Draft* draft_of(const Expression& name) const {
    if (!name.is(Expression::Kind::Name)) return nullptr;
    const auto mention = condition_.mentions.find(index_of(name.tokens.back()));
    return mention != condition_.mentions.end() && mention->second.column != 0 ? &drafts_.at(mention->second.column)
                                                                               : nullptr;
  }

  Draft* only_column_in(Tokens tokens) const {
    ColumnId only = 0;
    if (tokens.empty()) return nullptr;
    const auto last = condition_.mentions.upper_bound(index_of(tokens.back()));
    for (auto entry = condition_.mentions.lower_bound(index_of(tokens.front())); entry != last; ++entry) {
      const ColumnId column = entry->second.column;
      if (column != 0 && only != 0 && column != only) return nullptr;
      only = std::max(only, column);
    }
    return only != 0 ? &drafts_.at(only) : nullptr;
  }

  bool add_choice(const Expression& condition) {
    const std::optional<Alternatives> alternatives = alternatives_in(condition);
    if (!alternatives || alternatives->columns.empty() || !table_.is(Object::Kind::Table)) return false;
    std::vector<Draft*> members;
    std::unordered_set<const Draft*> seen;
    for (const Expression* column : alternatives->columns) {
      const Draft* draft = members.emplace_back(draft_of(*column));
      if (draft == nullptr || draft->is_required || !draft->choice.empty() || !seen.insert(draft).second) return false;
    }
    const std::size_t number = type_.choices.size() + 1;
    Choice& choice = type_.choices.emplace_back();
    choice.where = check_.where;
    choice.invented = check_.name.empty();
    choice.name = !choice.invented ? check_.name : number == 1 ? "choice" : fmt::format("choice_{}", number);
    choice.required = alternatives->needs_one;
    for (Draft* member : members) member->choice = choice.name;
    return true;
  }

  // Several conditions are each in parentheses, and joined by AND.
  static void add_conjunct(Value& all, const Value& one, bool is_alone) {
    add_text(all, is_alone ? "" : all.items().empty() ? "(" : " AND (");
    for (const Value& piece : one.items()) all.push(piece);
    add_text(all, is_alone ? "" : ")");
  }

  void add_native(const std::vector<const Expression*>& conjuncts) {
    const auto name_of = [&](const Expression& name) { return draft_of(name)->column->name; };
    Value own;
    Value portable;
    bool is_portable = check_.tail.is_empty();
    for (const auto& [at, mention] : condition_.mentions) {
      const bool takes_null = mention.column != 0 && !drafts_.at(mention.column).is_required;
      is_portable &= !takes_null || !model_.grammar().has(Ability::ChecksRefuseNull);
    }
    std::vector<std::string> excerpts;
    for (const Expression* conjunct : conjuncts) {
      add_conjunct(own, pieces(conjunct->tokens), conjuncts.size() == 1);
      const std::optional<Value> common = portable_form(*conjunct, column_of_, name_of, model_.schema);
      is_portable &= common.has_value();
      if (common) add_conjunct(portable, *common, conjuncts.size() == 1);
      excerpts.push_back(excerpt_of(conjunct->tokens));
    }
    Value value =
        native::Clause::check(check_.name, own, spelling_of(check_.tail.tokens), is_portable ? portable : Value());
    const bool is_enforced = check_.tail.is_empty() || !check_.tail.tokens.back().is("enforced");
    type_.facts.push_back(native_fact(
        is_enforced ? Feature::NativeConstraint : Feature::NativeNote, native::kCheck, std::move(value), check_.where,
        fmt::format("The check \"{}\" is not enforced.", abbreviate(join(excerpts, " AND "), 200))));
  }

  const Model& model_;
  const Object& table_;
  const Constraint& check_;
  const Snippet& condition_;
  Drafts& drafts_;
  Type& type_;
  ColumnFinder column_of_ = [this](const Expression& name) -> const Values* {
    const Draft* draft = draft_of(name);
    return draft != nullptr ? &draft->values : nullptr;
  };
};

}  // namespace

void add_check(const Model& model, const Object& table, const Constraint& check, Drafts& drafts, Type& type) {
  if (is_stale(check.head, table)) return;
  if (check.head.missing.empty()) {
    CheckReader(model, table, check, drafts, type).read();
  } else {
    type.facts.push_back(lost_fact(Feature::NativeConstraint, "check", check.head));
  }
}

}  // namespace coremodels::sql
