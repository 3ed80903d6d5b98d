#include "connectors/dbt/dataset.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_set>

#include "connectors/dbt/columns.hpp"
#include "connectors/dbt/dbt.hpp"
#include "connectors/dbt/description.hpp"
#include "connectors/dbt/structs.hpp"
#include "connectors/dbt/types.hpp"
#include "core/compare/digests.hpp"
#include "core/model/facts/keys.hpp"
#include "core/model/naming.hpp"
#include "core/model/walk.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"

namespace coremodels::dbt {
namespace {

using Kind = Check::Kind;

Value common_values(const Value& one, const Value& other) {
  const Shape text = Shape::of({}, {});
  const std::vector<std::string> wanted = members_of(values_for(text, other));
  Value common = one;
  std::erase_if(common.edit_items(), [&](const Value& value) {
    return !std::binary_search(wanted.begin(), wanted.end(), members_of(values_for(text, Value::array({value})))[0]);
  });
  return common;
}

class Builder {
 public:
  Builder(const Resource& resource, const ModelQuery& model, const Project& project, Reading& reading)
      : node_(resource.value),
        model_(model),
        reading_(reading),
        dialect_(sql::dialect_known_as(project.adapter())),
        catalog_(project.catalog_columns(resource.key)),
        is_built_(catalog_ != nullptr && !project.is_catalog_older()),
        has_contract_(has_contract(node_)),
        type_(describe_dataset(resource, project)) {}

  Type build(const std::vector<Check>& checks) {
    describe_query();
    if (catalog_ != nullptr) read_catalog();
    read_query();
    for (const Member& column : node_["columns"].members()) read_documentation(column);
    if (has_contract_) keep_contracted_columns();
    for (const Check& check : checks) apply(check);
    add_keys();
    if (model_.query.is_complete) keep_selected_columns();
    for (Element& column : type_.elements) give_shape(column);
    return std::move(type_);
  }

 private:
  void describe_query() {
    Value& metadata = edit_metadata(type_.facts);
    if (!model_.digests.is_null()) metadata.add(kCode, model_.digests);
    if (model_.state == nullptr) return;
    metadata.add(kSql, model_.state);
    if (!model_.query.unresolved.empty()) metadata.add(kUnresolved, Value::strings(model_.query.unresolved));
    if (model_.query.is_complete) return;
    const std::string& problem = model_.query.problem;
    reading_.lossiness.push_back({Cause::InputIgnored, type_.path,
                                  fmt::format("The SQL does not tell all of its columns. {}{}{}",
                                              obstacle_of(model_.state), problem.empty() ? "" : " ", problem),
                                  type_.where.position()});
  }

  // A catalog that is newer than the SQL shows which of its columns are there.
  void read_query() {
    type_.elements.reserve(model_.query.columns.size());
    for (const sql::QueryColumn& selected : model_.query.columns) {
      std::optional<std::size_t> found =
          catalog_ != nullptr ? index_.find(selected.name) : index_.exactly(selected.name);
      if (!found && is_built_) continue;
      Element& column = found ? type_.elements[*found] : add_column(selected.name, type_.where);
      if (!found) column.facts.reserve(2);
      if (!found) edit_metadata(column.facts).add(kOnlyInSql, true);
      if (!selected.type.empty()) edit_metadata(column.facts).slot(kQueryType) = selected.type;
      is_selected_.resize(type_.elements.size());
      is_selected_[found.value_or(type_.elements.size() - 1)] = true;
    }
  }

  // One that the SQL has dropped goes at the next build, whatever the YAML or an old catalog say.
  void keep_selected_columns() {
    if (is_selected_.size() == type_.elements.size() && !has_contract_ &&
        std::ranges::all_of(is_selected_, std::identity()))
      return;
    ColumnIndex selected;
    for (const sql::QueryColumn& column : model_.query.columns) selected.add(column.name, 0);
    Value unselected;
    std::erase_if(type_.elements, [&](const Element& column) {
      if (selected.find(root_of(column.name, selected))) return false;
      unselected.push(column.name);
      const bool stays = is_built_ && !metadata_of(column.facts)[kCatalogType].is_null();
      if (!stays)
        note(Cause::InputIgnored, column.name, "The column is declared or was built, but the SQL does not select it.",
             column.where);
      return !stays;
    });
    if (!unselected.is_null()) edit_metadata(type_.facts).add(kUnselected, std::move(unselected));
  }

