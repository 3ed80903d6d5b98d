// Finds the domain of each column of a script.
#include <fmt/core.h>

#include <unordered_map>

#include "core/model/bounds.hpp"
#include "core/model/characters.hpp"
#include "core/model/regex.hpp"
#include "core/model/walk.hpp"
#include "core/transform/format.hpp"
#include "formats/sql/compare/collations.hpp"
#include "formats/sql/compare/expressions.hpp"
#include "formats/sql/day_checks.hpp"
#include "formats/sql/domains.hpp"
#include "formats/sql/read/values.hpp"
#include "formats/sql/sql.hpp"
#include "formats/sql/type_names.hpp"
#include "formats/sql/write/layout.hpp"

namespace coremodels::sql {
namespace {

// `latin1` is Windows-1252, with its five gaps filled.
constexpr auto kRepertoires = std::to_array<Repertoire>({
    {"ascii", 0x7F, 0x7F, R"(^[\u0000-\u007F]*$)"},
    {"latin1", 0x7F, 0x2122, R"(^[\u0000-\u007F\u0081\u008D\u008F\u0090\u009D\u00A0-ÿ€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]*$)"},
    {"utf8mb3", 0xFFFF, 0xFFFF, R"(^[\u0000-\uFFFF]*$)"},
    {"ucs2", 0xFFFF, 0xFFFF, R"(^[\u0000-\uFFFF]*$)"},
});
constexpr Repertoire kCodePage{"its code page", 0x7F, 0xFFFF};

const Repertoire* repertoire_of(const std::string& characters) {
  if (!effect_of_character_sets("", characters).tightens) return nullptr;
  const Repertoire* known = find_where(kRepertoires, [&](const Repertoire& row) { return row.name == characters; });
  return known != nullptr ? known : &kCodePage;
}

bool ignores_case(const Collation& collation) { return effect_of_collations("", collation.name).tightens; }

// The words and numbers of a type, without those that only wrap another.
std::vector<std::string> words_of_type(std::string_view type, const Dialect& dialect) {
  std::string text = lower_case(type);
  std::replace_if(text.begin(), text.end(), std::not_fn(is_word_character), ' ');
  std::vector<std::string> words = split(text, ' ');
  std::erase_if(words,
                [&](const std::string& word) { return word.empty() || word == "array" || is_wrapper(word, dialect); });
  return words;
}

// The digits of DOUBLE(5,2).
std::optional<Scalar> digits_of_float(std::string_view type, const Dialect& dialect) {
  constexpr int kMostDigits = 255;
  if (!dialect.extents.floats_have_digits) return std::nullopt;
  std::vector<int> numbers;
  for (const std::string& word : words_of_type(type, dialect)) {
    if (const std::optional<int> number = parse_integer<int>(word)) numbers.push_back(*number);
  }
  const bool are_digits =
      numbers.size() == 2 && numbers[0] > 0 && numbers[0] <= kMostDigits && numbers[1] <= numbers[0];
  return are_digits ? std::optional(Scalar::decimal(numbers[0], numbers[1])) : std::nullopt;
}

native::ColumnSpelling column_spelling_in(const Facts& facts) {
  static const Value kNothing;
  const Fact* spelled = native::find(facts, native::kColumn);
  return {spelled != nullptr ? spelled->value : kNothing};
}

std::string_view spelled_type_in(const Facts& facts) {
  const Value* type = column_spelling_in(facts).type();
  return type != nullptr ? std::string_view(type->text()) : "";
}

Collation collation_in(const Value& sql, const Dialect& dialect, Collation collation = {}) {
  const StoredSql stored(sql, {&dialect, true});
  for (Cursor cursor = stored.cursor(); !cursor.is_done();) {
    if (!collation.read(cursor)) cursor.skip();
  }
  return collation;
}

bool is_plain_clause(const Fact& fact) { return native::is(fact, native::kClause) && !fact.is_constraint(); }

// As far as the column itself states it.
Collation own_collation_in(const Facts& facts, const Dialect& dialect) {
  Collation own;
  for (const Fact& fact : facts) {
    if (is_plain_clause(fact)) own = collation_in(native::Clause{fact.value}.sql(), dialect, std::move(own));
  }
  return own;
}

// Whether a server's engine matches more texts with a pattern than ECMA-262 does, or fewer.
struct Latitude {
  Latitude(std::string_view pattern, const Regex& engine) {
    using enum regex::Token::Kind;
    const std::string known = replace_all(replace_all(pattern, "[\\s\\S]", "a"), "[\\S\\s]", "a");
    bool is_negated = false;
    for (const regex::Token& token : regex::scan(known, regex::Syntax::Posix)) {
      if (token.is(Class) || token.is(ClassEnd)) is_negated = token.text == "[^";
      const char set = token.is(Set) ? to_lower(token.escaped()) : token.text == "[:space:]" ? 's' : '\0';
      // Each engine's \s lacks some of ECMA-262's spaces.
      if (set == 's' || is_among(set, engine.wider_sets))
        ((set == 's') == (is_upper(token.escaped()) != is_negated) ? more : fewer) = token.text;
      if ((token.is(Dot) && engine.dot_takes_line_breaks) ||
          (token.is(Anchor) && token.text == "$" && engine.end != "$"))
        more = token.text;
    }
  }

