#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/model/wide_integers.hpp"
#include "core/text/limits.hpp"
#include "core/transform/accounting.hpp"
#include "core/transform/domains.hpp"
#include "core/transform/lowering/passes.hpp"
#include "formats/avro/avro.hpp"
#include "formats/avro/defaults.hpp"
#include "formats/avro/names.hpp"
#include "formats/avro/order.hpp"
#include "formats/avro/types.hpp"

namespace coremodels::avro {
namespace {

Value type_object(std::string_view type) { return Value::object({{"type", type}}); }

// A list in braces would copy the type, once for each record around it.
Value field_of(std::string_view name, Value type) {
  Value field;
  field.edit_members().reserve(3);
  field.add("name", name);
  field.add("type", std::move(type));
  return field;
}

Value container_of(bool is_list, Value content) {
  Value container = Value::object({{"type", is_list ? "array" : "map"}});
  container.add(is_list ? "items" : "values", std::move(content));
  return container;
}

class Encoder {
 public:
  Encoder(const Schema& schema, Style style, Tally& tally)
      : schema_(schema),
        style_(style),
        tally_(tally),
        is_native_(schema.format == kName),
        names_(schema, style),
        defined_(schema.types.size()) {
    spelled_.scalar = [this](const Shape& shape) { return scalar_for(shape).scalar; };
    spelled_.member_names = [this](TypeId id) -> const std::vector<std::string>& { return names_.members_of(id); };
    spelled_.is_null_first = [this](const Element& field) { return is_null_first(field); };
    spelled_.any_is_text = style == Style::Portable;
  }

  Value encode() {
    const Fact* listed =
        is_native_ && !schema_.is_excerpt ? find(schema_.facts, Feature::Spelling, kTopLevel) : nullptr;
    if (listed != nullptr && !listed->shapes.empty()) return write_branches(listed->shapes, "");
    if (schema_.types.empty()) return empty_record();
    keep_namespaces(schema_.facts);
    Value top_level = Value::array();
    for (const TypeId id : definition_order(schema_)) {
      if (!defined_[id]) top_level.push(define(id, ""));
    }
    if (top_level.items().size() == 1) return top_level.items().front();
    return top_level;
  }

 private:
  Value empty_record() {
    Value record = named("record", names_.claim(schema_.name), "");
    record.add("fields", Value::array());
    write_attributes(schema_.facts, schema_.name, record);
    return record;
  }

  static Value named(std::string_view type, const FullName& name, const std::string& space) {
    Value object = type_object(type);
    object.add("name", name.name);
    if (name.space != space) object.add("namespace", name.space);
    return object;
  }

  static Value name_in(const FullName& name, const std::string& space) {
    return name.space == space ? name.name : name.text();
  }

  void keep_namespaces(const Facts& facts) {
    const Fact* space = find(facts, Feature::Namespace);
    if (space != nullptr && names_.keeps_namespaces()) tally_.keep(*space);
  }

  void write_attributes(const Facts& facts, std::string_view name, Value& object) {
    const std::string doc = take_documentation(facts, name, tally_);
    if (!doc.empty() || (is_native_ && has(facts, Feature::Description))) object.add("doc", doc);
    for (const Fact& fact : facts) {
      const bool is_native_key = fact.feature == Feature::NativeNote || fact.feature == Feature::NativeType;
      if (is_native_ && (is_native_key || fact.feature == Feature::Aliases)) {
        object.slot(is_native_key ? fact.key : "aliases") = fact.value;
      } else if (fact.feature == Feature::Mapping && (is_native_ || style_ == Style::Exact)) {
        (fact.key.empty() ? object.slot("x-maps-to") : object.slot("x-maps-to").slot(fact.key)) = fact.value;
      } else {
        continue;
      }
      tally_.keep(fact);
    }
  }