  // The YAML names the column, which with no catalog would be enough to govern it.
  Element& declared_at(std::size_t position) {
    Element& column = type_.elements[position];
    if (catalog_ == nullptr && position < is_selected_.size()) edit_metadata(column.facts).erase(kOnlyInSql);
    return column;
  }

  Element& add_column(std::string name, Span where) {
    index_.add(name, type_.elements.size());
    Element& column = type_.elements.emplace_back();
    column.name = std::move(name);
    column.where = where;
    return column;
  }

  void read_catalog() {
    std::vector<std::pair<std::int64_t, const Member*>> columns;
    std::unordered_set<std::string_view> stored;
    for (const Member& column : catalog_->members()) {
      columns.emplace_back(column.value["index"].integer().value_or(0), &column);
      stored.insert(column.key);
      if (const std::size_t dot = column.key.find('.'); dot != std::string::npos)
        opened_structures_.insert(lower_case(column.key.substr(0, dot)));
    }
    std::sort(columns.begin(), columns.end());
    for (const auto& [position, entry] : columns) {
      // `"a"` and `A` may stand side by side.
      const std::string name = name_from_catalog(entry->key, dialect_);
      Element& column = add_column(stored.contains(name) ? entry->key : name, entry->where);
      edit_metadata(column.facts).add(kCatalogType, entry->value["type"].text());
      add_description(entry->value["comment"], column.facts);
    }
  }

  // Only some warehouses list the fields of a structure.
  bool is_beyond_catalog(const std::string& name) const {
    const std::string root = name.substr(0, name.find('.'));
    return catalog_ == nullptr || (index_.find(root) && !opened_structures_.contains(lower_case(root)));
  }

  void read_documentation(const Member& entry) {
    const std::string name = name_from_sql(written_name(entry), dialect_);
    std::optional<std::size_t> found = index_.find(name);
    if (found && catalog_ == nullptr && *found >= is_selected_.size()) found = index_.exactly(name);
    if (!found && !is_beyond_catalog(name)) {
      return note(Cause::InputIgnored, name, "The column is declared, but the catalog shows that it is not there.",
                  entry.where);
    }
    Element& column = found ? declared_at(*found) : add_column(name, entry.where);
    column.where = entry.where;
    if (has_contract_) declared_.insert(column.name);
    if (entry.value["quote"].is_true()) edit_metadata(column.facts).slot("quotedName") = written_name(entry);
    Facts comment = take(column.facts, Feature::Description);
    add_annotations(entry.value, column.facts);
    if (!has(column.facts, Feature::Description)) append(column.facts, std::move(comment));
    if (const std::string_view type = trim(entry.value["data_type"].text()); !type.empty())
      edit_metadata(column.facts).slot(kDeclaredType) = type;
  }

  // The next build will have no other column, whatever the last one left.
  void keep_contracted_columns() {
    std::unordered_set<std::string> roots;
    for (const std::string& name : declared_) roots.insert(name.substr(0, name.find('.')));
    std::erase_if(type_.elements, [&](const Element& column) {
      return !declared_.contains(column.name) && !roots.contains(column.name);
    });
    index_ = ColumnIndex(type_.elements);
  }

  // A test shows that its column is there, unless the columns are known in full.
  Element* column_for(const std::string& written, Span where) {
    const std::string name = name_from_sql(written, dialect_);
    if (const auto found = index_.find(name)) return &declared_at(*found);
    return catalog_ == nullptr && !has_contract_ && is_column_name(written) ? &add_column(name, where) : nullptr;
  }

