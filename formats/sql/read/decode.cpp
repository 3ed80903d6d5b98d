#include <fmt/core.h>

#include <unordered_set>

#include "core/model/second_core.hpp"
#include "core/text/strings.hpp"
#include "formats/sql/native.hpp"
#include "formats/sql/read/database.hpp"
#include "formats/sql/read/model.hpp"
#include "formats/sql/read/pieces.hpp"
#include "formats/sql/read/plain_form.hpp"
#include "formats/sql/read/queries.hpp"
#include "formats/sql/read/script.hpp"
#include "formats/sql/sql.hpp"

namespace coremodels::sql {
namespace {

class Decoder {
 public:
  explicit Decoder(const Catalog& catalog) : catalog_(catalog), grammar_(catalog.grammar()), model_{catalog} {}

  Schema decode() {
    declare_types();
    // A column's default and checks are read against the enums and domains that it uses.
    for (const Object::Kind kind :
         {Object::Kind::Enum, Object::Kind::Domain, Object::Kind::Composite, Object::Kind::Table}) {
      for (const Object& object : catalog_.objects()) {
        const std::optional<TypeId> id = model_.id_of(&object);
        if (id && object.is(kind)) define(object, model_.schema.types[*id]);
      }
    }
    add_schema_facts();
    return std::move(model_.schema);
  }

 private:
  void declare_types() {
    std::unordered_map<std::string_view, int> bearers;
    for (const Object& object : catalog_.objects()) {
      if (object.is_dropped || object.is(Object::Kind::Sequence) || object.whole != nullptr) continue;
      Type type;
      type.kind = object.is(Object::Kind::Enum)     ? Type::Kind::Taxonomy
                  : object.is(Object::Kind::Domain) ? Type::Kind::Alias
                                                    : Type::Kind::Record;
      type.where = object.where;
      type.name = object.name;
      type.scope = object.scope;
      model_.ids[&object] = model_.schema.add(std::move(type));
      ++bearers[object.name];
    }
    for (Type& type : model_.schema.types) type.path = bearers[type.name] > 1 ? type.qualified_name() : type.name;
  }

  void define(const Object& object, Type& type) {
    add_description(type.facts, object.description);
    if (!type.scope.empty()) type.facts.emplace_back(Feature::Namespace, type.scope, type.where);
    if (object.is_bare) type.facts.push_back(native_fact(Feature::Spelling, native::kBare, true, type.where));
    if (object.is_type()) type.facts.push_back(native_fact(Feature::Spelling, native::kCreateType, true, type.where));
    std::unordered_set<std::string_view> seen;
    for (const Label& label : object.labels) {
      if (seen.insert(label.text).second) type.terms.push_back({{.where = label.where}, label.text, {}});
    }
    add_members(object, type);
    if (object.is(Object::Kind::Domain)) {
      type.aliased = std::move(type.elements.front().shape);
      append(type.facts, std::move(type.elements.front().facts));
      type.elements.clear();
    }
    if (object.has_unknown_columns)
      type.facts.emplace_back(Feature::OpenContent, std::vector{Shape::any(type.where)}, type.where);
    add_storage(object, type);
    append(type.facts, object.unread);
    add_former_names({&object, 0}, type.facts);
  }

  void add_former_names(Journal::Thing thing, Facts& facts) const {
    const std::vector<std::string> names = catalog_.journal.former_names_of(thing);
    if (!names.empty())
      facts.push_back(native_fact(Feature::Spelling, native::kFormerNames, Value::strings(names), {}));
  }

  void add_members(const Object& table, Type& type) {
    const std::vector<const ColumnDefinition*> columns = table.live_columns();
    Drafts drafts;
    for (const ColumnDefinition* column : columns) {
      drafts.emplace(column->id, start_element(model_, type, *column));
      note_sequences(column->initial);
    }
    for (const Constraint& constraint : table.constraints) {
      if (!constraint.is(Constraint::Kind::Primary)) continue;
      for (const KeyPart& part : constraint.parts) {
        if (const auto draft = drafts.find(part.column); draft != drafts.end())
          join_primary_key(draft->second, table, constraint);
      }
    }
    for (const Constraint& constraint : table.constraints) {
      if (constraint.is_off && !constraint.is(Constraint::Kind::Dropped)) {
        type.facts.push_back(
            lost_fact(Feature::Unread, constraint.where,
                      fmt::format("The constraint '{}' is switched off, so it is left out.", constraint.name)));
      } else if (constraint.is(Constraint::Kind::Check)) {
        add_check(model_, table, constraint, drafts, type);
      } else if (!constraint.is(Constraint::Kind::Dropped)) {
        add_key(model_, table, constraint, drafts, type);
      }
    }
    type.elements.reserve(columns.size());
    for (const ColumnDefinition* column : columns) {
      type.elements.push_back(finish_element(model_, table, type, std::move(drafts.at(column->id))));
      add_former_names({&table, column->id}, type.elements.back().facts);
    }
  }

