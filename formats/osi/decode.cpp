#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "core/model/facts/keys.hpp"
#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/text/yaml.hpp"
#include "formats/common/keyed/reader.hpp"
#include "formats/common/repeated_keys.hpp"
#include "formats/osi/osi.hpp"
#include "formats/osi/vocabulary.hpp"
#include "formats/sql/identifier.hpp"

namespace coremodels::osi {
namespace {

bool is_model_document(const Value& tree) {
  return tree.find("semantic_model") != nullptr ||
         (tree["datasets"].is_array() && tree.find("name") != nullptr && tree.find("version") != nullptr);
}

bool is_json_text(const Source& source) { return trim(source.text()).starts_with('{'); }

void add_spelling(std::string_view key, Value value, Facts& facts) {
  facts.emplace_back(Feature::Spelling, std::move(value), Span{}, std::string(key));
}

// Text is what a target that needs a type can hold any value in.
Shape untyped(Span where) { return Shape::text({Feature::Untyped, Value(), where}); }

// The mappings of an extension whose data is {"x-maps-to": {prefix: IRI}} and no more; else null.
Value mappings_in(const Value& extension) {
  const std::string& data = extension["data"].text();
  if (!extension["vendor_name"].is_text("COMMON") || data.find(kMapsTo) == std::string::npos) return {};
  try {
    const Value content = parse_stored_json(data);
    const std::vector<Member>& mappings = content[kMapsTo].members();
    const bool all_text = std::ranges::all_of(mappings, [](const Member& m) { return m.value.is_string(); });
    return content.members().size() == 1 && all_text ? content[kMapsTo] : Value();
  } catch (const InputError&) {
    return {};  // the data is free text as far as OSI's schema goes
  }
}

void read_annotations(keyed::Reader& keys, Facts& facts) {
  keys.take_text_as(Feature::Description, "description", facts);
  if (keys.peek("ai_context").is_object()) {
    keyed::Reader context(*keys.take("ai_context", Value::Kind::Object), "'ai_context'", "ai_context.");
    if (const Value& synonyms = context.peek("synonyms"); !synonyms.items().empty()) {
      facts.emplace_back(Feature::Aliases, *context.take("synonyms", Value::Kind::Array), synonyms.where);
    }
    context.finish(facts);
  }
  for (const Value& extension : keys.take_entries("custom_extensions")) {
    const Value mappings = mappings_in(extension);
    if (mappings.members().empty()) {
      keyed::note_entry(Feature::NativeNote, keys.full_key("custom_extensions"), extension, facts);
      continue;
    }
    for (const Member& mapping : mappings.members()) {
      facts.emplace_back(Feature::Mapping, mapping.value.text(), extension.where, mapping.key);
    }
    keyed::remember_entry(keys.full_key("custom_extensions"), extension, compact_json(mappings),
                          {"vendor_name", "data"}, facts);
  }
}

// The one column that all the dialects of a field's expression name.
std::optional<std::string> column_behind(const Value& expression) {
  std::optional<std::string> column;
  for (const Value& dialect : expression["dialects"].items()) {
    const std::optional<std::string> named = column_of(dialect["expression"].text());
    if (!named || (column && column != named)) return std::nullopt;
    column = named;
  }
  return column;
}

Shape read_datatype(keyed::Reader& keys) {
  const std::optional<Value> name = keys.take_text("datatype");
  if (!name) return untyped(keys.where());
  if (const Datatype* datatype = datatype_named(name->text())) return Shape::of(datatype->scalar, name->where);
  Shape shape = Shape::any(name->where);
  if (!name->is_text(kOpaque)) shape.facts.emplace_back(Feature::NativeType, *name, name->where, "datatype");
  return shape;
}

// A dataset's elements by the names that keys use: those of fields, or of the columns behind them, in any case.
class Columns {
 public:
  void add_field(const Value& name, const std::optional<std::string>& column, std::size_t position) {
    if (!exact_.try_emplace(name.text(), position).second) {
      throw InputError(name.where, fmt::format("The field '{}' is declared twice.", name.text()));
    }
    loose_[lower_case(name.text())] = position;
    if (column) loose_.try_emplace(lower_case(*column), position);
  }

