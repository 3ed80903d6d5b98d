#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <unordered_map>
#include <unordered_set>

#include "core/model/facts/keys.hpp"
#include "core/model/naming.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"
#include "core/text/yaml.hpp"
#include "core/transform/accounting.hpp"
#include "core/transform/lowering/invented_keys.hpp"
#include "core/transform/lowering/nested.hpp"
#include "core/transform/lowering/passes.hpp"
#include "formats/common/keyed/writer.hpp"
#include "formats/osi/osi.hpp"
#include "formats/osi/versions.hpp"
#include "formats/osi/vocabulary.hpp"
#include "formats/sql/identifier.hpp"

namespace coremodels::osi {
namespace {

using Names = std::unordered_set<std::string>;

bool is_native(const Schema& schema) { return is_one_of(schema.format, {kName, kJsonName}); }

// Whether the metric's SQL has one of the names before a dot.
bool mentions_any(const Value& metric, const Names& datasets) {
  for (const Value& dialect : metric["expression"]["dialects"].items()) {
    std::string word;
    for (const char letter : lower_case(dialect["expression"].text())) {
      if (letter == '.' && datasets.contains(word)) return true;
      if (is_word_character(letter)) {
        word += letter;
      } else if (letter != '"' && letter != '`') {
        word.clear();
      }
    }
  }
  return false;
}

// From the first to the last of the facts whose keys are the same up to a dot, as those of one model are.
std::unordered_map<std::string_view, std::span<const Fact>> runs_by_prefix(const Facts& facts) {
  std::unordered_map<std::string_view, std::span<const Fact>> runs;
  for (const Fact& fact : facts) {
    std::span<const Fact>& run = runs[std::string_view(fact.key).substr(0, fact.key.find('.') + 1)];
    run = {run.empty() ? &fact : run.data(), &fact + 1};
  }
  return runs;
}

bool has_list_among(const Value& columns, const Names& lists) {
  return std::ranges::any_of(columns.items(), [&](const Value& column) { return lists.contains(column.text()); });
}

class Encoder {
 public:
  Encoder(const Schema& schema, const EncodeOptions& options, Tally& tally)
      : schema_(schema), tally_(tally), is_native_(is_native(schema)) {
    const Value& own = spelling(schema.facts, kVersion);
    version_ = own.is_string() ? own.text() : kUntypedVersion;
    if (!options.version.empty()) version_ = options.version == kUntypedVersion ? kUntypedVersion : kTypedVersion;
    changes_version_ = is_native_ && !own.is_text(version_);
    has_types_ = !version_.starts_with("0.1") || (is_native_ && !changes_version_);
    if (const Fact* early = is_native_ ? find(schema.facts, Feature::Spelling, kEarlyVersion) : nullptr) {
      tally.note(*early, Cause::AnnotationDropped,
                 fmt::format("No schema of OSI takes the version '{}', so it is written as {}.", early->value.text(),
                             version_));
    }
    name_datasets();
  }

  Value encode() {
    keyed::Writer document(schema_.facts, is_native_, tally_);
    document.put("version", version_);
    const Value& models = spelling(schema_.facts, kModels);
    if (is_native_ && models.is_null()) return write_flat();
    Value written = Value::array();
    auto runs = runs_by_prefix(schema_.facts);
    for (std::size_t at = 0; at < datasets_.size(); ++at) {
      if (datasets_[at].empty()) continue;
      const std::string prefix = prefix_of_model(at);
      keyed::Writer model(runs[prefix], is_native_, tally_, prefix);
      fill_model(at, at == 0 ? schema_.name : models.items()[at].text(), model);
      written.push(finish(model));
    }
    document.put("semantic_model", std::move(written));
    Value result = finish(document);
    if (result.find("semantic_model") == nullptr) result.add("semantic_model", Value::array());
    return result;
  }

 private:
  const Value& spelling(const Facts& facts, std::string_view key) const {
    static const Value kNone;
    const Fact* fact = is_native_ ? find(facts, Feature::Spelling, key) : nullptr;
    return fact != nullptr ? fact->value : kNone;
  }

  void name_datasets() {
    const std::vector<NameRequest> all = requests_for_flat_types(schema_, "_");
    for (const Value& name : spelling(schema_.facts, kDatasets).items()) dropped_.insert(lower_case(name.text()));
    for (TypeId id = 0; id < all.size(); ++id) {
      const Type& type = schema_.types[id];
      if (!type.is(Type::Kind::Record)) continue;
      const auto model = static_cast<std::size_t>(spelling(type.facts, kModel).integer().value_or(0));
      datasets_.resize(std::max(datasets_.size(), model + 1));
      datasets_[model].push_back(id);
      dropped_.erase(lower_case(type.name));
    }
    names_.resize(all.size());
    for (const std::vector<TypeId>& ids : datasets_) {
      const auto requests = collect<NameRequest>(
          ids, [&](const TypeId id) { return is_native_ ? NameRequest{schema_.types[id].name} : all[id]; });
      std::vector<std::string> names = NameScope().claim_all(requests);
      for (std::size_t at = 0; at < ids.size(); ++at) names_[ids[at]] = std::move(names[at]);
    }
  }

