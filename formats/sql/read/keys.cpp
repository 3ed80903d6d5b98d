#include <fmt/core.h>

#include "core/model/facts/keys.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"
#include "formats/sql/native.hpp"
#include "formats/sql/plain_index.hpp"
#include "formats/sql/read/model.hpp"
#include "formats/sql/read/pieces.hpp"

namespace coremodels::sql {
namespace {

// None if one of them is an expression, or no column of the table.
std::optional<std::vector<std::string>> names_of(const std::vector<KeyPart>& parts, const Object& table) {
  std::vector<std::string> names;
  for (const KeyPart& part : parts) {
    const ColumnDefinition* column = table.column(part.column);
    if (column == nullptr) return std::nullopt;
    names.push_back(column->name);
  }
  return names;
}

std::string listed(const std::vector<KeyPart>& parts) {
  std::vector<std::string> texts;
  texts.reserve(parts.size());
  for (const KeyPart& part : parts) texts.push_back(part.whole.is_empty() ? part.name : excerpt_of(part.whole.tokens));
  return fmt::format("({})", abbreviate(join(texts, ", "), 200));
}

class KeyReader {
 public:
  KeyReader(const Model& model, const Object& table, Constraint key, const Drafts& drafts, Type& type)
      : model_(model),
        grammar_(model.grammar()),
        table_(table),
        key_(std::move(key)),
        drafts_(drafts),
        facts_(type.facts) {}

  void read() {
    const auto is_gone = [&](const KeyPart& part) {
      return (part.column != 0 && table_.column(part.column) == nullptr) || is_stale(part.whole, table_);
    };
    const bool has_shrunk = std::erase_if(key_.parts, is_gone) > 0;
    if (has_shrunk && (key_.parts.empty() || !grammar_.has(Syntax::KeysShrink) || key_.is(Constraint::Kind::Foreign)))
      return;
    if (is_stale(key_.head, table_) || is_stale(key_.tail, table_) || report_unusable()) return;
    const auto names = names_of(key_.parts, table_);
    if (key_.is(Constraint::Kind::Other)) {
      add_rule();
    } else if (key_.is(Constraint::Kind::Foreign) && names) {
      add_reference(Value::strings(*names));
    } else if (key_.is(Constraint::Kind::Index) || !names || is_partial()) {
      add_index(names);
    } else {
      const Value columns = Value::strings(*names);
      facts_.emplace_back(key_.is(Constraint::Kind::Primary) ? Feature::PrimaryKey : Feature::UniqueKey, columns,
                          key_.where, key_.name);
      add_layout(columns);
    }
  }

 private:
  Feature feature_of_rest() const {
    const bool is_note = key_.is(Constraint::Kind::Index) ||
                         (key_.is(Constraint::Kind::Other) && !key_.head.tokens[0].is("exclude|connection"));
    return is_note ? Feature::NativeNote : Feature::NativeConstraint;
  }

  std::string title() const {
    const char* noun = key_.is(Constraint::Kind::Foreign)   ? "foreign key"
                       : key_.is(Constraint::Kind::Primary) ? "primary key"
                       : key_.is(Constraint::Kind::Unique)  ? "unique key"
                                                            : "index";
    return fmt::format("{}{} on {}", noun, key_.name.empty() ? "" : " '" + key_.name + "'", listed(key_.parts));
  }

  void report(std::string_view reason) {
    std::vector<std::string> parts{spelling_of(key_.head.tokens)};
    for (const KeyPart& part : key_.parts)
      parts.push_back(part.whole.is_empty() ? part.name : spelling_of(part.whole.tokens));
    if (parts.front().empty()) parts.erase(parts.begin());
    const std::string sql = fmt::format("({}) {}", join(parts, ", "),
                                        key_.is(Constraint::Kind::Foreign) ? "REFERENCES " + key_.target_name.spelled()
                                                                           : spelling_of(key_.tail.tokens));
    facts_.push_back(native_fact(feature_of_rest(), "",
                                 native::LeftOut::make(key_.is(Constraint::Kind::Index) ? "index" : "key", sql),
                                 key_.where, fmt::format("The {} is left out: {}.", title(), reason)));
  }