  void apply(const Check& check) {
    Value names = Value::array();
    for (const std::string& written : check.columns) {
      Element* column = column_for(written, check.where);
      names.push(column != nullptr ? column->name : name_from_sql(written, dialect_));
      if (column == nullptr) continue;
      column->required |= check.kind == Kind::NotNull || check.kind == Kind::PrimaryKey;
      if (check.kind != Kind::AcceptedValues) continue;
      Value& values = edit_metadata(column->facts).slot(kAcceptedValues);
      values = values.is_null() ? check.detail : common_values(values, check.detail);
    }
    if (check.kind == Kind::PrimaryKey) {
      for (const Value& name : names.items()) primary_key_.push(name);
    } else if (check.kind == Kind::Unique) {
      keys_.emplace_back(Feature::UniqueKey, std::move(names), check.where);
    } else if (check.kind == Kind::ForeignKey) {
      const ForeignKey key(keys_.emplace_back(Feature::ForeignKey, Value(), check.where));
      key.edit_to() = check.detail;
      key.refer_to(check.name);
      key.edit_from() = std::move(names);
    } else if (check.kind == Kind::Other) {
      Value rule = Value::object({{"columns", Value::array()}, {"arguments", check.detail}});
      for (const Value& name : names.items()) rule.slot("columns").push(lower_case(name.text()));
      type_.facts.emplace_back(Feature::NativeConstraint, std::move(rule), check.where, check.name);
    }
  }

  // A constraint and a test often say the same.
  void add_keys() {
    std::set<std::vector<std::string>> said;
    if (!primary_key_.is_null()) {
      said.insert(members_of(primary_key_));
      type_.facts.emplace_back(Feature::PrimaryKey, values_for(Shape::any({}), primary_key_), type_.where);
    }
    for (Fact& key : keys_) {
      const bool is_unique = key.feature == Feature::UniqueKey;
      if (said.insert(is_unique ? members_of(key.value) : std::vector{canonical_json(key.value)}).second)
        type_.facts.push_back(std::move(key));
    }
  }

  TypeSource surest_type_source(const Value& metadata) const {
    const bool is_declared = !metadata[kDeclaredType].text().empty();
    if (is_declared && has_contract_) return TypeSource::Contract;
    if (!metadata[kCatalogType].text().empty()) return TypeSource::Catalog;
    if (is_declared) return TypeSource::Documentation;
    return metadata[kQueryType].is_null() ? TypeSource::None : TypeSource::Query;
  }

  // Most columns have one of a few types.
  Shape shape_of(const Value& metadata, TypeSource source, Span where) {
    const auto [known, is_new] = shapes_.try_emplace({type_from(metadata, source), source});
    if (is_new) known->second = shape_from(metadata, source, dialect_, {});
    Shape shape = known->second;
    walk(shape, [&](Node& node) { node.where = where; });
    return shape;
  }

  void give_shape(Element& column) {
    Value& metadata = edit_metadata(column.facts);
    const TypeSource source = surest_type_source(metadata);
    if (source != TypeSource::None) set_type_source(metadata, source);
    column.shape = shape_of(metadata, source, column.where);
    const bool is_built_otherwise =
        source == TypeSource::Contract &&
        !are_of_one_kind(column.shape, shape_from(metadata, TypeSource::Catalog, dialect_, {}));
    open_struct(column, type_, dialect_, reading_.estate.schema);
    if (!column.shape.facts.empty() && source != TypeSource::Query)
      note_approximation(column, type_from(metadata, source));
    if (const Value* values = metadata.find(kAcceptedValues))
      restrict(column, values_for(column.shape, *values), source != TypeSource::None);
    if (is_built_otherwise)
      column.facts.emplace_back(Feature::NativeConstraint, lower_case(metadata[kCatalogType].text()), column.where,
                                kBuiltAs);
  }

