#include <unordered_map>

#include "connectors/dbt/columns.hpp"
#include "connectors/dbt/dataset.hpp"
#include "connectors/dbt/dbt.hpp"
#include "connectors/dbt/queries.hpp"
#include "connectors/dbt/structs.hpp"
#include "connectors/dbt/types.hpp"
#include "core/compare/digests.hpp"
#include "core/model/facts/keys.hpp"
#include "core/model/walk.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"

// A manifest alone has only the columns and types that someone wrote down. Its tests, though, are all there.
namespace coremodels::dbt {
namespace {

bool is_read_by_sql(const Type& dataset) { return metadata_of(dataset.facts)[kSql].is_text(kComplete); }

// Takes on what a reading of the same code knows of it. Returns whether there was more.
bool learn_code(Type& partial, const Type& fuller) {
  const Value& theirs = metadata_of(fuller.facts);
  const Value& ours = metadata_of(partial.facts);
  const bool knows_more =
      (ours[kCode].is_null() && !theirs[kCode].is_null()) || (is_read_by_sql(fuller) && !is_read_by_sql(partial));
  if (!knows_more || has_changed(ours[kCode], theirs[kCode])) return false;
  for (const char* key : {kSql, kCode, kUnselected, kUnresolved, kConfigured, kYaml}) {
    const bool is_own = is_one_of(key, {kConfigured, kYaml}) && !metadata_of(partial.facts)[key].is_null();
    if (!theirs[key].is_null() && !is_own) edit_metadata(partial.facts).slot(key) = theirs[key];
  }
  return true;
}

class GapFiller {
 public:
  GapFiller(Type& partial, const Type& fuller)
      : partial_(partial), fuller_(fuller), adds_catalog_(is_in_catalog(fuller) && !is_in_catalog(partial)) {}

  // Whether there was a gap.
  bool fill(Graft& graft) {
    const ColumnIndex ours(partial_.elements);
    const ColumnIndex theirs(fuller_.elements);
    // For a warehouse that minds letter case, two catalogs or two queries prove a change of it.
    const bool are_alike = is_in_catalog(partial_)
                               ? is_in_catalog(fuller_)
                               : !is_in_catalog(fuller_) && is_read_by_sql(partial_) && is_read_by_sql(fuller_);
    const bool minds_case = are_alike && dialect_of(partial_).minds_case();
    const bool lists_all = lists_all_columns(partial_);
    for (const Element& known : fuller_.elements) {
      std::optional<std::size_t> found = minds_case ? ours.exactly(known.name) : ours.find(known.name);
      if (found && theirs.exactly(partial_.elements[*found].name) && partial_.elements[*found].name != known.name)
        found.reset();
      if (found) {
        fill_column(partial_.elements[*found], known, graft);
      } else if (!lists_all) {
        add_column(known, graft);
      }
    }
    if (!minds_case) respell_keys();
    if (adds_catalog_) edit_metadata(partial_.facts).slot(kInCatalog) = true;
    return had_gap_ || adds_catalog_;
  }

 private:
  // A column of the artifacts at hand, which has a place in a file, comes with its tests. A governed one comes
  // without, as the manifest shows that they are gone.
  void add_column(Element column, Graft& graft) {
    if (column.where.source == nullptr) {
      column.required = false;
      Value& metadata = edit_metadata(column.facts);
      metadata.erase(kAcceptedValues);
      if (type_source_of(metadata) != TypeSource::None) {
        if (!has_members(column))
          column.shape = shape_from(metadata, type_source_of(metadata), dialect_of(fuller_), {});
      } else if (!column.shape.is(Shape::Kind::Any)) {
        column.shape = untold_text();
      } else {
        column.shape.facts.clear();
      }
      column.where = partial_.where;
    }
    partial_.elements.push_back(graft.copy_element(std::move(column), partial_.path));
    had_gap_ = true;
  }

  // A baseline may have been stored when less was known of the adapter's types. What is spelled alike is one type.
  static Shape as_governed(Shape shape, Span where) {
    take(shape.facts, Feature::AllowedValues);
    if (shape.is(Shape::Kind::Reference)) shape.kind = Shape::Kind::Scalar;
    walk(shape, [&](Node& node) { node.where = where; });
    return shape;
  }