  Value define(TypeId id, const std::string& space) {
    const Type& type = schema_.types[id];
    const DepthGuard guard(depth_, type.where);
    const FullName& name = names_.of(id);
    defined_[id] = true;
    if (type.is(Type::Kind::Alias) && !fixed_size(type.aliased)) {  // a root with no name of its own
      tally_.keep(type);
      return write(type.aliased, space);
    }
    const bool compares_scope = names_.keeps_namespaces() && !type.anonymous;
    tally_.keep_named(type, compares_scope ? type.qualified_name() : type.name,
                      compares_scope ? name.text() : name.name, type.anonymous);
    keep_namespaces(type.facts);
    constexpr std::array kKinds{"record", "enum", "fixed"};
    Value object = named(kKinds.at(static_cast<std::size_t>(type.kind)), name, space);
    write_attributes(type.facts, name.name, object);
    if (type.is(Type::Kind::Taxonomy)) {
      write_symbols(id, object);
    } else if (type.is(Type::Kind::Alias)) {
      object.add("size", fixed_size(type.aliased).value_or(0));
      write_logical_type(type.aliased, scalar_for(type.aliased), object);
      write_attributes(type.aliased.facts, "", object);
      tally_.keep_all(type.aliased);
    } else {
      Value fields = Value::array();
      for (std::size_t at = 0; at < type.elements.size(); ++at) {
        fields.push(write_field(type.elements[at], names_.members_of(id)[at], name.space));
      }
      object.add("fields", std::move(fields));
    }
    return object;
  }

  void write_symbols(TypeId id, Value& object) {
    const std::vector<Term>& terms = schema_.types[id].terms;
    const std::vector<std::string>& symbols = names_.members_of(id);
    const Value fallback = object["default"];
    object.add("symbols", Value::strings(symbols));
    for (std::size_t at = 0; at < terms.size(); ++at) {
      tally_.keep_named(terms[at], terms[at].name, symbols[at], false);
      if (fallback.is_text(terms[at].name)) object.slot("default") = symbols[at];
      if (terms[at].name != symbols[at]) object.slot("originalSymbols").add(symbols[at], terms[at].name);
    }
  }

  bool takes_null(const Element& field) const {
    const bool is_optional =
        !field.required && (tally_.domains().has_null_containers || !is_empty_when_absent(schema_, field));
    return is_optional || (field.shape.nullable && !field.shape.is(Shape::Kind::Any));
  }

  // The branch that the field's default fits, and the default as Avro spells it; null is branch SIZE_MAX.
  std::optional<std::pair<std::size_t, Value>> place_default(const Element& field) const {
    const Fact* given = find(field.facts, Feature::Default);
    if (given == nullptr) return std::nullopt;
    if (given->value.is_null() && takes_null(field)) return {{SIZE_MAX, Value()}};
    const Fact* spelling = is_native_ ? find(field.facts, Feature::Spelling, "default") : nullptr;
    const bool is_union = field.shape.is(Shape::Kind::Union);
    for (std::size_t at = 0; at < (is_union ? field.shape.members.size() : 1); ++at) {
      const Shape& branch = is_union ? field.shape.members[at] : field.shape;
      const bool is_plain = branch.is(Shape::Kind::Scalar) || schema_.target_of(branch, Type::Kind::Alias) != nullptr;
      if (spelling != nullptr && !default_from_avro(schema_, branch, spelling->value)) continue;
      if (spelling != nullptr && is_plain) return {{at, spelling->value}};
      if (auto value = default_to_avro(schema_, spelled_, branch, given->value)) return {{at, std::move(*value)}};
    }
    return std::nullopt;
  }

  bool is_null_first(const Element& field) const {
    const Fact* given = find(field.facts, Feature::Default);
    if (!takes_null(field) || given == nullptr) return takes_null(field) && null_position(field.shape) == 0;
    // Records may be each other's defaults, so whether such a default can be written is not asked here.
    return given->value.is_null();
  }