  bool report_unusable() {
    std::string missing = key_.head.missing.empty() ? key_.tail.missing : key_.head.missing;
    for (const KeyPart& part : key_.parts) {
      if (!part.whole.missing.empty()) missing = part.whole.missing;
      if (part.name.empty() || part.column != 0) continue;
      report(fmt::format("the table has no column '{}'", part.name));
      return true;
    }
    if (!missing.empty()) report(fmt::format("it needs '{}', which is not converted", missing));
    return !missing.empty();
  }

  // A filter that only leaves out the rows with a null in the key says what UNIQUE does.
  bool is_partial() const {
    Cursor cursor(key_.tail.tokens, grammar_, key_.where);
    cursor.take_until("where");
    if (!cursor.accept("where")) return false;
    const Expression filter = parse_expression(cursor.take_until("with|on"), grammar_);
    const auto tests_a_part = [&](const Expression& test) {
      return test.is_operator("is not null", 1) && test.parts[0].is(Expression::Kind::Name) &&
             std::any_of(key_.parts.begin(), key_.parts.end(), [&](const KeyPart& part) {
               return grammar_.identity_of(part.name) == grammar_.identity_of(test.parts[0].text);
             });
    };
    return filter.text == "and" ? !std::all_of(filter.parts.begin(), filter.parts.end(), tests_a_part)
                                : !tests_a_part(filter);
  }

  Value layout() const {
    Value parts = Value::array();
    for (const KeyPart& part : key_.parts) {
      parts.push(!part.whole.is_empty() ? pieces_of(part.whole, table_, grammar_)
                                        : Value::array({native::Piece::of_column(table_.column(part.column)->name)}));
    }
    return native::Index::layout(spelling_of(key_.lead.tokens), pieces_of(key_.head, table_, grammar_), parts,
                                 pieces_of(key_.tail, table_, grammar_), key_.is_index);
  }

  // With `but`, also where that word alone follows a column.
  bool has_plain_parts(std::string_view but = "") const {
    return std::all_of(key_.parts.begin(), key_.parts.end(), [&](const KeyPart& part) {
      return part.whole.is_empty() || (part.whole.tokens.size() == 2 && part.whole.tokens[1].is(but));
    });
  }

  // All that it says besides its columns; not its filter, which is known to be idle.
  std::string details() const {
    Snippet all = key_.lead;
    all.append(key_.head.tokens);
    Cursor tail(key_.tail.tokens, grammar_, key_.where);
    all.append(tail.take_until("where"));
    tail.take_until("with|on");
    all.append(tail.take_rest());
    const bool is_usual = key_.is(Constraint::Kind::Primary)
                              ? all.tokens.size() == 1 && has_word(all.tokens, "clustered")
                              : spelling_of(all.tokens) == "NONCLUSTERED";
    const std::string text =
        is_usual || upper_case(spelling_of(all.tokens)) == "USING BTREE" ? "" : excerpt_of(all.tokens);
    return has_plain_parts("autoincrement") ? text : std::string(trim(listed(key_.parts) + " " + text));
  }

  void add_layout(const Value& columns) {
    const std::string said = details();
    if (said.empty() && has_plain_parts() && !key_.is_index && key_.head.is_empty() && key_.tail.is_empty()) return;
    const bool has_prefix = std::any_of(key_.parts.begin(), key_.parts.end(),
                                        [](const KeyPart& part) { return has_word(part.whole.tokens, "("); });
    const bool constrains =
        has_prefix || has_word(key_.head.tokens, "nulls|match") || has_word(key_.tail.tokens, "nulls");
    const Feature feature = said.empty() ? Feature::Spelling
                            : constrains ? Feature::NativeConstraint
                                         : Feature::NativeNote;
    facts_.push_back(native_fact(feature, native::kLayout, native::Index::of_key(layout(), columns), key_.where,
                                 fmt::format("\"{}\", of the {}, is not carried over.", said, title())));
  }

