#include "connectors/schema/tables.hpp"

#include <map>
#include <set>

#include "core/audit/evolution.hpp"
#include "core/model/facts/keys.hpp"
#include "core/text/strings.hpp"
#include "core/transform/pipeline.hpp"
#include "formats/bigquery_schema/bigquery_schema.hpp"
#include "formats/odcs/odcs.hpp"
#include "formats/odcs/types.hpp"
#include "formats/registry.hpp"
#include "formats/sql/native.hpp"
#include "formats/sql/sql.hpp"
#include "formats/sql/type_names.hpp"

namespace coremodels::schema_files {
namespace {

bool is_of_tables(const Schema& schema) {
  return schema.format == sql::kName || schema.format == bigquery_schema::kName;
}

const sql::Dialect* dialect_of(const Schema& tables) {
  if (tables.format == bigquery_schema::kName) return &sql::kBigQuery;
  const Fact* named = tables.format == sql::kName ? sql::native::find(tables.facts, sql::native::kDialect) : nullptr;
  return named != nullptr ? &sql::dialect_of(named->value.text()) : nullptr;
}

// Finds things as the server would, given a name that a query leaves bare.
template <class Thing>
class Namesakes {
 public:
  explicit Namesakes(const sql::Dialect& dialect) : dialect_(dialect) {}

  void add(const Thing& thing) {
    by_name_.try_emplace(thing.name, &thing);
    by_folded_name_.try_emplace(lower_case(thing.name), &thing);
  }
  const Thing* find(const std::string& name) const {
    if (const auto exact = by_name_.find(name); exact != by_name_.end()) return exact->second;
    const auto folded = by_folded_name_.find(lower_case(name));
    const bool folds = !dialect_.minds_case() || dialect_.names.folding != sql::Names::Folding::None;
    return folds && folded != by_folded_name_.end() ? folded->second : nullptr;
  }

 private:
  const sql::Dialect& dialect_;
  std::map<std::string, const Thing*> by_name_;
  std::map<std::string, const Thing*> by_folded_name_;
};

Namesakes<Type> tables_in(const Schema& schema, const sql::Dialect& dialect) {
  Namesakes<Type> tables(dialect);
  for (TypeId id = 0; id < schema.types.size(); ++id) {
    const Type& type = schema.types[id];
    if (type.is(Type::Kind::Record) && (!type.anonymous || schema.root == id)) tables.add(type);
  }
  return tables;
}

Namesakes<Element> fields_of(const Type* record, const sql::Dialect& dialect) {
  Namesakes<Element> fields(dialect);
  for (std::size_t at = 0; record != nullptr && at < record->elements.size(); ++at) fields.add(record->elements[at]);
  return fields;
}

const Type* record_in(const Schema& schema, const Shape* shape) {
  while (shape != nullptr && shape->is_container()) shape = &shape->item();
  return shape != nullptr ? schema.record_of(*shape) : nullptr;
}

// By record, the new name of each field that has one.
using Renames = std::map<const Type*, std::map<std::string, std::string>>;

void rename_in_keys(Schema& schema, Renames& renames) {
  const auto rename = [&](Value& names, const Type& owner) {
    for (Value& name : names.edit_items()) {
      if (const auto found = renames[&owner].find(name.text()); found != renames[&owner].end()) name = found->second;
    }
  };
  for (Type& type : schema.types) {
    for (Fact& key : type.facts) {
      if (is_key(key.feature))
        rename(key.feature == Feature::ForeignKey ? ForeignKey(key).edit_from() : key.value, type);
      if (key.feature == Feature::ForeignKey && ForeignKey(key).has_target())
        rename(ForeignKey(key).edit_to(), schema.types[ForeignKey(key).target()]);
    }
  }
}

// The bounds of a date count only where the table checks that column. Elsewhere they stay in the ledger.
void pass_over_bounds_in_time(Element& property, const Type* table, const Element* column) {
  const auto is_its_check = [&](const Fact& fact) {
    return sql::native::is(fact, sql::native::kCheck) &&
           std::ranges::any_of(sql::native::Clause{fact.value}.sql().items(), [&](const Value& piece) {
             return sql::native::Piece{piece}.column().is_text(column->name);
           });
  };
  if (table != nullptr && column != nullptr && std::ranges::any_of(table->facts, is_its_check)) return;
  for (Fact& bound : property.shape.facts) {
    if (bound.feature != Feature::NativeConstraint || !bound.key.ends_with("imum")) continue;
    bound.explanation = "The rule '" + bound.key + "' is not compared, as the table has no check on this column.";
    bound.key.clear();
  }
}

// A contract's `physicalName` is the name in the database, unless that has only the other.
void use_physical_names(Schema& contract, const Schema& database, const sql::Dialect& dialect) {
  const Namesakes<Type> tables = tables_in(database, dialect);
  const Type* only = database.root ? &database.types[*database.root] : nullptr;
  const auto name_for = [](const auto& node, const auto& present) {
    const Fact* physical = find(node.facts, Feature::NativeNote, "physicalName");
    if (physical == nullptr || !physical->value.is_string()) return node.name;
    const std::string& name = physical->value.text();
    if (present.find(name) != nullptr) return name;
    if constexpr (requires { node.scope; }) {
      // A table's may start with its database and schema.
      std::string last = name.substr(name.rfind('.') + 1);
      if (present.find(last) != nullptr) return last;
    }
    return present.find(node.name) == nullptr ? name : node.name;
  };
  Renames renames;
  for (Type& type : contract.types) {
    if (type.anonymous) continue;
    type.name = name_for(type, tables);
    const Type* table = tables.find(type.name);
    const Namesakes<Element> columns = fields_of(table != nullptr ? table : only, dialect);
    std::set<std::string> taken;
    for (const Element& element : type.elements) taken.insert(element.name);
    for (Element& element : type.elements) {
      const std::string name = name_for(element, columns);
      pass_over_bounds_in_time(element, table, columns.find(name));
      if (taken.insert(name).second) renames[&type][std::exchange(element.name, name)] = name;
    }
  }
  rename_in_keys(contract, renames);
  erase_facts(contract,
              [](const Fact& fact) { return fact.feature == Feature::NativeNote && fact.key == "physicalName"; });
}

// Gives the tables that were asked for the spelling of those that are there, and the places of the file that asked.
class Aligner {
 public:
  Aligner(Schema& asked, const Schema& source, const Schema& present, const sql::Dialect& dialect)
      : asked_(asked), source_(source), present_(present), dialect_(dialect) {}