  Value write_field(const Element& field, const std::string& name, const std::string& space) {
    tally_.keep_named(field, field.name, name, field.invented);
    account_for_presence(schema_, field, tally_);
    const auto given = place_default(field);
    const Fact* default_fact = find(field.facts, Feature::Default);
    std::optional<std::size_t> first;
    if (given) first = given->first;
    // `is_null_first` has promised this to any default that holds the field.
    if (!given && default_fact != nullptr && !default_fact->value.is_null()) first = 0;

    Value object = field_of(name, write_union(field.shape, takes_null(field), first, space));
    write_attributes(field.facts, name, object);
    if (given) {
      object.add("default", given->second);
      tally_.keep(*default_fact);
    } else if (style_ == Style::Exact && !field.required && !first && !is_native_) {
      const Value empty = field.shape.is(Shape::Kind::List) ? Value::array() : Value::object();
      object.add("default", takes_null(field) ? Value() : empty);
    }
    if (name != field.name && !field.invented) object.slot("originalName") = field.name;
    return object;
  }

  Value write_branches(const std::vector<Shape>& branches, const std::string& space) {
    return Value::array(collect<Value>(branches, [&](const Shape& branch) { return write_branch(branch, space); }));
  }

  Value write(const Shape& shape, const std::string& space) {
    return write_union(shape, shape.nullable && !shape.is(Shape::Kind::Any), std::nullopt, space);
  }

  // `first` is the branch of the default, which Avro 1.11 wants in front.
  Value write_union(const Shape& shape, bool with_null, std::optional<std::size_t> first, const std::string& space) {
    const bool is_union = shape.is(Shape::Kind::Union);
    if (shape.is(Shape::Kind::Never) || (!is_union && !with_null)) return write_branch(shape, space);
    tally_.keep(shape);
    std::vector<const Shape*> branches{&shape};  // a null pointer is the branch "null"
    if (is_union) branches.clear();
    for (std::size_t at = 0; is_union && at < shape.members.size(); ++at) branches.push_back(&shape.members[at]);
    const Shape* leader = first && *first < branches.size() ? branches[*first] : nullptr;
    if (with_null) {
      const std::size_t position = leader != nullptr && !is_native_ ? branches.size() : null_position(shape);
      branches.insert(branches.begin() + static_cast<std::ptrdiff_t>(std::min(position, branches.size())), nullptr);
    }
    if (first && !branches.empty() && branches.front() != leader) {
      const auto found = std::find(branches.begin(), branches.end(), leader);
      std::rotate(branches.begin(), found, found + 1);
      if (is_native_) {
        tally_.note(shape, Cause::BranchesReordered, "The default's branch is put first, as Avro 1.11 requires.");
      }
    }
    if (branches.empty()) {
      tally_.note(shape, Cause::TypeWidened, "An empty union, which not every parser takes, is written as null.");
      return "null";
    }
    return Value::array(collect<Value>(
        branches, [&](const Shape* branch) { return branch != nullptr ? write_branch(*branch, space) : "null"; }));
  }

  Value write_branch(const Shape& shape, const std::string& space) {
    tally_.keep(shape);
    Value object;
    switch (shape.kind) {
      case Shape::Kind::Any: return write_any(shape, space);
      case Shape::Kind::Union: return write_branches(shape.members, space);
      case Shape::Kind::Reference:
        if (defined_[shape.target]) return name_in(names_.of(shape.target), space);
        if (depth_ < kDeepestNesting || is_native_) return define(shape.target, space);
        tally_.note(
            shape, Cause::RecursionCut,
            fmt::format("{} would nest deeper than Avro parsers go, so any value stands in.", schema_.describe(shape)));
        // Each cut type has a stand-in of its own, so that two of them can be branches of one union.
        return json_value(names_.of(shape.target).name + "Json", space);
      case Shape::Kind::Never: object = type_object("null"); break;
      case Shape::Kind::Scalar: {
        const AvroScalar written = scalar_for(shape);
        account_for_scalar(shape, written.scalar, written.logical.empty() ? written.base : written.logical, tally_);
        if (written.scalar.kind == Primitive::Duration) return write_duration(shape, written, space);
        object = type_object(written.base);
        write_logical_type(shape, written, object);
        break;
      }
      case Shape::Kind::List:
      case Shape::Kind::Map: object = container_of(shape.is(Shape::Kind::List), write(shape.item(), space)); break;
    }
    write_attributes(shape.facts, "", object);
    return object.members().size() == 1 ? object["type"] : object;
  }