  // Whether it sorts rows by their columns, as an index of any server does.
  bool is_ordinary() const {
    for (const Snippet* words : {&key_.head, &key_.tail}) {
      Cursor cursor(words->tokens, grammar_, key_.where);
      cursor.take_until("using");
      if (!cursor.is_done() && !cursor.at("using btree|hash|index")) return false;
    }
    const auto is_prefix = [](const KeyPart& part) { return has_word(part.whole.tokens, "("); };
    return !has_word(key_.lead.tokens, "fulltext|spatial|vector|columnstore|xml|search|bitmap|bloomfilter") &&
           std::ranges::none_of(key_.parts, is_prefix);
  }

  // A filter in the one form that each server with filters takes: tests of a column against constants, joined by AND.
  std::optional<Value> plain_filter(Tokens tokens) const {
    const auto draft_of = [&](const Expression& name) -> const Draft* {
      if (!name.is(Expression::Kind::Name)) return nullptr;
      const auto mention =
          key_.tail.mentions.find(static_cast<std::size_t>(&name.tokens.back() - key_.tail.tokens.data()));
      const auto draft = mention != key_.tail.mentions.end() ? drafts_.find(mention->second.column) : drafts_.end();
      return draft != drafts_.end() ? &draft->second : nullptr;
    };
    const ColumnFinder column_of = [&](const Expression& name) {
      return draft_of(name) != nullptr ? &draft_of(name)->values : nullptr;
    };
    const auto name_of = [&](const Expression& name) { return draft_of(name)->column->name; };
    const auto is_simple = [&](const Expression& test) {
      const auto is_constant = [](const Expression& part) {
        return bare(part).parts.empty() && !bare(part).is(Expression::Kind::Name);
      };
      return test.is(Expression::Kind::Name) ||
             (is_one_of(test.text, {"is null", "is not null", "=", "<>", "<", "<=", ">", ">=", "in"}) &&
              !test.parts.empty() && bare(test.parts[0]).is(Expression::Kind::Name) &&
              std::all_of(test.parts.begin() + 1, test.parts.end(), is_constant));
    };
    const Expression filter = parse_expression(tokens, grammar_);
    const bool is_plain = filter.is(Expression::Kind::Operator) && filter.text == "and"
                              ? std::ranges::all_of(filter.parts, is_simple)
                              : is_simple(filter);
    return is_plain ? portable_form(filter, column_of, name_of, model_.schema) : std::nullopt;
  }

  // Null for a unique one whose rule would not come across.
  Value plain_form(const std::vector<std::string>& names) const {
    Value descending = Value::array();
    std::vector<std::string> rest{spelling_of(key_.lead.tokens), spelling_of(key_.head.tokens)};
    bool says_how_to_compare = has_word(key_.head.tokens, "nulls");
    for (const KeyPart& part : key_.parts) {
      const std::vector<Token>& words = part.whole.tokens;
      descending.push(!words.empty() && has_word(Tokens(words).subspan(1), "desc"));
      if (words.size() < 2 || (words.size() == 2 && words[1].is("desc"))) continue;
      rest.push_back(excerpt_of(words));
      says_how_to_compare = true;
    }
    Value included = Value::array();
    Value filter;
    for (Cursor tail(key_.tail.tokens, grammar_, key_.where); !tail.is_done();) {
      const std::size_t start = tail.mark();
      if (tail.at("include ()") && tail.accept("include")) {
        const Value pieces = pieces_of(key_.tail, tail.group().take_rest(), table_, grammar_);
        for (const Value& piece : pieces.items()) {
          if (piece.is_object()) included.push(native::Piece{piece}.column());
        }
      } else if (tail.accept("where")) {
        filter = plain_filter(tail.take_until("with|on")).value_or(Value());
        if (filter.is_null()) rest.push_back(excerpt_of(tail.since(start)));
      } else {
        tail.skip();
        tail.take_until("include|where");
        says_how_to_compare |= has_word(tail.since(start), "nulls");
        rest.push_back(excerpt_of(tail.since(start)));
      }
    }
    if (!key_.is(Constraint::Kind::Index) && (filter.is_null() || says_how_to_compare)) return {};
    std::erase_if(rest, [](const std::string& words) {
      return is_one_of(lower_case(words), {"", "nonclustered", "using btree"});
    });
    return native::PlainIndex::make(Value::strings(names), std::move(descending), std::move(included),
                                    std::move(filter), join(rest, " "));
  }

