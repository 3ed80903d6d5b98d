#include "cli/operations/write_migration.hpp"

#include <fmt/core.h>

#include "cli/operations/transform.hpp"
#include "core/audit/evolution.hpp"
#include "core/compare/compare.hpp"
#include "core/model/facts/keys.hpp"
#include "core/report/ledger_report.hpp"
#include "core/report/markdown.hpp"
#include "core/text/strings.hpp"
#include "core/transform/pipeline.hpp"
#include "formats/registry.hpp"
#include "formats/sql/alter/migration.hpp"
#include "formats/sql/native.hpp"
#include "formats/sql/read/database.hpp"
#include "formats/sql/sql.hpp"

namespace coremodels {
namespace {

bool has_fact(const Schema& schema, Feature feature) {
  bool is_found = false;
  walk(schema, [&](const Fact& fact) { is_found |= fact.feature == feature; });
  return is_found;
}

// The database that `transform` would make of a schema.
class MadeDatabase {
 public:
  MadeDatabase(const Schema& schema, const Format& origin, const EncodeOptions& options) {
    Conversion conversion = convert(schema, sql::format(), options, {}, &origin);
    ledger = std::move(conversion.ledger);
    script_ = std::make_unique<Source>("", conversion.text());
    context_.vendor = options.vendor;
    database.emplace(*script_, context_);
  }

  Ledger ledger;
  std::optional<sql::Database> database;

 private:
  std::unique_ptr<Source> script_;
  DecodeContext context_;
};

// One side, as a database of the target's dialect.
class Side {
 public:
  Side(const Artifact& file, const EncodeOptions& options)
      : format(file.format.empty() ? detect_format(*file.source) : source_format(file.format)) {
    const std::string& vendor = options.vendor;
    DecodeContext& context = *file.context;
    if (!context.vendor.empty()) context.vendor = checked_vendor(format, context.vendor);
    if (format.name == sql::kName && (context.vendor == vendor || (context.vendor.empty() && is_of(file, vendor)))) {
      context.vendor = vendor;
      own_.emplace(*file.source, context);
      refuse_missing_files();
      return;
    }
    schema = decode(format, *file.source, context);
    translate_for(sql::format(), *schema);
    made.emplace(*schema, format, options);
  }

  sql::Catalog& catalog() { return (own_ ? *own_ : *made->database).catalog(); }

  const Format& format;
  std::optional<Schema> schema;  // unless it is a script for that server
  std::optional<MadeDatabase> made;

 private:
  // A script that names no dialect is for the target, unless it shows another's words or the target cannot read it.
  static bool is_of(const Artifact& file, const std::string& vendor) {
    const auto read_as = [&](const std::string& dialect) -> std::optional<Schema> {
      DecodeContext context = *file.context;
      context.vendor = dialect;
      try {
        return sql::decode(*file.source, context);
      } catch (const InputError&) {
        return std::nullopt;
      }
    };
    const std::optional<Schema> guessed = read_as("");
    const Fact* told = guessed ? sql::native::find(guessed->facts, sql::native::kDialect) : nullptr;
    if (told == nullptr || told->value.is_text(vendor)) return true;
    const bool is_sure =
        !sql::dialect_of(told->value.text()).marks.proofs.empty() || sql::dialect_of(vendor).marks.proofs.empty();
    const std::optional<Schema> own = is_sure ? std::nullopt : read_as(vendor);
    return own && !has_fact(*own, Feature::Unresolved) && !sql::dialect_of(vendor).has(sql::Syntax::FreeTypeNames);
  }

  void refuse_missing_files() {
    for (const sql::Part& part : catalog().others.all()) {
      if (part.bearing == Bearing::Missing)
        throw InputError(part.where,
                         fmt::format("The {} '{}' was not found. Give its folder with -I.", part.noun, part.subject));
    }
  }