  // A column that is no field becomes an element too, since a key is made of elements.
  Element& element_for(const Value& column, Type& dataset) {
    const std::optional<Value> name = keyed::as_text(column);
    if (!name) throw InputError(column.where, fmt::format("A column is a name, not {}.", describe(column.kind())));
    if (const auto found = exact_.find(name->text()); found != exact_.end()) return dataset.elements[found->second];
    const auto [entry, is_new] = loose_.try_emplace(lower_case(name->text()), dataset.elements.size());
    if (!is_new) return dataset.elements[entry->second];
    Element& element = dataset.elements.emplace_back();
    element.name = name->text();
    element.where = column.where;
    element.shape = untyped(column.where);
    add_spelling(kUnlisted, true, element.facts);
    return element;
  }

  Value names_for(const Value& columns, Type& dataset) {
    return Value::array(
        collect<Value>(columns.items(), [&](const Value& column) { return element_for(column, dataset).name; }));
  }

 private:
  std::unordered_map<std::string, std::size_t> exact_;
  std::unordered_map<std::string, std::size_t> loose_;
};

class Decoder {
 public:
  Schema decode(const Source& source) {
    RepeatedKeys repeated;
    const Value root = parse_json_or_yaml(source, &repeated);
    keyed::Reader keys(root, "An OSI document");
    schema_.name = stem_of(source.name());
    const std::optional<Value> version = keys.take_text("version");
    const bool is_flat = root.find("semantic_model") == nullptr;
    if (!is_flat) {
      read_models(keys);
    } else if (root.find("datasets") != nullptr) {
      read_model(keys, 0);
    } else if (const Value* ontology = root.find("ontology")) {
      throw InputError(ontology->where,
                       "This is an OSI ontology. Only semantic models are read, which have 'datasets'.");
    } else {
      throw InputError(root.where, "An OSI document needs the key 'semantic_model', or 'datasets' if it is flat.");
    }
    // Early files say 1.0 or nothing, which no validator takes.
    const std::string_view implied = is_flat || has_datatypes_ ? kTypedVersion : kUntypedVersion;
    const bool is_current = version && version->text().starts_with("0.");
    add_spelling(kVersion, is_current ? *version : implied, schema_.facts);
    if (version && !is_current) add_spelling(kEarlyVersion, *version, schema_.facts);
    add_spelling(kDatasets, Value::strings(collect(schema_.types, &Type::name)), schema_.facts);
    keys.finish(schema_.facts);
    note_repeated_keys(repeated, schema_);
    return std::move(schema_);
  }

 private:
  void read_models(keyed::Reader& document) {
    document.take("semantic_model", Value::Kind::Array);
    const std::vector<Value>& models = document.peek("semantic_model").items();
    has_several_models_ = models.size() > 1;
    Value names = Value::array();
    for (std::size_t at = 0; at < models.size(); ++at) {
      keyed::Reader keys(models[at], "A semantic model", prefix_of_model(at));
      names.push(read_model(keys, at));
      keys.finish(schema_.facts);
    }
    add_spelling(kModels, std::move(names), schema_.facts);
  }

  std::string read_model(keyed::Reader& keys, std::size_t position) {
    std::string name = keys.need_text("name").text();
    if (position == 0) {  // it speaks for the schema; what the others say of themselves stays native
      schema_.name = name;
      read_annotations(keys, schema_.facts);
    }
    const Value* datasets = keys.take("datasets", Value::Kind::Array);
    if (datasets == nullptr) throw InputError(keys.where(), "A semantic model needs the key 'datasets'.");
    datasets_.clear();
    for (const Value& dataset : datasets->items()) {
      Type& type = schema_.types[read_dataset(dataset)];
      if (has_several_models_) type.scope = name;
      add_spelling(kModel, position, type.facts);
    }
    for (const Value& entry : keys.take_entries("relationships"))
      read_relationship(entry, keys.full_key("relationships"));
    for (const Value& metric : keys.take_entries("metrics")) {
      keyed::note_entry(Feature::NativeNote, keys.full_key("metrics"), metric, schema_.facts);
      has_datatypes_ |= metric.find("datatype") != nullptr;
    }
    return name;
  }