  void join_primary_key(Draft& draft, const Object& table, const Constraint& key) const {
    const std::vector<Token>& type = draft.column->type.tokens;
    const bool has_row_ids = grammar_.has(Syntax::RowIds) && !has_word(table.options.tokens, "rowid");
    draft.is_row_id = has_row_ids && key.parts.size() == 1 && type.size() == 1 && type[0].is("integer");
    if (grammar_.has(Syntax::KeysTakeNull)) return;
    draft.is_required |= !has_row_ids || draft.is_row_id || is_constrained_by_options(table);
  }

  bool is_constrained_by_options(const Object& table) const {
    return has_word(table.options.tokens, grammar_.dialect->words.constraining_options);
  }

  void note_sequences(const Snippet& initial) {
    for (const auto& [at, mention] : initial.mentions) used_.insert(mention.object);
  }

  void add_storage(const Object& table, Type& type) {
    if (!table.options.missing.empty() && !table.options.is_empty()) {
      type.facts.push_back(lost_fact(Feature::Unread, "storage", table.options));
    } else if ((!table.options.is_empty() || !table.lead.is_empty()) && !is_stale(table.options, table)) {
      Snippet all = table.lead;
      all.append(table.options.tokens);
      const Value value =
          native::Clause::options(spelling_of(table.lead.tokens), pieces_of(table.options, table, grammar_));
      type.facts.push_back(native_fact(
          is_constrained_by_options(table) ? Feature::NativeConstraint : Feature::NativeNote, native::kOptions, value,
          all.where(), fmt::format("The storage \"{}\" is not carried over.", excerpt_of_storage(all.tokens))));
    }
    add_settings(type.facts, table.settings, *grammar_.dialect);
    add_database(table, type);
    add_parents(table, type);
    add_partitions(table, type);
  }

  // An engine's strings may be an account's name and its password.
  static std::string excerpt_of_storage(Tokens options) {
    const auto text = std::ranges::find(options, Token::Kind::Text, &Token::kind);
    const bool is_cut = text != options.end() && text != options.begin() && (text - 1)->is("(|,");
    return is_cut ? excerpt_of({options.begin(), text}) + "…" : excerpt_of(options);
  }

  void add_database(const Object& table, Type& type) const {
    if (table.database.empty()) return;
    const Names& names = grammar_.dialect->names;
    std::string scope =
        table.scope.starts_with(table.database + ".") ? table.scope.substr(table.database.size() + 1) : table.scope;
    if (scope.empty()) scope = names.usual_schema.empty() ? names.default_schema : names.usual_schema;
    type.facts.push_back(native_fact(Feature::NativeNote, native::kDatabase, Value::strings({table.database, scope}),
                                     type.where,
                                     fmt::format("The database '{}' is not carried over.", table.database)));
  }

  // Postgres passes on columns and checks but no keys, so this is not the model's inheritance.
  void add_parents(const Object& table, Type& type) const {
    Fact parents(Feature::NativeNote, std::vector<Shape>(), type.where, std::string(native::kParents));
    std::vector<std::string> names;
    for (const Object* parent : table.parents) {
      if (const std::optional<TypeId> id = model_.id_of(parent))
        parents.shapes.push_back(Shape::reference(*id, type.where));
      names.push_back(parent->name);
    }
    parents.explanation = fmt::format("The table inherits from {}; it has their columns, and nothing ties it to them.",
                                      join(names, ", "));
    if (!parents.shapes.empty()) type.facts.push_back(std::move(parents));
  }

  // A partition is where a table keeps some of its rows, and no type of its own.
  void add_partitions(const Object& table, Type& type) const {
    std::vector<const Object*> family{&table};
    for (std::size_t at = 0; at < family.size(); ++at) {
      for (const Object* part : family[at]->heirs) {
        if (part->is_dropped || part->whole != family[at]) continue;
        family.push_back(part);
        Value value = native::Partition::make(
            part->name, part->scope, spelling_of(part->bound.tokens),
            is_stale(part->options, *part) ? Value() : pieces_of(part->options, *part, grammar_),
            at > 0 ? Value::strings({family[at]->scope, family[at]->name}) : Value());
        type.facts.push_back(
            native_fact(Feature::NativeNote, native::kPartition, std::move(value), part->where,
                        fmt::format("The partition '{}' is not carried over; its rows are the table's.", part->name)));
        report_own_rules(*part, table, type);
      }
    }
  }