  std::optional<sql::Database> own_;
};

void rename_field(Schema& schema, TypeId owner, const std::map<std::string, std::string>& names) {
  const auto rename = [&](Value& list) {
    for (Value& name : list.edit_items()) name = names.contains(name.text()) ? Value(names.at(name.text())) : name;
  };
  for (Element& element : schema.types[owner].elements) {
    if (names.contains(element.name)) element.name = names.at(element.name);
  }
  for (Fact& key : schema.types[owner].facts) {
    if (key.feature == Feature::PrimaryKey || key.feature == Feature::UniqueKey) rename(key.value);
  }
}

using FieldNames = std::map<TypeId, std::map<std::string, std::string>>;

// A number says more than a name does: two fields may have swapped theirs.
FieldNames renamed_by_number(const Schema& before, const Schema& after) {
  std::map<std::pair<std::string, std::string>, std::string> names;  // by record and number
  for (const Type& type : after.types) {
    for (const Element& field : type.elements) {
      if (const Fact* number = find(field.facts, Feature::Number))
        names[{type.path, number->value.text()}] = field.name;
    }
  }
  FieldNames renamed;
  for (TypeId id = 0; id < before.types.size(); ++id) {
    for (const Element& field : before.types[id].elements) {
      const Fact* number = find(field.facts, Feature::Number);
      const auto now = number != nullptr ? names.find({before.types[id].path, number->value.text()}) : names.end();
      if (now != names.end() && now->second != field.name) renamed[id][field.name] = now->second;
    }
  }
  return renamed;
}

FieldNames renamed_by_alias(const Schema& before, const Schema& after, const Pairing& pairing) {
  const Estate was = estate_of(before);
  const Estate now = estate_of(after);
  std::map<const Type*, TypeId> ids;
  for (TypeId id = 0; id < before.types.size(); ++id) ids[&was.schema.types[id]] = id;
  FieldNames renamed;
  Comparison comparison(was, now, pairing);
  for (const Change& change : comparison.changes()) {
    if (change.kind == Change::Kind::FieldRenamed && ids.contains(change.type.before))
      renamed[ids[change.type.before]][change.element.before->name] = change.element.after->name;
  }
  return renamed;
}

// Returns whether there were any.
bool rename_types_by_alias(Schema& before, const Schema& after) {
  bool has_any = false;
  for (const Type& type : after.types) {
    const Fact* aliases = find(type.facts, Feature::Aliases);
    for (const std::string& alias : aliases != nullptr ? aliases->value.texts() : std::vector<std::string>()) {
      Type* old =
          find_where(before.types, [&](const Type& one) { return one.name == alias.substr(alias.rfind('.') + 1); });
      if (old != nullptr) old->name = type.name;
      has_any |= old != nullptr;
    }
  }
  return has_any;
}

// OLD with the names that its fields' numbers, or NEW's aliases, give it; none if all stay.
std::optional<Schema> as_renamed(const Side& before, const Side& after) {
  if (!before.schema || !after.schema) return std::nullopt;
  const Evolution* rules = after.format.evolution;
  const bool follows_aliases = rules != nullptr && rules->pairing.follows_aliases;
  Schema renamed = *before.schema;
  FieldNames fields = follows_aliases ? renamed_by_alias(renamed, *after.schema, rules->pairing)
                                      : renamed_by_number(renamed, *after.schema);
  const bool has_any = (follows_aliases && rename_types_by_alias(renamed, *after.schema)) || !fields.empty();
  for (auto& [id, names] : fields) {
    // A field that is gone may hold a name that another takes.
    for (const Element& element : renamed.types[id].elements) {
      const auto takes_it = [&](const auto& entry) { return entry.second == element.name; };
      if (!names.contains(element.name) && std::ranges::any_of(names, takes_it))
        names[element.name] = element.name + "_gone";
    }
    rename_field(renamed, id, names);
  }
  return has_any ? std::optional(std::move(renamed)) : std::nullopt;
}

sql::Rename rename_of(const std::string& given) {
  const std::size_t cut = given.rfind('=');
  if (cut == std::string::npos || cut == 0 || cut + 1 == given.size())
    throw InputError(
        fmt::format("--rename takes OLD_SUBJECT=NEW_NAME, such as orders.buyer=customer, and not '{}'.", given));
  return {given.substr(0, cut), given.substr(cut + 1)};
}

// What NEW's data loses on its way to the dialect, and OLD did not.
void add_new_losses(const Side& before, const Side& after, Ledger& ledger) {
  std::set<std::pair<Cause, std::string>> known;
  for (const Loss& loss : before.made ? before.made->ledger : Ledger()) known.emplace(loss.cause, loss.path);
  for (const Loss& loss : after.made ? after.made->ledger : Ledger()) {
    if (describe(loss.cause).kind != LossKind::SemanticNarrowing && !known.contains({loss.cause, loss.path}))
      ledger.push_back(loss);
  }
}

}  // namespace

Report write_migration(const ScriptRequest& request) {
  const EncodeOptions options = encode_options(
      {.vendor = request.vendor, .package = request.package, .naming = request.naming, .nested = request.nested},
      sql::format());
  std::vector<sql::Rename> renames = collect(request.renames, rename_of);
  Side before(request.schemas.before, options);
  Side after(request.schemas.after, options);
  if (const std::optional<Schema> renamed = as_renamed(before, after)) {
    MadeDatabase other(*renamed, before.format, options);
    for (sql::Rename& rename : sql::renames_between(before.catalog(), other.database->catalog()))
      renames.push_back(std::move(rename));
  }
  sql::Migration migration =
      sql::write_migration({.before = before.catalog(),
                            .after = after.catalog(),
                            .renames = std::move(renames),
                            .are_scripts = before.format.name == sql::kName && after.format.name == sql::kName,
                            .absent_is_zero = after.schema && has_fact(*after.schema, Feature::Number)});
  add_new_losses(before, after, migration.lossiness);

  Value destructive = Value::array();
  std::string listed;
  for (const auto& [subject, statement] : migration.destructive) {
    destructive.push(Value::object({{"subject", subject}, {"statement", statement}}));
    listed += fmt::format("- {}\n", markdown::text(subject));
  }
  const std::string& name = request.schemas.after.source->name();
  const bool holds = migration.destructive.empty() || request.allows_destructive;
  return {.json = Value::object({{"success", true},
                                 {"script", migration.script},
                                 {"destructive", std::move(destructive)},
                                 {"lossiness", to_json(migration.lossiness, name)}}),
          .markdown =
              fmt::format("# {} → {}\n\n{}{}\n## Script\n\n{}", markdown::text(request.schemas.before.source->name()),
                          markdown::text(name), listed.empty() ? "" : "## Data that is destroyed\n\n" + listed + "\n",
                          ledger_sections(migration.lossiness), markdown::code_block(migration.script, "sql")),
          .gate_held = holds};
}

}  // namespace coremodels
