#include <fmt/core.h>

#include <map>
#include <set>

#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/transform/accounting.hpp"
#include "core/transform/domains.hpp"
#include "core/transform/lowering/passes.hpp"
#include "core/transform/lowering/renaming.hpp"
#include "formats/protobuf/detached.hpp"
#include "formats/protobuf/features.hpp"
#include "formats/protobuf/lexer.hpp"
#include "formats/protobuf/names.hpp"
#include "formats/protobuf/numbering.hpp"
#include "formats/protobuf/printer.hpp"
#include "formats/protobuf/protobuf.hpp"
#include "formats/protobuf/types.hpp"

namespace coremodels::protobuf {
namespace {

using Spacing = Block::Spacing;

// A proto source keeps its names, numbers, nesting and order. Any other gets `Names`.
class Encoder {
 public:
  Encoder(const Schema& schema, const EncodeOptions& options, Tally& tally)
      : schema_(schema),
        tally_(tally),
        is_native_(schema.format == kName),
        is_detached_(is_detached(schema)),
        nested_(schema.types.size()) {
    if (!is_native_) names_.emplace(schema, options);
    if (const Fact* declared = is_native_ ? find(schema.facts, Feature::Spelling, kSyntax) : nullptr)
      syntax_ = Syntax(*declared);
  }

  std::string encode() {
    std::vector<TypeId> top_level;
    for (TypeId id = 0; id < schema_.types.size(); ++id) {
      const Type& type = schema_.types[id];
      if (is_native_ && type.imported) {
        tally_.keep_all(type);
      } else {
        (is_native_ && type.enclosing ? nested_[*type.enclosing] : top_level).push_back(id);
      }
    }
    Block body;
    if (is_native_) add_statements(schema_.facts, phrasing_among(top_level), body, tally_);
    for (const TypeId id : top_level) add_type(id, body);
    if (is_native_) return native_file(std::move(body));
    if (is_detached_) add_services(body);

    std::string text = take_comments(schema_.facts, "", tally_).leading + "syntax = \"proto3\";\n";
    if (!names_->package.empty()) text += fmt::format("\npackage {};\n", names_->package);
    if (!imports_.empty()) text += '\n';
    for (const std::string& path : imports_) text += fmt::format("import {};\n", string_literal(path));
    keep_namespace(schema_.facts);
    return top_level.empty() && names_->services.empty() ? text : text + "\n" + body.text();
  }

 private:
  std::string native_file(Block file) {
    const Span start = find(schema_.facts, Feature::Spelling, kSyntax)->where;
    if (!syntax_.statement().empty()) file.add(start, syntax_.statement(), Spacing::Apart);
    for (const Fact& fact : schema_.facts) {
      if (fact.feature == Feature::Namespace) {
        file.add(fact.where, fmt::format("package {};\n", fact.value.text()), Spacing::Apart);
      } else if (fact.key == kImport && fact.value.is_array()) {
        const std::vector<std::string> parts = fact.value.texts();
        file.add(fact.where,
                 fmt::format("import {}{};\n", parts[1].empty() ? "" : parts[1] + " ", string_literal(parts[0])));
        imports_.erase(parts[0]);
      } else {
        continue;
      }
      tally_.keep(fact);
    }
    for (const std::string& path : imports_) file.add(start, fmt::format("import {};\n", string_literal(path)));
    file.sort_as_in_source();
    return file.text();
  }

  void add_services(Block& body) {
    auto name = names_->services.begin();
    for (const Fact& fact : schema_.facts) {
      if (fact.feature != Feature::Service) continue;
      const auto messages = collect(fact.shapes, [&](const Shape& message) {
        return message.is(Shape::Kind::Reference) ? names_->types[message.target].name : well_known("Empty");
      });
      tally_.keep_named(fact, fact.key, *name, false);
      body.add({}, service_text(fact, *name++, messages), Spacing::Apart);
    }
  }

  void keep_namespace(const Facts& facts) {
    for (const Fact& space : facts) {
      if (space.feature == Feature::Namespace && (is_native_ || space.value.is_text(names_->package)))
        tally_.keep(space);
    }
  }

  // What the labels and options of a detached source said.
  void account_for_spelling(const Element& field) {
    if (const Fact* json_name = find(field.facts, Feature::NativeNote, "json_name")) tally_.keep(*json_name);
    if (find(field.facts, Feature::Spelling, kRequiredLabel) != nullptr)
      tally_.note(field, Cause::RequiredNotEnforced, "proto3 has no required fields.");
    if (find(field.facts, Feature::Spelling, kGroup) != nullptr)
      tally_.note(field, Cause::TypeApproximated, "proto3 has no groups, and a message has other bytes.");
  }