  static std::string outline_of(const Constraint& constraint) {
    std::string outline = std::to_string(static_cast<int>(constraint.kind)) + spelling_of(constraint.head.tokens);
    for (const KeyPart& part : constraint.parts) outline += "\n" + part.name;
    return outline;
  }

  static void report_own_rules(const Object& part, const Object& table, Type& type) {
    if (part.constraints.empty()) return;
    std::unordered_set<std::string> shared;
    for (const Constraint& constraint : table.constraints) shared.insert(outline_of(constraint));
    for (const Constraint& constraint : part.constraints) {
      if (constraint.is(Constraint::Kind::Dropped) || shared.contains(outline_of(constraint))) continue;
      const bool is_index = constraint.is(Constraint::Kind::Index);
      type.facts.push_back(lost_fact(is_index ? Feature::Unread : Feature::NativeConstraint, constraint.where,
                                     fmt::format("The {} '{}', which only the partition '{}' has, is left out.",
                                                 is_index ? "index" : "constraint", constraint.name, part.name)));
    }
  }

  void add_schema_facts() {
    Facts& facts = model_.schema.facts;
    if (grammar_.is_settled)
      facts.push_back(native_fact(Feature::Spelling, native::kDialect, grammar_.dialect->name, {}));
    if (catalog_.has_server_names) facts.push_back(native_fact(Feature::Spelling, native::kServerNames, true, {}));
    for (const auto& [scope, schema] : catalog_.schemas) {
      const Feature feature = schema.options.empty() ? Feature::Spelling : Feature::NativeNote;
      facts.push_back(native_fact(feature, native::kSchemaOptions, native::SchemaOptions::make(scope, schema.options),
                                  schema.where,
                                  fmt::format("The options of the database '{}' are not carried over.", scope)));
    }
    for (const Object& object : catalog_.objects()) {
      if (!object.is(Object::Kind::Sequence) || object.is_dropped || used_.contains(&object)) continue;
      facts.push_back(lost_fact(Feature::Unread, object.where,
                                fmt::format("The sequence '{}', which no column uses, is passed over.", object.name)));
      facts.push_back(UnreadPart::make(object.name, "sequence", Bearing::Definition, object.name, "", object.where));
    }
    for (const Aside& aside : catalog_.asides()) {
      if (aside.count == 0) continue;
      const std::string times = aside.count > 1 ? fmt::format(" ({} times)", aside.count) : "";
      const std::string explanation = fmt::format("The {} is passed over{}.", aside.what, times);
      facts.push_back(aside.statement.is_empty()
                          ? lost_fact(Feature::Unread, aside.where, explanation)
                          : native_fact(Feature::NativeNote, native::kPrerequisite, spelling_of(aside.statement.tokens),
                                        aside.where, explanation));
    }
    std::stable_sort(facts.begin(), facts.end(),
                     [](const Fact& a, const Fact& b) { return a.where.offset < b.where.offset; });
    std::unordered_map<const Part*, Fact> views = describe_views(catalog_);
    for (const Part& part : catalog_.others.all()) {
      if (part.is_gone) continue;
      if (auto view = views.extract(&part)) facts.push_back(std::move(view.mapped()));
      facts.push_back(UnreadPart::make(part.subject, part.noun, part.bearing,
                                       part.form.empty() ? part.subject : without_secrets(part.form), part.form,
                                       part.where));
    }
  }

  const Catalog& catalog_;
  const Grammar& grammar_;
  Model model_;
  std::unordered_set<const Object*> used_;
};

Schema decode_script(const Source& source, DecodeContext& context, bool keeps_spelling) {
  auto database = std::make_unique<Database>(source, context);
  if (keeps_spelling) restore_spelling(database->catalog());
  Schema schema = schema_of(database->catalog());
  append(schema.facts, database->history());
  schema.name = stem_of(source.name());
  if (is_large(schema)) free_aside(std::move(database));
  return schema;
}

}  // namespace

Schema schema_of(const Catalog& catalog) { return Decoder(catalog).decode(); }

Schema decode(const Source& source, DecodeContext& context) { return decode_script(source, context, true); }

Schema decode_as_stored(const Source& source, DecodeContext& context) { return decode_script(source, context, false); }

}  // namespace coremodels::sql