  void run(Span file) {
    walk(asked_, [&](Node& node) { node.where = file; });
    const Namesakes<Type> origins = tables_in(source_, dialect_);
    const Namesakes<Type> tables = tables_in(present_, dialect_);
    for (Type& table : asked_.types) {
      if (table.anonymous) continue;
      const Type* there = tables.find(table.name);
      // A bare list of fields is named after its file.
      if (there == nullptr && present_.root && &table == &asked_.types.front()) there = &present_.types[*present_.root];
      align(table, origins.find(table.name), there);
      if (there == nullptr) continue;
      table.name = there->name;
      table.path = there->path;
    }
    rename_in_keys(asked_, renames_);
  }

 private:
  void align(Type& record, const Type* origin, const Type* there) {
    if (origin != nullptr) walk(record, [&](Node& node) { node.where = origin->where; });
    const Namesakes<Element> origins = fields_of(origin, dialect_);
    const Namesakes<Element> columns = fields_of(there, dialect_);
    const Namesakes<Element> own = fields_of(&record, dialect_);
    for (Element& column : record.elements) {
      const Element* field = origins.find(column.name);
      const Element* other = columns.find(column.name);
      if (field != nullptr) walk(column, [&](Node& node) { node.where = field->where; });
      if (other != nullptr && own.find(other->name) == &column) {
        renames_[&record][std::exchange(column.name, other->name)] = other->name;
        if (field != nullptr) take_physical_type(column.shape, field->shape, other->shape);
      }
      const Type* inner = record_in(asked_, &column.shape);
      if (inner == nullptr || !inner->anonymous) continue;
      align(const_cast<Type&>(*inner), record_in(source_, field != nullptr ? &field->shape : nullptr),
            record_in(present_, other != nullptr ? &other->shape : nullptr));
    }
  }