  // The message of a group is among the types of the scope that it stands in.
  Phrasing phrasing_among(const std::vector<TypeId>& types) {
    return {is_native_, syntax_.is_edition(), [this, &types](const std::string& name, const std::string& head) {
              const TypeId* group = find_where(types, [&](TypeId id) { return schema_.types[id].name == name; });
              return group != nullptr ? declaration(*group, head) : Block().braced(head);
            }};
  }

  void add_type(TypeId id, Block& around) {
    if (written_.contains(id)) return;
    const Type& type = schema_.types[id];
    const Fact* visibility = is_native_ ? find(type.facts, Feature::Spelling, kVisibility) : nullptr;
    const std::string head =
        fmt::format("{}{} {}", visibility != nullptr ? visibility->value.text() + " " : "",
                    type.is(Type::Kind::Taxonomy) ? "enum" : "message", names_ ? names_->types[id].name : type.name);
    around.add(type.where, declaration(id, head), Spacing::Apart);
  }

  std::string declaration(TypeId id, const std::string& head) {
    const Type& type = schema_.types[id];
    const std::string& name = names_ ? names_->types[id].name : type.name;
    written_.insert(id);
    tally_.keep_named(type, type.name, name, type.anonymous);
    keep_namespace(type.facts);
    const Comments comments = take_comments(type.facts, name, tally_);
    Block body;
    add_statements(type.facts, phrasing_among(nested_[id]), body, tally_);
    if (type.is(Type::Kind::Taxonomy)) {
      add_values(id, body);
    } else {
      add_fields(id, body);
    }
    for (const TypeId inner : nested_[id]) add_type(inner, body);
    if (is_native_) body.sort_as_in_source();
    return comments.leading + body.braced(head, comments.trailing);
  }

  std::string member_line(const std::string& head, const Facts& facts, std::vector<std::string> options = {},
                          std::optional<TypeId> group = std::nullopt) {
    for (std::string& option : take_options(facts, is_native_, tally_)) options.push_back(std::move(option));
    if (const Fact* given =
            is_native_ && find(facts, Feature::Spelling, kDefault) != nullptr ? find(facts, Feature::Default) : nullptr)
      tally_.keep(*given);
    const Comments comments = take_comments(facts, head.substr(head.rfind(' ') + 1), tally_);
    const Fact& number = *find(facts, Feature::Number);
    tally_.keep(number);
    const std::string line = fmt::format("{} = {}{}", head, number.value.text(), bracketed(options));
    return comments.leading + (group ? declaration(*group, line) : fmt::format("{};{}\n", line, comments.trailing));
  }

  void add_values(TypeId id, Block& body) {
    const Type& taxonomy = schema_.types[id];
    if (names_ && !names_->types[id].zero_value.empty()) {
      const std::string& zero = names_->types[id].zero_value;
      body.add({}, fmt::format("{} = 0;\n", zero));
      tally_.note(taxonomy, Cause::EnumZeroValue,
                  fmt::format("An unset proto3 enum reads as 0, so {} is added.", zero));
    }
    for (std::size_t at = 0; at < taxonomy.terms.size(); ++at) {
      const Term& term = taxonomy.terms[at];
      const std::string& name = names_ ? names_->types[id].members[at] : term.name;
      tally_.keep_named(term, term.name, name, false);
      body.add(term.where, member_line(name, term.facts));
    }
  }

  void add_fields(TypeId id, Block& body) {
    const Type& message = schema_.types[id];
    std::map<std::string_view, std::size_t> choice_at;
    for (const Choice& choice : message.choices) choice_at.emplace(choice.name, choice_at.size());
    std::vector<Block> oneofs(message.choices.size());
    std::vector<std::string> lines;
    for (std::size_t at = 0; at < message.elements.size(); ++at) {
      const Element& field = message.elements[at];
      lines.push_back(field_line(id, at));
      if (!field.choice.empty()) oneofs[choice_at.at(field.choice)].add(field.where, lines.back());
    }
    for (std::size_t at = 0; at < message.elements.size(); ++at) {
      const Element& field = message.elements[at];
      if (field.choice.empty()) {
        body.add(field.where, std::move(lines[at]));
      } else if (const auto first = choice_at.extract(field.choice)) {
        add_oneof(id, first.mapped(), std::move(oneofs[first.mapped()]), body);
      }
    }
  }