  Value finish(keyed::Writer& out) const {
    return out.finish([this](std::string_view key, const Value& value) -> std::optional<keyed::Adapted> {
      if (key == "metrics" && !dropped_.empty() && mentions_any(value, dropped_)) return std::nullopt;
      if (key == "relationships" && !(is_written(value["from"]) && is_written(value["to"]))) return std::nullopt;
      return changes_version_ ? adapt_to_version(key, value, has_types_) : keyed::Adapted{value};
    });
  }

  bool is_written(const Value& dataset) const { return !dropped_.contains(lower_case(dataset.text())); }

  Value write_flat() {
    datasets_.resize(1);
    keyed::Writer out(schema_.facts, true, tally_);
    if (has_types_) out.put("version", version_);
    fill_model(0, schema_.name, out);
    Value model = finish(out);
    if (has_types_) return model;
    return Value::object({{"version", version_}, {"semantic_model", Value::array({std::move(model)})}});
  }

  void fill_model(std::size_t position, const std::string& name, keyed::Writer& out) {
    out.put("name", name);
    if (position == 0) fill_annotations(schema_.facts, find(schema_.facts, Feature::Description), name, out);
    for (const TypeId id : datasets_[position]) out.push("datasets", write_dataset(id));
    NameScope relationship_names;
    for (const TypeId id : datasets_[position]) fill_relationships(id, relationship_names, out);
    if (position == 0) fill_mappings(schema_.facts, out);
  }

  void fill_annotations(const Facts& facts, const Fact* description, std::string_view name, keyed::Writer& out) {
    out.put_fact("description", description);
    if (out.written("label").is_null()) {
      if (std::string text = take_documentation(facts, name, tally_); !text.empty())
        out.put("description", std::move(text));
    }
    keyed::Writer context(facts, is_native_, tally_, "ai_context.");
    context.put_fact("synonyms", find(facts, Feature::Aliases));
    out.put("ai_context", context.finish());
  }

  void fill_mappings(const Facts& facts, keyed::Writer& out) {
    Value mappings;
    for (const Fact& fact : facts) {
      if (fact.feature != Feature::Mapping || !fact.value.is_string() || mappings.find(fact.key) != nullptr) continue;
      mappings.add(fact.key, fact.value);
      tally_.keep(fact);
    }
    if (mappings.is_null() || !out.state(compact_json(mappings))) return;
    const std::string data = compact_json(Value::object({{std::string(kMapsTo), std::move(mappings)}}));
    out.push("custom_extensions", Value::object({{"vendor_name", "COMMON"}, {"data", data}}));
  }

  std::string source_of(const Type& type, const std::string& name) {
    const Fact* space = find(type.facts, Feature::Namespace);
    const bool names_database_schema = space != nullptr && is_identifier(space->value.text());
    if (!names_database_schema) return sql::identifier(name);
    tally_.keep(*space);
    return sql::identifier(space->value.text()) + "." + sql::identifier(type.name);
  }

  Value write_dataset(TypeId id) {
    const Type& type = schema_.types[id];
    tally_.keep_named(type, type.name, names_[id], type.anonymous);
    const std::vector<const Fact*> descriptions = keyed::give_up_choices(type, tally_);
    keyed::Writer out(type.facts, is_native_, tally_);
    out.put("name", names_[id]);
    out.put("source", source_of(type, names_[id]));
    const Names always_present = fill_keys(type, out);
    fill_annotations(type.facts, find(type.facts, Feature::Description), type.name, out);
    for (std::size_t at = 0; at < type.elements.size(); ++at) {
      const Element& element = type.elements[at];
      tally_.keep(element);
      const bool null_is_a_value = schema_.tells_absent_from_null || element.shape.is(Shape::Kind::Any);
      const bool must_have_value = element.required && (!element.shape.nullable || null_is_a_value);
      if (must_have_value && !always_present.contains(element.name)) {
        tally_.note(element, Cause::RequiredNotEnforced, "OSI cannot say that a field is required.");
      }
      const std::string_view datatype = take_datatype(element.shape);
      if (spelling(element.facts, kUnlisted).is_null()) {
        out.push("fields", write_field(element, descriptions[at], datatype));
      }
    }
    fill_mappings(type.facts, out);
    return finish(out);
  }

