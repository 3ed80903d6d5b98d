// How two SQL schemas are judged: by the queries and inserts that ran, as well as by the rows that are valid.
#include "core/audit/evolution.hpp"

#include <fmt/core.h>

#include <set>

#include "core/text/strings.hpp"
#include "formats/sql/compare/expressions.hpp"
#include "formats/sql/compare/forms.hpp"
#include "formats/sql/compare/views.hpp"
#include "formats/sql/day_checks.hpp"
#include "formats/sql/migrations/review.hpp"
#include "formats/sql/native.hpp"
#include "formats/sql/read/parts.hpp"
#include "formats/sql/sql.hpp"

namespace coremodels::sql {
namespace {

using enum Severity;

Bearing bearing_of(const Fact& fact) {
  if (fact.feature == Feature::Unread && !native::LeftOut{fact.value}.noun().empty()) return Bearing::Definition;
  // A part stands for each of these.
  if (native::is(fact, native::kPrerequisite) || native::is(fact, native::kSchemaOptions)) return Bearing::None;
  // One script is run in the database of each environment.
  if (native::is(fact, native::kDatabase)) return Bearing::None;
  return fact.feature == Feature::NativeNote ? Bearing::Definition : usual_bearing(fact);
}

// A script that several servers would take is of the other's dialect.
Version version_of(Schema& schema, const Schema& other) {
  const Fact* own = native::find(schema.facts, native::kDialect);
  const Fact* others = native::find(other.facts, native::kDialect);
  const Fact* named = own != nullptr ? own : others;
  Version version{
      .schema = schema,
      .grammar = {named != nullptr ? &dialect_of(named->value.text()) : listed_dialects().front(), named != nullptr},
      .other_dialect = others != nullptr ? &dialect_of(others->value.text()) : nullptr,
      .shares_dialect = own == nullptr || others == nullptr || own->value.text() == others->value.text()};
  for (const Fact& fact : schema.facts) {
    if (!native::is(fact, native::kSchemaOptions)) continue;
    const native::SchemaOptions database{fact.value};
    const StoredSql options(database.options(), version.grammar);
    Collation& collation = version.collations[database.scope()];
    collation.where = fact.where;
    for (Cursor cursor = options.cursor(); !cursor.is_done();) {
      if (!collation.read(cursor)) cursor.skip();
    }
  }
  return version;
}

// An index is the same under another name.
void drop_common_parts(Facts& before, Facts& after) {
  const auto identity_of = [](const Fact& fact) { return UnreadPart(fact).noun() + UnreadPart(fact).digest(); };
  const auto identities_in = [&](const Facts& facts) {
    std::set<std::string> identities;
    for (const Fact& fact : facts) {
      if (UnreadPart::is(&fact)) identities.insert(identity_of(fact));
    }
    return identities;
  };
  const std::set<std::string> was = identities_in(before);
  const std::set<std::string> now = identities_in(after);
  std::erase_if(before, [&](const Fact& fact) { return UnreadPart::is(&fact) && now.contains(identity_of(fact)); });
  std::erase_if(after, [&](const Fact& fact) { return UnreadPart::is(&fact) && was.contains(identity_of(fact)); });
}

void normalise(Estate& before, Estate& after) {
  Version was = version_of(before.schema, after.schema);
  Version now = version_of(after.schema, before.schema);
  now.is_new = true;
  was.keeps_left_out = now.keeps_left_out = !may_lack_parts(before);
  for (const auto& [old_type, new_type] : pair_names(was, now)) {
    normalise_views(*old_type, *new_type);
    if (!was.keeps_left_out) hide_query_columns(*old_type, *new_type);
    ComparedTable old_table(was, *old_type, *new_type);
    ComparedTable new_table(now, *new_type, *old_type);
    drop_implied_facts(old_table);
    drop_implied_facts(new_table);
    normalise_table(old_table);
    normalise_table(new_table);
    normalise_columns(old_table, new_table);
    drop_common_parts(old_type->facts, new_type->facts);
  }
}

Severity weigh_type(Change& change, Effect effect, Compatibility mode) {
  change.effect = effect;
  change.kind = effect.tightens ? Change::Kind::TypeNarrowed : Change::Kind::TypeWidened;
  return (effect & (mode == Compatibility::Unnamed ? kTightens : breaking_in(mode))).any() ? Error : Warning;
}

Severity weigh_part(Change& change, Compatibility mode, Severity usual) {
  const auto& [before, after] = change.text;
  const std::string& noun = change.what;
  if (noun == nouns::kName && !change.field.empty()) {
    change.kind = Change::Kind::FieldRenamed;
    change.field = subject_part(before);
    return Error;
  }
  if (noun == nouns::kName || noun == nouns::kSchema) {
    change.kind = Change::Kind::DatasetRemoved;
    change.detail = noun == nouns::kName ? fmt::format("It was renamed to '{}'.", after)
                                         : fmt::format("It moved from the schema '{}' to '{}'.", before, after);
    if (noun == nouns::kName) change.dataset = before;
    return Error;
  }
  if (is_relation(noun)) {
    change.kind = after.empty()    ? Change::Kind::DatasetRemoved
                  : before.empty() ? Change::Kind::NoteChanged
                                   : Change::Kind::NotCompared;
    if (after.empty()) change.detail = fmt::format("It was a {}.", noun);
    return before.empty() ? Info : Error;
  }
  // A table's collation is one change, however many columns have it.
  if (is_one_of(noun, {nouns::kCharacterSet, nouns::kCollation, nouns::kKeyCollation}))
    change.where = change.fact.after->where;
  if (noun == nouns::kCharacterSet) return weigh_type(change, effect_of_character_sets(before, after), mode);
  if (noun == nouns::kKeyCollation) return weigh_type(change, kTightens, mode);
  if (noun != nouns::kAction) return usual;
  change.kind = Change::Kind::DefinitionChanged;
  return Warning;
}

bool is_wider_size(const Change& change) {
  if (change.element.before == nullptr || change.element.after == nullptr || change.effect.tightens) return false;
  const auto spelling_of = [](const Element& column) {
    const Fact* spelling = native::find(column.facts, native::kColumn);
    const Value* type = spelling != nullptr ? native::ColumnSpelling{spelling->value}.type() : nullptr;
    return type != nullptr ? plain_type_name(type->text()) : "";
  };
  if (change.feature == Feature::MaxLength)
    return spelling_of(*change.element.before) != spelling_of(*change.element.after);
  return change.kind == Change::Kind::TypeWidened &&
         change.element.before->value_shape().scalar.kind == change.element.after->value_shape().scalar.kind;
}

std::optional<Severity> weigh(Change& change, Compatibility mode, Severity usual) {
  if (UnreadPart::is(change.fact.before) || UnreadPart::is(change.fact.after)) return weigh_part(change, mode, usual);
  if (change.kind == Change::Kind::FieldRemoved ||
      (change.kind == Change::Kind::DatasetRemoved && change.type.before->is(Type::Kind::Record)))
    return Error;
  if (change.feature == Feature::NativeConstraint) {
    change.kind = change.effect.tightens ? Change::Kind::ConstraintTightened : Change::Kind::ConstraintRelaxed;
    change.what = "rule";
  }
  return mode == Compatibility::Unnamed && is_wider_size(change) ? Warning : usual;
}

Schema decode_with_views(const Source& source, DecodeContext& context) {
  Schema schema = decode_as_stored(source, context);
  add_views(schema);
  return schema;
}

void review(const Estate& before, const Estate& after, std::vector<Finding>& findings) {
  migrations::review(before, after, findings);
  report_broken_views(after, findings);
}

}  // namespace

const Evolution kEvolution{.bearing_of = bearing_of,
                           .normalise = normalise,
                           .weigh = weigh,
                           .review = review,
                           .decode = decode_with_views,
                           .translate = drop_day_checks};

}  // namespace coremodels::sql