  static Shape untold_text() {
    Shape text = Shape::of({}, {});
    text.nullable = false;
    return text;
  }

  // Whether the weaker source of `ours` is at one with `theirs`: with what the same source said there, if anything.
  bool agrees(const Value& ours, const Value& theirs) const {
    const TypeSource source = type_source_of(ours);
    if (source <= TypeSource::Query) return true;
    const Shape told = shape_from(ours, source, dialect_of(partial_), {});
    const bool fits = are_of_one_kind(told, shape_from(theirs, type_source_of(theirs), dialect_of(fuller_), {}));
    if (type_from(theirs, source).empty()) return fits;
    // Documentation may simply be wrong; a contract that contradicts a catalog is a change that is yet to be built.
    return (fits || source == TypeSource::Documentation) &&
           are_same(told, shape_from(theirs, source, dialect_of(fuller_), {}));
  }

  void fill_column(Element& column, const Element& known, Graft& graft) {
    column.name = known.name;
    const Value& theirs = metadata_of(known.facts);
    const TypeSource surer = type_source_of(theirs);
    const TypeSource own = type_source_of(metadata_of(column.facts));
    if (surer > own && agrees(metadata_of(column.facts), theirs)) {
      retype(column, has_members(known) ? graft.copy_element(known, partial_.path).shape
                                        : shape_from(theirs, surer, dialect_of(fuller_), column.where));
      Value& ours = edit_metadata(column.facts);
      ours.slot(key_of(surer)) = type_from(theirs, surer);
      set_type_source(ours, surer);
      had_gap_ |= !is_in_catalog(partial_) && surer != TypeSource::Query;
    } else if (surer == TypeSource::None && own == TypeSource::None && column.shape.is(Shape::Kind::Any) &&
               !known.shape.is(Shape::Kind::Any)) {
      retype(column, untold_text());  // accepted values alone made it text
    } else if (known.where.source == nullptr && own == surer && own != TypeSource::None && !has_members(known) &&
               !has_members(column) && &dialect_of(partial_) == &dialect_of(fuller_) &&
               type_from(theirs, own) == type_from(metadata_of(column.facts), own)) {
      retype(column, as_governed(known.shape, column.where));
    }
    const bool lacks_query = metadata_of(partial_.facts)[kSql].is_null() && !theirs[kQueryType].is_null();
    if (lacks_query) edit_metadata(column.facts).slot(kQueryType) = theirs[kQueryType];
    if (!adds_catalog_ || theirs[kCatalogType].is_null()) return;
    edit_metadata(column.facts).slot(kCatalogType) = theirs[kCatalogType];
    if (const Fact* built = find(known.facts, Feature::NativeConstraint, kBuiltAs)) column.facts.push_back(*built);
  }

  void respell_keys() {
    const auto identity = [](const Fact& key) {
      const bool is_set = key.feature != Feature::ForeignKey;
      const Value folded = parse_stored_json(lower_case(compact_json(key.value)));
      return std::string(describe(key.feature).name) +
             (is_set ? join(members_of(folded), ",") : canonical_json(folded));
    };
    std::unordered_map<std::string, const Fact*> known;
    for (const Fact& key : fuller_.facts) {
      if (is_key(key.feature)) known[identity(key)] = &key;
    }
    for (Fact& key : partial_.facts) {
      const auto found = is_key(key.feature) ? known.find(identity(key)) : known.end();
      if (found != known.end()) key.value = found->second->value;
    }
  }

  Type& partial_;
  const Type& fuller_;
  bool adds_catalog_;
  bool had_gap_ = false;
};

}  // namespace

std::vector<std::string> fill_gaps(Type& partial, const Type& fuller, Graft& graft) {
  std::vector<std::string> missing;
  const bool lacks_sql = is_read_by_sql(fuller) && !is_read_by_sql(partial) && !is_in_catalog(fuller) &&
                         metadata_of(partial.facts)[kSql].is_text(kUncompiled);
  const bool had_gap = GapFiller(partial, fuller).fill(graft);
  if (had_gap) missing.emplace_back(lacks_sql ? "compiled code" : "catalog");
  if (learn_code(partial, fuller) && !had_gap) missing.emplace_back();
  return missing;
}

}  // namespace coremodels::dbt