  std::string more;  // a token that does so
  std::string fewer;
};

class Surveyor {
 public:
  Surveyor(const Schema& schema, const Dialect& dialect, Tally& tally)
      : schema_(schema), dialect_(dialect), grammar_{&dialect, true}, tally_(tally) {}

  void run() {
    tally_.domains().has_null_containers = !dialect_.nesting.has_plain_lists && dialect_.nesting.nullable.empty();
    const Collation usual = Collation{.name = std::string(dialect_.types.collation)}.within({});
    std::unordered_map<std::string_view, Collation> databases;
    for (const Fact& fact : schema_.facts) {
      if (!native::is(fact, native::kSchemaOptions)) continue;
      const native::SchemaOptions database{fact.value};
      databases[database.scope()] = collation_in(database.options(), dialect_).within(usual);
    }
    for (const Type& type : schema_.types) {
      const auto database = databases.find(type.scope);
      visit(type, database != databases.end() ? database->second : usual);
    }
  }

 private:
  struct Place {
    std::string_view type;
    const Collation& collation;
    const std::vector<Value>& checks;
    bool has_repertoire_as_fact;
    const Period* day;  // that its checks hold a time to
  };

  void visit(const Type& type, Collation collation) {
    days_.clear();
    for (const Fact& fact : type.facts) {
      if (native::is(fact, native::kOptions) && !dialect_.types.collation.empty())
        collation = collation_in(native::Clause{fact.value}.sql(), dialect_).within(collation);
    }
    absorb_day_checks(type);
    for (const Element& column : type.elements) visit_column(column.name, column.shape, column.facts, collation);
    if (type.is(Type::Kind::Alias)) visit_column(type.name, type.aliased, type.facts, collation);
  }

  // Such a check says no more than the model's time does.
  void absorb_day_checks(const Type& table) {
    for (const Element& column : table.elements) {
      if (column.value_shape().is(Primitive::Time))
        days_[column.name] = domain_of("", column.value_shape().scalar, {}, dialect_).period;
    }
    for (const Fact& fact : table.facts) {
      if (days_.empty() || !fact.is_constraint() || !native::is(fact, native::kCheck)) continue;
      const StoredSql sql(native::Clause{fact.value}.sql(), grammar_);
      const std::optional<DayCheck> check = day_check_in(sql.expression());
      const auto day = check ? days_.find(check->column) : days_.end();
      if (day == days_.end()) continue;
      day->second = {std::max(day->second.first, check->period.first), std::min(day->second.last, check->period.last)};
      tally_.settle(fact);
      tally_.domains().absorbed.insert(fact.id);
    }
  }