  TypeId read_dataset(const Value& node) {
    keyed::Reader keys(node, "A dataset");
    const Value name = keys.need_text("name");
    const TypeId id = schema_.add({});
    if (!datasets_.try_emplace(name.text(), id).second) {
      throw InputError(name.where, fmt::format("The dataset '{}' is declared twice.", name.text()));
    }
    Type& dataset = schema_.types[id];
    dataset.path = dataset.name = name.text();
    dataset.where = name.where;
    if (column_of(keys.peek("source").text()) == dataset.name) keys.stands_for("source", sql::identifier(dataset.name));
    read_annotations(keys, dataset.facts);
    Columns& columns = columns_.emplace_back();
    keys.take("fields", Value::Kind::Array);
    for (const Value& field : keys.peek("fields").items()) read_field(field, dataset, columns);
    read_keys(keys, dataset, columns);
    keys.finish(dataset.facts);
    return id;
  }

  void read_field(const Value& node, Type& dataset, Columns& columns) {
    keyed::Reader keys(node, "A field");
    const Value name = keys.need_text("name");
    const std::optional<std::string> column = column_behind(keys.peek("expression"));
    columns.add_field(name, column, dataset.elements.size());
    Element& element = dataset.elements.emplace_back();
    element.name = name.text();
    element.where = name.where;
    element.shape = read_datatype(keys);
    has_datatypes_ |= node.find("datatype") != nullptr;
    if (column == element.name) keys.stands_for("expression", expression_of(element.name));
    const Value& dimension = keys.peek("dimension");
    const bool says_time = dimension.members().size() == 1 && dimension["is_time"].is_true();
    if (is_temporal(element.shape) && (says_time || dimension.members().empty())) {
      keys.stands_for("dimension", time_dimension());  // the datatype implies it
    }
    keys.take_text_as(Feature::Label, "label", element.facts);
    read_annotations(keys, element.facts);
    keys.finish(element.facts);
  }

  static void read_keys(keyed::Reader& keys, Type& dataset, Columns& columns) {
    if (const Value* key = keys.take("primary_key", Value::Kind::Array); key != nullptr && !key->items().empty()) {
      for (const Value& column : key->items()) columns.element_for(column, dataset).required = true;
      Value names = columns.names_for(*key, dataset);
      keys.stands_for("primary_key", names);
      dataset.facts.emplace_back(Feature::PrimaryKey, std::move(names), key->where);
    }
    for (const Value& key : keys.take_entries("unique_keys")) {
      if (!key.is_array()) throw InputError(key.where, "A unique key is a list of columns: write [[a], [b, c]].");
      if (key.items().empty()) continue;
      Value names = columns.names_for(key, dataset);
      keyed::remember_entry("unique_keys", key, compact_json(names), {}, dataset.facts);
      dataset.facts.emplace_back(Feature::UniqueKey, std::move(names), key.where);
    }
  }

  void read_relationship(const Value& entry, const std::string& key) {
    keyed::Reader keys(entry, "A relationship");
    const auto from = datasets_.find(keys.need_text("from").text());
    const auto to = datasets_.find(keys.need_text("to").text());
    const Value& from_columns = entry["from_columns"];
    const Value& to_columns = entry["to_columns"];
    if (from == datasets_.end() || to == datasets_.end() || from_columns.items().empty() ||
        from_columns.items().size() != to_columns.items().size()) {
      return keyed::note_entry(Feature::NativeConstraint, key, entry, schema_.facts);
    }
    Type& dataset = schema_.types[from->second];
    Value own = columns_[from->second].names_for(from_columns, dataset);
    Value referred = columns_[to->second].names_for(to_columns, schema_.types[to->second]);
    Fact link = make_foreign_key(std::move(own), to->second, std::move(referred), entry.where);
    keyed::remember_entry(key, entry, statement_of(schema_, dataset, link),
                          {"from", "to", "from_columns", "to_columns"}, schema_.facts);
    dataset.facts.push_back(std::move(link));
  }

  Schema schema_;
  std::unordered_map<std::string, TypeId> datasets_;  // of the model being read
  std::deque<Columns> columns_;                       // by type
  bool has_several_models_ = false;
  bool has_datatypes_ = false;
};

}  // namespace

bool recognises_yaml(const Source& source, const Value& tree) {
  return is_model_document(tree) && !is_json_text(source);
}

bool recognises_json(const Source& source, const Value& tree) {
  return is_model_document(tree) && is_json_text(source);
}

Schema decode(const Source& source, DecodeContext& /*context*/) { return Decoder().decode(source); }

}  // namespace coremodels::osi