  AvroScalar scalar_for(const Shape& shape) const {
    if (is_native_ && shape.is(Primitive::Timestamp) && shape.scalar.scale == 9) {
      return *find_scalar("long", shape.scalar.zoned ? "timestamp-nanos" : "local-timestamp-nanos");
    }
    return nearest_scalar(scalar_holding(shape), is_native_ ? Style::Exact : style_);
  }

  static void write_logical_type(const Shape& shape, const AvroScalar& written, Value& object) {
    if (written.logical.empty()) return;
    object.add("logicalType", written.logical);
    if (written.scalar.precision == 0) return;
    object.add("precision", written.scalar.precision);
    if (find(shape.facts, Feature::Spelling, "no scale") == nullptr) object.add("scale", written.scalar.scale);
  }

  // A type of our own, defined at its first use.
  template <class Fill>
  Value helper(const std::string& wanted, std::string_view kind, const std::string& space, Fill fill) {
    if (const auto known = helpers_.find(wanted); known != helpers_.end()) return name_in(known->second, space);
    const FullName& name = helpers_[wanted] = names_.claim(wanted);
    Value object = named(kind, name, space);
    fill(object, name.name);
    return object;
  }

  Value write_duration(const Shape& shape, const AvroScalar& written, const std::string& space) {
    if (written.base == "record") {
      tally_.note(shape, Cause::Wrapped, "The duration is a record of seconds and nanoseconds.");
      return helper("Duration", "record", space, [](Value& record, const std::string& /*name*/) {
        record.add("fields", Value::array({field_of("seconds", "long"), field_of("nanos", "int")}));
      });
    }
    tally_.note(shape, Cause::TypeApproximated,
                "Avro's duration counts months, days and milliseconds, and has no sign.");
    return helper("CalendarDuration", "fixed", space, [](Value& fixed, const std::string& /*name*/) {
      fixed.add("size", 12);
      fixed.add("logicalType", "duration");
    });
  }

  Value write_any(const Shape& shape, const std::string& space) {
    if (style_ == Style::Portable) {
      tally_.note(shape, Cause::TypeApproximated, "Avro has no type for any value, so this is JSON in a string.");
      return "string";
    }
    tally_.note(shape, Cause::JsonValue, "Avro has no type for any value, so this is a record that holds any JSON.");
    return json_value("JsonValue", space);
  }

  Value json_value(const std::string& wanted, const std::string& space) {
    return helper(wanted, "record", space, [](Value& record, const std::string& name) {
      const Value branches = Value::array(
          {"null", "boolean", "long", "double", "string", container_of(true, name), container_of(false, name)});
      record.add("fields", Value::array({field_of("value", branches)}));
    });
  }

  const Schema& schema_;
  Style style_;
  Tally& tally_;
  bool is_native_;
  Names names_;
  Spelled spelled_;
  std::vector<bool> defined_;
  std::map<std::string, FullName> helpers_;
  int depth_ = 0;
};

}  // namespace

void lower(Schema& schema, const EncodeOptions& options, Tally& tally) {
  if (schema.format == kName) return;
  lowering::reduce_to_records(schema, tally);
  lowering::wrap_nested(schema, tally, [&](const Shape& container, const Shape& inner) {
    const std::string_view slot = container.is(Shape::Kind::Union) ? union_slot(inner, options.style) : "";
    return !slot.empty() && std::any_of(container.members.data(), &inner, [&](const Shape& earlier) {
      return union_slot(earlier, options.style) == slot;
    });
  });
}

Value encode(const Schema& schema, const EncodeOptions& options, Tally& tally) {
  return Encoder(schema, options.style, tally).encode();
}

}  // namespace coremodels::avro