  void visit_column(const std::string& name, const Shape& shape, const Facts& facts, const Collation& around) {
    Collation own = own_collation_in(facts, dialect_);
    const bool is_stated = !own.characters.empty() || !own.name.empty();
    const bool has_pattern = find(shape.facts, Feature::Pattern, kOfDomain) != nullptr;
    if (is_stated) settle_clauses(facts, has_pattern);
    if (is_stated) own = own.within(around);
    const auto day = days_.find(name);
    const Place place{spelled_type_in(facts), is_stated ? own : around, column_spelling_in(facts).checks(), has_pattern,
                      day != days_.end() ? &day->second : nullptr};
    walk(shape, [&](const Shape& part) {
      // A type that the model only comes near has its record.
      const bool is_known = !has(part.facts, Feature::NativeType) && !has(part.facts, Feature::Unresolved);
      if (is_known && (part.is(Shape::Kind::Scalar) || part.is(Shape::Kind::Any)))
        tally_.domains().assign(part, number_of(part.scalar, place));
      if (place.checks.empty()) return;
      if (const Type* taxonomy = schema_.taxonomy_of(part)) note_blind_list(*taxonomy, place);
      for (const Fact& fact : part.facts) {
        if (fact.feature == Feature::Pattern) note_latitude(fact, place);
      }
    });
  }

  // Those that say only what a pattern now does, or that text is compared as the model compares it.
  void settle_clauses(const Facts& facts, bool has_pattern) {
    for (const Fact& fact : facts) {
      if (!is_plain_clause(fact)) continue;
      const Collation said = collation_in(native::Clause{fact.value}.sql(), dialect_);
      if (said.name.empty() ? has_pattern && !said.characters.empty()
                            : lower_case(dialect_.conditions.exactly) == " collate " + said.name)
        tally_.settle(fact);
    }
  }

  // Most columns of a script are spelled in one of a few ways.
  std::uint32_t number_of(const Scalar& scalar, const Place& place) {
    if (place.day != nullptr || place.has_repertoire_as_fact) return tally_.domains().add(domain_at(scalar, place));
    key_.assign(place.type);
    key_ += {'\n', static_cast<char>(scalar.kind), scalar.precision > 0 ? '+' : '-', place.checks.empty() ? '-' : '+'};
    if (scalar.kind == Primitive::String) key_.append(place.collation.characters).append(place.collation.name);
    std::uint32_t& number = numbers_[key_];
    if (number == 0) number = tally_.domains().add(domain_at(scalar, place));
    return number;
  }

  ValueDomain domain_at(const Scalar& scalar, const Place& place) const {
    const std::vector<std::string> words = words_of_type(place.type, dialect_);
    const std::string word = words.empty() ? "" : words.front();
    const std::optional<Shape> declared = shape_of(place.type, {}, dialect_);
    const auto length = declared ? greatest_count(declared->facts, Feature::MaxLength) : std::nullopt;
    ValueDomain domain = domain_of(word, scalar, length, dialect_);
    if (scalar.kind == Primitive::Boolean && !place.checks.empty()) domain.numbers.reset();
    if (scalar.kind == Primitive::Float) domain.numbers = digits_of_float(place.type, dialect_);
    if (place.day != nullptr) domain.period = *place.day;
    if (scalar.kind != Primitive::String) return domain;

    const Collation& collation = place.collation;
    domain.ignores_case = ignores_case(collation);
    if (!place.has_repertoire_as_fact) domain.repertoire = repertoire_of(collation.characters);
    if (!word.empty() && matches_any(word, dialect_.types.code_page_text)) {
      if (!collation.name.ends_with("_utf8")) {
        domain.repertoire = &kCodePage;
      } else if (length) {
        domain.capacity = {*length, Capacity::Unit::Bytes};
      }
    } else if (domain.capacity && !collation.characters.empty() && !collation.characters.starts_with("utf8")) {
      domain.capacity->unit = Capacity::Unit::Characters;  // its bytes are not those of UTF-8
    }
    return domain;
  }

  void note_blind_list(const Type& taxonomy, const Place& place) {
    const auto has_letter = [](const Term& term) {
      return std::ranges::any_of(term.name, [](char c) { return is_letter(c) || !is_ascii(c); });
    };
    if (!taxonomy.anonymous || matches_any(lower_case(place.type), "enum*|set*") ||
        std::ranges::none_of(taxonomy.terms, has_letter))
      return;
    Collation collation;
    for (const Value& check : place.checks)
      collation = collation_in(native::Clause{check}.sql(), dialect_, std::move(collation));
    if (!collation.is_stated) collation = place.collation;
    if (!ignores_case(collation)) return;
    tally_.note(taxonomy, Cause::TypeNarrowed,
                fmt::format("Under the collation {} the values pass in any case; in {} they do not.", collation.name,
                            tally_.target()));
  }