  void add_index(const std::optional<std::vector<std::string>>& names) {
    const bool is_filtered = has_word(key_.tail.tokens, "where");
    const bool is_plain = names && details().empty() && !is_filtered;
    Value value = native::Index::make(layout(), key_.name, !key_.is(Constraint::Kind::Index),
                                      is_plain ? Value::strings(*names) : Value());
    if (Value plain = names && !is_plain && is_ordinary() ? plain_form(*names) : Value(); !plain.is_null())
      value.add(native::PlainIndex::kKey, std::move(plain));
    const std::string filter = is_filtered ? " " + excerpt_of(key_.tail.tokens) : "";
    facts_.push_back(native_fact(feature_of_rest(), native::kIndex, std::move(value), key_.where,
                                 fmt::format("The {}{} is not carried over.", title(), filter)));
  }

  void add_rule() {
    const Value value = native::Clause::named(key_.name, pieces_of(key_.head, table_, grammar_));
    facts_.push_back(native_fact(feature_of_rest(), native::kRule, value, key_.where,
                                 fmt::format("The rule \"{}\" is not carried over.", excerpt_of(key_.head.tokens))));
  }

  // The columns referred to: those named, else the target's primary key.
  std::optional<std::vector<std::string>> target_columns(const Object& target) {
    model_.catalog.bind(key_.target_parts, target);
    if (!key_.target_parts.empty()) return names_of(key_.target_parts, target);
    const auto primary = std::find_if(target.constraints.begin(), target.constraints.end(),
                                      [](const Constraint& one) { return one.is(Constraint::Kind::Primary); });
    return primary != target.constraints.end() ? names_of(primary->parts, target) : std::nullopt;
  }

  void add_reference(const Value& from) {
    const Object* target = key_.target;
    if (target != nullptr && target->is_dropped) {
      if (!grammar_.has(Syntax::ReferencesByName)) return;
      for (KeyPart& part : key_.target_parts) part.column = 0;
    }
    if (target == nullptr || target->is_dropped) target = model_.catalog.find_relation(key_.target_name);
    const std::optional<TypeId> id = model_.id_of(target);
    if (!id)
      return report(fmt::format("it refers to '{}', which is no table of the script", key_.target_name.spelled()));
    const auto to = target_columns(*target);
    if (!to || to->size() != from.items().size())
      return report(fmt::format("'{}' has no such columns to refer to", target->name));
    facts_.emplace_back(make_foreign_key(from, *id, Value::strings(*to), key_.where)).key = key_.name;
    add_layout(from);
    for (const Action& action : key_.actions) {
      const Value columns = Value::strings(names_of(action.columns, table_).value_or(std::vector<std::string>()));
      facts_.push_back(
          native_fact(Feature::NativeNote, native::kAction,
                      native::Action::make(from, action.event, action.effect, columns), action.where,
                      fmt::format("ON {} {}, of the {}, is not carried over.", action.event, action.effect, title())));
    }
  }

  const Model& model_;
  const Grammar& grammar_;
  const Object& table_;
  Constraint key_;
  const Drafts& drafts_;
  Facts& facts_;
};

}  // namespace

void add_key(const Model& model, const Object& table, const Constraint& key, const Drafts& drafts, Type& type) {
  KeyReader(model, table, key, drafts, type).read();
}

}  // namespace coremodels::sql