  void add_oneof(TypeId id, std::size_t at, Block members, Block& body) {
    const Choice& choice = schema_.types[id].choices[at];
    const std::string& name = names_ ? names_->types[id].oneofs[at] : choice.name;
    tally_.keep_named(choice, choice.name, name, choice.invented);
    if (choice.required) tally_.note(choice, Cause::RequiredNotEnforced, "A oneof may have none of its fields set.");
    keep_implicit_default(choice.facts, false);
    const Comments comments = take_comments(choice.facts, name, tally_);
    if (is_native_) {
      add_statements(choice.facts, {.is_native = true}, members, tally_);
      members.sort_as_in_source();
    }
    body.add(choice.where, comments.leading + members.braced("oneof " + name, comments.trailing), Spacing::Apart);
  }

  std::string field_line(TypeId id, std::size_t at) {
    const Element& field = schema_.types[id].elements[at];
    const std::string& name = names_ ? names_->types[id].members[at] : field.name;
    tally_.keep_named(field, field.name, name, field.invented);
    if (is_detached_) account_for_spelling(field);
    std::vector<std::string> options;
    if (names_ && !names_->types[id].json_names[at].empty()) {
      options.push_back("json_name = " + string_literal(names_->types[id].json_names[at]));
    }
    const std::string type = field_type(field, id);
    const Type* group = is_native_ && find(field.facts, Feature::Spelling, kGroup) != nullptr
                            ? schema_.record_of(field.value_shape())
                            : nullptr;
    if (group == nullptr) return member_line(type + " " + name, field.facts, std::move(options));
    const std::string label = type.substr(0, type.find(' ') + 1);
    return member_line(label + "group " + group->name, field.facts, {}, field.value_shape().target);
  }

  std::string field_type(const Element& field, TypeId owner) {
    const Shape& shape = field.shape;
    if (is_single_type(shape)) {
      const std::string type = type_name(shape, owner);
      if (is_native_) {
        if (find(field.facts, Feature::Spelling, kRequiredLabel) != nullptr) return "required " + type;
        return (find(field.facts, Feature::Spelling, kOptionalLabel) != nullptr ? "optional " : "") + type;
      }
      return presence_label(field, find_built_in(type) != nullptr || schema_.taxonomy_of(shape) != nullptr) + type;
    }
    tally_.keep(shape);
    keep_implicit_default(field.facts, true);
    const bool may_be_null = shape.nullable || (!field.required && tally_.domains().has_null_containers);
    if (may_be_null || (schema_.tells_absent_from_null && !field.invented)) {
      const bool must_be_there = field.required && !shape.nullable;
      tally_.note(field, must_be_there ? Cause::RequiredNotEnforced : Cause::AbsentAsEmpty,
                  "proto3 does not tell an empty list or map from an absent or null one.");
    }
    if (shape.is(Shape::Kind::List)) return "repeated " + type_name(shape.item(), owner);
    return fmt::format("map<{}, {}>", type_name(shape.members.front(), owner), type_name(shape.item(), owner));
  }

  std::string presence_label(const Element& field, bool is_plain) {
    const bool holds_null = field.shape.is(Shape::Kind::Any) || field.shape.is(Shape::Kind::Never);
    const bool may_lack_value = !field.required || (field.shape.nullable && !holds_null);
    keep_implicit_default(field.facts, is_plain && !may_lack_value && field.shape.is(Shape::Kind::Scalar));
    if (field.shape.nullable && !holds_null && schema_.tells_absent_from_null) {
      tally_.note(field, Cause::AbsentAsNull, "proto3 does not tell null from an absent value.");
    }
    // A plain scalar always has a value, which is all that a source means by "required" unless it knows absence.
    if (!may_lack_value && !field.invented && (!is_plain || schema_.tells_absent_from_null)) {
      tally_.note(field, Cause::RequiredNotEnforced, "proto3 has no required fields.");
    }
    return is_plain && may_lack_value && field.choice.empty() ? "optional " : "";
  }

  // An unset field reads as null where it has presence, and as zero or empty where it has none.
  void keep_implicit_default(const Facts& facts, bool reads_as_zero) {
    const Fact* given = find(facts, Feature::Default);
    if (given == nullptr) return;
    const bool is_zero = is_one_of(canonical_json(given->value), {"0", "false", "\"\"", "[]", "{}"});
    if (given->value.is_null() || (reads_as_zero && is_zero)) tally_.keep(*given);
  }