  void note_latitude(const Fact& pattern, const Place& place) {
    for (const Value& check : place.checks) {
      const StoredSql sql(native::Clause{check}.sql(), grammar_);
      for (const Token& token : sql.tokens()) {
        if (!token.is(Token::Kind::Text)) continue;
        const std::string spelled = content_of(token, dialect_);
        if (pattern_of_regex(spelled, dialect_) != pattern.value.text()) continue;
        const Latitude latitude(spelled, dialect_.regex);
        const auto note = [&](Cause cause, const std::string& part, std::string_view how) {
          if (part.empty()) return;
          tally_.note_if_carried(
              pattern, cause,
              fmt::format("In {}'s patterns, {} matches {} than in the output.", dialect_.title, part, how));
        };
        note(Cause::ConstraintAdded, latitude.more, "more");
        note(Cause::ConstraintDropped, latitude.fewer, "less");
      }
    }
  }

  const Schema& schema_;
  const Dialect& dialect_;
  Grammar grammar_;
  Tally& tally_;
  std::unordered_map<std::string_view, Period> days_;  // of the table in hand, for each column of times
  std::unordered_map<std::string, std::uint32_t> numbers_;
  std::string key_;
};

void add_domain_fact(Shape& shape, Feature feature, Value value, std::string explanation) {
  shape.facts.emplace_back(feature, std::move(value), shape.where, std::string(kOfDomain)).explanation =
      std::move(explanation);
}

void state_bounds(Element& column, const Dialect& dialect) {
  const std::optional<Scalar> digits = digits_of_float(spelled_type_in(column.facts), dialect);
  if (!digits) return;
  const Range range = range_of(*digits);
  const Range stated = range_of(column.shape);
  if (!stated.least || *stated.least < *range.least)
    add_domain_fact(column.shape, Feature::Minimum, Value::number(range.least->canonical()), "");
  if (!stated.greatest || *range.greatest < *stated.greatest)
    add_domain_fact(column.shape, Feature::Maximum, Value::number(range.greatest->canonical()), "");
}

// One that a column has from its table or database is seldom meant as a rule, so it gets a record and no check.
void state_repertoire(Element& column, const Dialect& dialect) {
  const Repertoire* repertoire = repertoire_of(own_collation_in(column.facts, dialect).characters);
  if (repertoire == nullptr || repertoire->pattern.empty() || has(column.shape.facts, Feature::NativeType) ||
      !has_binding_repertoire(column.shape, {.repertoire = repertoire}))
    return;
  add_domain_fact(column.shape, Feature::Pattern, repertoire->pattern,
                  fmt::format("The source has only the characters of {}, and that is not enforced.", repertoire->name));
}

// None where any of several servers may run the script, or where it is written back as it was spelled.
const Dialect* dialect_to_survey(const Schema& source, const Format& target, const EncodeOptions& options) {
  const Fact* origin = native::find(source.facts, native::kDialect);
  if (origin == nullptr || (target.name == kName && stays_native(source, {dialect_of(options.vendor), options.style})))
    return nullptr;
  return &dialect_of(origin->value.text());
}

void survey_script(const Schema& source, const Format& target, const EncodeOptions& options, Tally& tally) {
  tally.domains().has_null_containers = true;
  if (const Dialect* dialect = dialect_to_survey(source, target, options)) Surveyor(source, *dialect, tally).run();
}

void state_domains(Schema& source, const Format& target, const EncodeOptions& options) {
  const Dialect* dialect = dialect_to_survey(source, target, options);
  if (dialect == nullptr) return;
  for (Type& table : source.types) {
    for (Element& column : table.elements) add_domain_facts(column, *dialect);
  }
}

}  // namespace

ValueDomain domain_of(const Element& column, const Dialect& dialect) {
  const std::vector<std::string> words = words_of_type(spelled_type_in(column.facts), dialect);
  return domain_of(words.empty() ? "" : words.front(), column.value_shape().scalar, {}, dialect);
}

void add_domain_facts(Element& column, const Dialect& dialect) {
  if (column.shape.is(Primitive::Float)) state_bounds(column, dialect);
  if (column.shape.is(Primitive::String)) state_repertoire(column, dialect);
}

constexpr Domains kDomains{.survey = survey_script, .state = state_domains};

}  // namespace coremodels::sql