  // A column that has the contract's `physicalType`, as its own server reads that name, is what was asked for.
  void take_physical_type(Shape& asked, const Shape& stated, const Shape& present) const {
    if (asked.is(Shape::Kind::List) && stated.is(Shape::Kind::List) && present.is(Shape::Kind::List))
      take_physical_type(asked.item(), stated.item(), present.item());
    const std::optional<odcs::TypeKeys> keys =
        source_.format == odcs::kName ? odcs::recall(source_, stated) : std::nullopt;
    const std::optional<Shape> physical =
        keys ? sql::stored_shape_of(keys->physical, asked.where, dialect_) : std::nullopt;
    if (!physical || !is_of_type(present, *physical) || asked_.taxonomy_of(asked) != nullptr) return;
    if (physical->kind != asked.kind && !(physical->is_container() && has(physical->facts, Feature::NativeType)))
      asked = *physical;
    if (!physical->is(Shape::Kind::Scalar)) return;
    // A length that the server does not keep is still asked for where the contract states it as a rule.
    const std::optional<Shape> named = sql::shape_of(keys->physical, {});
    const Fact* implied = named ? find(named->facts, Feature::MaxLength) : nullptr;
    std::erase_if(asked.facts, [&](const Fact& fact) {
      return fact.feature == Feature::NativeType ||
             (implied != nullptr && fact.feature == Feature::MaxLength && fact.value.text() == implied->value.text() &&
              !has(present.facts, Feature::MaxLength));
    });
    asked.scalar = physical->scalar;
    if (const Fact* native = find(present.facts, Feature::NativeType)) asked.facts.push_back(*native);
  }

  static bool is_of_type(const Shape& present, const Shape& type) {
    const auto native_name = [](const Shape& shape) {
      const Fact* native = find(shape.facts, Feature::NativeType);
      return native != nullptr ? lower_case(native->value.text()) : "";
    };
    return present.kind == type.kind && present.scalar == type.scalar && native_name(present) == native_name(type) &&
           std::ranges::equal(present.members, type.members, is_of_type);
  }

  Schema& asked_;
  const Schema& source_;
  const Schema& present_;
  const sql::Dialect& dialect_;
  Renames renames_;
};

void bring_to(const sql::Dialect& dialect, const Schema& present, Reading& reading) {
  Schema source = std::move(reading.estate.schema);
  if (source.format == odcs::kName) use_physical_names(source, present, dialect);
  const Format& format = present.format == sql::kName ? sql::format() : bigquery_schema::kFormat;
  translate_for(format, source);
  DecodeContext context;
  context.vendor = dialect.name;
  const Conversion conversion = convert(source, format, {.vendor = context.vendor});
  const Source script(source.types[main_type(source).value_or(0)].name, conversion.text());
  Schema asked = decode(format, script, context);
  // Only a whole resource has keys.
  if (present.root && find(present.types[*present.root].facts, Feature::PrimaryKey) != nullptr && asked.root) {
    if (const Fact* key = find(source.types[main_type(source).value_or(0)].facts, Feature::PrimaryKey))
      asked.types[*asked.root].facts.push_back(*key);
  }
  Aligner(asked, source, present, dialect).run(source.types.front().where);
  forget_format(asked);
  reading.estate = estate_of(std::move(asked));
  mark_as_complete(reading.estate);
  for (const Loss& loss : conversion.ledger) {
    if (changes_data(loss.cause)) reading.lossiness.push_back(loss);
  }
}

}  // namespace

void bring_to_one_dialect(Reading& before, Reading& after) {
  const bool is_old = is_of_tables(after.estate.schema);
  Reading& asking = is_old ? before : after;
  const Schema& present = (is_old ? after : before).estate.schema;
  const Schema& source = asking.estate.schema;
  const sql::Dialect* dialect = dialect_of(present);
  if (dialect == nullptr || is_of_tables(source) || source.types.empty()) return;
  // Elsewhere a nested record may be a table, a composite type or JSON, so only a contract says what the columns are.
  if (!dialect->nests() && source.format != odcs::kName) return;
  // That a type is missing must still be said.
  bool lacks_types = false;
  walk(source, [&](const Fact& fact) { lacks_types |= fact.feature == Feature::Unresolved; });
  if (lacks_types) return;
  const std::size_t known = asking.lossiness.size();
  bring_to(*dialect, present, asking);
  if (is_old)
    after.lossiness.insert(after.lossiness.end(), before.lossiness.begin() + static_cast<std::ptrdiff_t>(known),
                           before.lossiness.end());
}

}  // namespace coremodels::schema_files