  // Returns the columns for which being in a key is all the presence that the source asks for.
  Names fill_keys(const Type& type, keyed::Writer& out) {
    Names present;
    Names invented;
    for (const Element& element : type.elements) {
      if (element.invented) invented.insert(element.name);
    }
    const Fact* primary = find(type.facts, Feature::PrimaryKey);
    out.put_fact("primary_key", primary);
    for (const Fact& key : type.facts) {
      if (key.feature != Feature::PrimaryKey && key.feature != Feature::UniqueKey) continue;
      tally_.keep(key);
      if (&key != primary && out.state(compact_json(key.value))) out.push("unique_keys", key.value);
      for (const Value& name : key.value.items()) {
        if (&key == primary || invented.contains(name.text())) present.insert(name.text());
      }
    }
    return present;
  }

  // Empty where none is written.
  std::string_view take_datatype(const Shape& shape) {
    tally_.keep(shape);
    if (const Fact* untyped = shape.is(Primitive::String) ? find(shape.facts, Feature::Untyped) : nullptr) {
      tally_.keep(*untyped);
      return "";
    }
    if (shape.is(Shape::Kind::Any)) {
      const Fact* own = is_native_ && !changes_version_ ? find(shape.facts, Feature::NativeType) : nullptr;
      if (own != nullptr) tally_.keep(*own);
      return own != nullptr ? std::string_view(own->value.text()) : has_types_ ? kOpaque : "";
    }
    const bool is_plain = schema_.is_plain(shape);
    if (has_types_ && is_plain) {
      const Datatype& datatype = nearest_datatype(shape.scalar);
      account_for_scalar(shape, datatype.scalar, datatype.name, tally_);
      return datatype.name;
    }
    tally_.note(shape, Cause::TypeApproximated,
                fmt::format("OSI {} has no type for {}.", version_, abbreviate(schema_.describe(shape), 80)));
    for (const Shape& member : shape.members) walk(member, [this](const Shape& inner) { tally_.keep(inner); });
    return has_types_ ? kOpaque : "";
  }

  Value write_field(const Element& element, const Fact* description, std::string_view datatype) {
    keyed::Writer out(element.facts, is_native_, tally_);
    out.put("name", element.name);
    out.put("expression", expression_of(element.name));
    if (!datatype.empty()) out.put("datatype", datatype);
    if (is_temporal(element.shape)) out.put("dimension", time_dimension());
    out.put_fact("label", find(element.facts, Feature::Label));
    fill_annotations(element.facts, description, element.name, out);
    fill_mappings(element.facts, out);
    Value field = finish(out);
    // The source may have left this to the datatype.
    if (!has_types_ && is_temporal(element.shape) && field["dimension"].members().empty()) {
      field.slot("dimension") = time_dimension();
    }
    return field;
  }

  void fill_relationships(TypeId id, NameScope& names, keyed::Writer& model) {
    const Type& type = schema_.types[id];
    Names lists;  // a relationship joins one value to one row
    for (const Element& element : type.elements) {
      if (element.shape.is_container()) lists.insert(element.name);
    }
    std::unordered_map<TypeId, int> links_to;
    for (const Fact& key : type.facts) {
      if (key.feature == Feature::ForeignKey) ++links_to[ForeignKey(key).target()];
    }
    for (const Fact& key : type.facts) {
      if (key.feature != Feature::ForeignKey || schema_.record_of(key.shapes.front()) == nullptr) continue;
      if (ForeignKey(key).to().items().empty() || has_list_among(ForeignKey(key).from(), lists)) continue;
      tally_.keep_all(key);
      if (!model.state(statement_of(schema_, type, key))) continue;
      const std::string& target = names_[ForeignKey(key).target()];
      const std::string role =
          links_to[ForeignKey(key).target()] > 1 ? "_" + join(ForeignKey(key).from().texts(), "_") : "";
      Value link;
      link.add("name", names.claim(key.key.empty() ? fmt::format("{}{}_to_{}", names_[id], role, target) : key.key));
      link.add("from", names_[id]);
      link.add("to", target);
      link.add("from_columns", ForeignKey(key).from());
      link.add("to_columns", ForeignKey(key).to());
      model.push("relationships", std::move(link));
    }
  }

  const Schema& schema_;
  Tally& tally_;
  bool is_native_;
  std::string version_;
  bool changes_version_ = false;
  bool has_types_ = false;
  std::vector<std::vector<TypeId>> datasets_;  // by model
  std::vector<std::string> names_;             // by type
  Names dropped_;                              // the source's datasets that are not written, in lower case
};

}  // namespace

void lower(Schema& schema, const EncodeOptions& options, Tally& tally) {
  if (is_native(schema)) return;
  lowering::reduce_to_records(schema, tally);
  lowering::arrange_nested(schema, tally, options.nested);
  lowering::make_tables(schema, tally);
  lowering::note_invented_keys(schema, tally);
}

Value encode_json(const Schema& schema, const EncodeOptions& options, Tally& tally) {
  return Encoder(schema, options, tally).encode();
}

Value encode_yaml(const Schema& schema, const EncodeOptions& options, Tally& tally) {
  return yaml_text(encode_json(schema, options, tally));
}

}  // namespace coremodels::osi