  void restrict(Element& column, const Value& values, bool is_typed) {
    const bool are_texts = std::ranges::all_of(values.items(), &Value::is_string);
    if (!are_texts || values.items().empty() || (is_typed && !column.shape.is(Primitive::String))) {
      column.shape.facts.emplace_back(Feature::AllowedValues, values, column.where);
      return;
    }
    Type taxonomy;
    taxonomy.kind = Type::Kind::Taxonomy;
    taxonomy.name = nested_type_name(type_.name, column.name);
    taxonomy.path = field_subject(type_.path, column.name);
    taxonomy.where = column.where;
    taxonomy.anonymous = true;
    for (const Value& value : values.items()) taxonomy.terms.push_back({{.where = column.where}, value.text(), {}});
    column.shape.kind = Shape::Kind::Reference;
    column.shape.target = reading_.estate.schema.add(std::move(taxonomy));
    column.shape.defines_target = true;
  }

  void note_approximation(const Element& column, const std::string& type) {
    const bool is_unknown = has(column.shape.facts, Feature::Unresolved);
    if (!is_unknown && !has(column.shape.facts, Feature::NativeType)) return;
    note(
        is_unknown ? Cause::TypeUnresolved : Cause::TypeApproximated, column.name,
        fmt::format(
            "Native type '{}' was approximated as {}; the exact native type is preserved in the vendor metadata mixin.",
            type, reading_.estate.schema.describe(column.shape)),
        column.where);
  }

  void note(Cause cause, const std::string& column, std::string explanation, Span where) {
    reading_.lossiness.push_back({cause, field_subject(type_.path, column), std::move(explanation), where.position()});
  }

  const Value& node_;
  const ModelQuery& model_;
  Reading& reading_;
  const sql::Dialect& dialect_;
  const Value* catalog_;
  bool is_built_;  // as the SQL is now, for all that can be told
  bool has_contract_;
  Type type_;
  ColumnIndex index_;
  std::vector<bool> is_selected_;  // of the first columns
  std::unordered_set<std::string> declared_;
  std::unordered_set<std::string> opened_structures_;  // those whose fields the catalog lists
  std::map<std::pair<std::string, TypeSource>, Shape> shapes_;
  Value primary_key_;
  Facts keys_;
};

std::string referenced_column(const std::string& written, Span where, Type& target, ColumnIndex& index) {
  std::string name = name_from_sql(written, dialect_of(target));
  if (const std::optional<std::size_t> found = index.find(name)) return target.elements[*found].name;
  if (metadata_of(target.facts)[kSql].is_text(kComplete) && !is_in_catalog(target))
    edit_metadata(target.facts).slot(kUnselected).push(name);
  if (lists_all_columns(target)) return name;
  index.add(name, target.elements.size());
  Element& column = target.elements.emplace_back();
  column.name = name;
  column.where = where;
  column.shape = shape_from({}, TypeSource::None, dialect_of(target), where);
  return name;
}

}  // namespace

Type read_dataset(const Resource& resource, const std::vector<Check>& checks, const ModelQuery& model,
                  const Project& project, Reading& reading) {
  return Builder(resource, model, project, reading).build(checks);
}

bool is_in_catalog(const Type& dataset) { return metadata_of(dataset.facts)[kInCatalog].is_true(); }

bool lists_all_columns(const Type& dataset) {
  return is_in_catalog(dataset) || has(dataset.facts, Feature::Contract) ||
         metadata_of(dataset.facts)[kSql].is_text(kComplete);
}

const sql::Dialect& dialect_of(const Type& dataset) {
  return sql::dialect_known_as(metadata_of(dataset.facts)[kAdapter].text());
}

void link_foreign_keys(Estate& estate) {
  const DatasetsBySubject datasets = datasets_by_subject(estate);
  std::unordered_map<TypeId, ColumnIndex> indexes;
  for (Type& type : estate.schema.types) {
    for (Fact& key : type.facts) {
      if (key.feature != Feature::ForeignKey) continue;
      const TypeId id = datasets.at(ForeignKey(key).dataset());
      Type& target = estate.schema.types[id];
      ColumnIndex& index = indexes.try_emplace(id, target.elements).first->second;
      for (Value& column : ForeignKey(key).edit_to().edit_items())
        column = referenced_column(column.text(), key.where, target, index);
    }
  }
}

}  // namespace coremodels::dbt