  std::string type_name(const Shape& shape, TypeId owner) {
    const bool is_standard =
        is_detached_ && !shape.is(Shape::Kind::Reference) && !has(shape.facts, Feature::Unresolved);
    if (const Fact* spelled = is_native_ || is_standard ? find(shape.facts, Feature::Spelling, kTypeName) : nullptr) {
      const std::string& name = spelled->value.text();
      const Fact* file = find(shape.facts, Feature::Spelling, kImport);
      if (file != nullptr) imports_.insert(file->value.text());
      tally_.keep_all(shape);
      return is_standard && file != nullptr ? well_known(name.substr(name.rfind('.') + 1)) : name;
    }
    tally_.keep(shape);
    switch (shape.kind) {
      case Shape::Kind::Scalar: return scalar_name(shape);
      case Shape::Kind::Never: return well_known("NullValue");
      case Shape::Kind::Map: tally_.keep(shape.item()); return well_known("Struct");
      case Shape::Kind::Reference: {
        const std::string& name = names_->types[shape.target].name;
        if (!names_->types[owner].map_entries.contains(name)) return name;
        return names_->package.empty() ? "." + name : fmt::format(".{}.{}", names_->package, name);
      }
      default: return well_known("Value");
    }
  }

  std::string scalar_name(const Shape& shape) {
    if (!shape.is(Primitive::Timestamp) && !shape.is(Primitive::Duration)) {
      const Fact* encoding = find(shape.facts, Feature::Spelling, kEncoding);
      const BuiltIn& built_in = encoding != nullptr ? *find_built_in(encoding->value.text()) : built_in_for(shape);
      account_for_scalar(shape, built_in.scalar, built_in.name, tally_);
      return std::string(built_in.name);
    }
    const std::string_view name = shape.is(Primitive::Timestamp) ? "Timestamp" : "Duration";
    account_for_scalar(shape, shape_of(*find_well_known(name), {}).value().scalar, name, tally_);
    if (shape.is(Primitive::Duration)) {
      tally_.note(shape, Cause::TypeApproximated, "protobuf's Duration counts seconds, and has no months.");
    }
    return well_known(name);
  }

  std::string well_known(std::string_view name) {
    imports_.insert(import_path_of(*find_well_known(name)));
    return fmt::format("{}{}.{}", names_->shadows_google ? "." : "", kWellKnownPackage, name);
  }

  const Schema& schema_;
  Tally& tally_;
  bool is_native_;
  bool is_detached_;
  Syntax syntax_;
  std::optional<Names> names_;
  std::set<TypeId> written_;
  std::vector<std::vector<TypeId>> nested_;
  std::set<std::string> imports_;
};

void reshape(Schema& schema, Tally& tally) {
  lowering::reduce_to_records(schema, tally);
  // A oneof's member cannot be repeated or a map.
  for (TypeId id = 0; id < schema.types.size(); ++id) {
    for (Element& field : schema.types[id].elements) {
      if (field.choice.empty() || !field.shape.is_container() || is_single_type(field.shape)) continue;
      lowering::wrap(schema, tally, field.shape, nested_type_name(schema.types[id].name, field.name));
    }
  }
  lowering::wrap_nested(schema, tally, [](const Shape& container, const Shape& inner) {
    const bool holds_null = inner.is(Shape::Kind::Any) || inner.is(Shape::Kind::Never);
    return !is_single_type(inner) || (container.is_container() && inner.nullable && !holds_null);
  });
  lowering::split_unions(schema, tally, [](const Shape& /*any*/) { return true; });
}

}  // namespace

void lower(Schema& schema, const EncodeOptions& options, Tally& tally) {
  const bool is_styled = options.naming == Naming::Idiomatic;
  if (is_styled && schema.format == kName) detach(schema);
  if (is_detached(schema)) {
    trim_services(schema, tally);
    if (is_styled) respell_services(schema, tally);
  } else if (schema.format != kName) {
    reshape(schema, tally);
    lowering::respell(schema, kFormat, options, tally);  // numbers are matched by the final names
  }
  if (schema.format != kName || options.previous != nullptr) assign_numbers(schema, options, tally);
}

Value encode(const Schema& schema, const EncodeOptions& options, Tally& tally) {
  return Encoder(schema, options, tally).encode();
}

}  // namespace coremodels::protobuf
