// Parses a file and its imports, then links each type name to what it means.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "core/model/walk.hpp"
#include "core/text/error.hpp"
#include "core/text/limits.hpp"
#include "core/text/strings.hpp"
#include "core/text/suggestions.hpp"
#include "formats/protobuf/buf_yaml.hpp"
#include "formats/protobuf/defaults.hpp"
#include "formats/protobuf/features.hpp"
#include "formats/protobuf/imports.hpp"
#include "formats/protobuf/lexer.hpp"
#include "formats/protobuf/names.hpp"
#include "formats/protobuf/parser.hpp"
#include "formats/protobuf/protobuf.hpp"
#include "formats/protobuf/types.hpp"
#include "formats/protobuf/validate.hpp"

namespace coremodels::protobuf {
namespace {

class Decoder {
 public:
  explicit Decoder(DecodeContext& context)
      : context_(context), imported_(context.imports->remembered<ImportedFiles>()) {}

  Schema decode(const Source& source) {
    own_ = &source;
    const BufYaml* configuration = BufYaml::of(source, context_);
    if (configuration != nullptr) configuration->add_import_roots(context_);
    ParsedFile file = parse(source, schema_, false);
    schema_.name = stem_of(source.name());
    schema_.facts = std::move(file.facts);
    for (Fact& fact : schema_.facts) {
      if (fact.feature == Feature::Import) settle_import(fact, load(fact));
    }
    add_scopes(std::string(kWellKnownPackage));
    index_symbols(0);
    index_symbols(draw_in_used_types(file.package));
    for (Fact& fact : schema_.facts) link_all(fact, file.package);
    const std::size_t declared = schema_.types.size();
    for (TypeId id = 0; id < declared; ++id) link_type(schema_.types[id], file.package);
    if (configuration != nullptr) configuration->add_rules(source, schema_);
    return std::move(schema_);
  }

 private:
  enum class Found : std::uint8_t { Yes, WellKnown, No };

  Found load(const Fact& import) {
    const std::string& path = import.value.text();
    const auto known = well_known_types();
    if (std::ranges::any_of(known, [&](const WellKnown& type) { return import_path_of(type) == path; })) {
      return Found::WellKnown;
    }
    const Source* source = context_.open_import(path);
    if (source == own_) return Found::Yes;
    const ImportedFiles::File* file = source != nullptr ? &imported_.parse_once(*source) : nullptr;
    if (file == nullptr) {
      has_unresolved_import_ = true;
      return Found::No;
    }
    if (!ranks_.try_emplace(file, ranks_.size()).second) return Found::Yes;
    if (!file->schema.types.empty()) add_scopes(file->parsed.package);
    const DepthGuard guard(depth_, import.where);
    for (const Fact& fact : file->parsed.facts) {
      if (fact.feature == Feature::Import) load(fact);
    }
    return Found::Yes;
  }

  // Those in the files that this one imports.
  std::vector<ImportedFiles::Definition> imported_as(const std::string& full_name) const {
    std::vector<ImportedFiles::Definition> found = imported_.definitions_of(full_name);
    std::erase_if(found, [&](const ImportedFiles::Definition& one) { return !ranks_.contains(one.file); });
    return found;
  }

  // Copies the imported types that are used, and those that clash with one of the file's own, in the order of their
  // files. So the work does not grow with what else an import defines. Returns the id of the first.
  TypeId draw_in_used_types(const std::string& package) {
    std::map<std::pair<std::size_t, TypeId>, const Type*> used;
    std::vector<const Type*> waiting;
    const auto draw_in = [&](const std::string& full_name) {
      for (const auto [file, id] : imported_as(full_name)) {
        if (used.try_emplace({ranks_.at(file), id}, &file->schema.types[id]).second)
          waiting.push_back(&file->schema.types[id]);
      }
    };
    const auto draw_in_named = [&](const auto& node, const std::string& scope) {
      walk(node, [&](const Fact& fact) {
        if (fact.feature == Feature::Spelling && fact.key == kTypeName && find_built_in(fact.value.text()) == nullptr)
          draw_in(resolve(fact.value.text(), scope));
      });
    };
    const TypeId first = schema_.types.size();
    if (ranks_.empty()) return first;
    for (const Fact& fact : schema_.facts) draw_in_named(fact, package);
    for (const Type& type : schema_.types) {
      draw_in(type.qualified_name());
      waiting.push_back(&type);
    }
    while (!waiting.empty()) {
      const Type& type = *waiting.back();
      waiting.pop_back();
      draw_in_named(type, type.qualified_name());
    }
    std::map<std::pair<std::size_t, TypeId>, TypeId> copies;
    for (const auto& [place, type] : used) {
      Type& copy = schema_.types[copies[place] = schema_.add(*type)];
      const auto enclosing = copy.enclosing ? copies.find({place.first, *copy.enclosing}) : copies.end();
      copy.enclosing = enclosing != copies.end() ? std::optional(enclosing->second) : std::nullopt;
    }
    return first;
  }

  // An import that was understood is drawn in, so another format loses nothing with the statement.
  void settle_import(Fact& import, Found found) const {
    if (found == Found::No || (found == Found::WellKnown && context_.style == Style::Portable)) {
      import.explanation = context_.style == Style::Portable
                               ? fmt::format(
                                     "import \"{}\" is preserved verbatim but not resolved; types it defines "
                                     "decode as approximations.",
                                     import.value.text())
                               : fmt::format(
                                     "The import \"{}\" was not found. Give its root folder "
                                     "with -I if it defines types that are used here.",
                                     import.value.text());
    } else {
      import.feature = Feature::Spelling;
    }
    import.value = Value::array({import.value, import.key});
    import.key = kImport;
  }

  void add_scopes(std::string scope) {
    while (!scope.empty() && scopes_.insert(scope).second) scope = outer_scope(scope);
  }

  void index_symbols(TypeId first) {
    std::unordered_set<std::string> enum_values;
    for (TypeId id = first; id < schema_.types.size(); ++id) {
      const Type& type = schema_.types[id];
      validate(type);
      if (!types_.try_emplace(type.qualified_name(), id).second) {
        throw InputError(type.where, fmt::format("'{}' is defined twice.", type.qualified_name()));
      }
      add_scopes(type.qualified_name());
      for (const Term& term : type.terms) {
        if (enum_values.insert(inside(type.scope, term.name)).second) continue;
        throw InputError(term.where, fmt::format("'{}' is already a value of an enum beside this one, and enum values "
                                                 "share the scope around their enum.",
                                                 term.name));
      }
    }
  }

  void link_type(Type& type, const std::string& package) {
    const std::string scope = type.qualified_name();
    if (type.scope != package && !type.scope.empty())
      type.facts.emplace_back(Feature::Namespace, type.scope, type.where);
    for (Fact& fact : type.facts) link_all(fact, scope);
    const Features features(type.facts);
    for (Element& field : type.elements) {
      if (field.shape.is_container()) {
        link_container(field.shape, scope);
      } else {
        const bool is_message = link(field.shape, scope);
        const Presence presence = presence_of(field, features);
        // With no presence, a plain scalar or enum always has a value.
        field.required = presence == Presence::Required || (presence == Presence::Implicit && !is_message);
      }
      read_default(schema_, field);
    }
  }

  void link_container(Shape& container, const std::string& scope) {
    for (Shape& member : container.members) {
      link(member, scope);
      member.nullable &= !member.is(Shape::Kind::Scalar);  // a wrapper in a list is never null
    }
    const Shape& key = container.members.front();
    const bool is_key = key.is(Primitive::Integer) || key.is(Primitive::Boolean) || key.is(Primitive::String);
    if (container.is(Shape::Kind::Map) &&
        (!is_key || find_built_in(find(key.facts, Feature::Spelling, kTypeName)->value.text()) == nullptr)) {
      throw InputError(key.where, "A map's key must be an integer, a bool or a string.");
    }
  }

  void link_all(Fact& fact, const std::string& scope) {
    for (Shape& shape : fact.shapes) {
      const bool is_empty =
          resolve(shape.facts.front().value.text(), scope) == inside(std::string(kWellKnownPackage), "Empty");
      if (!is_empty) link(shape, scope);
      // The statement is reported whole. It holds on to the file's own types, and draws in no other.
      if (shape.is(Shape::Kind::Reference) && schema_.types[shape.target].imported) shape = Shape::any(shape.where);
      shape.facts.clear();
    }
  }

  // Returns whether the type is a message, and so has presence.
  bool link(Shape& shape, const std::string& scope) {
    Facts spelling = std::move(shape.facts);
    const std::string name = spelling.front().value.text();
    const Span where = shape.where;
    const BuiltIn* built_in = find_built_in(name);
    shape = built_in != nullptr ? built_in_shape(*built_in, where) : named_shape(name, scope, where);
    append(shape.facts, std::move(spelling));
    return built_in == nullptr && schema_.taxonomy_of(shape) == nullptr && !shape.is(Shape::Kind::Never);
  }

  Shape built_in_shape(const BuiltIn& type, Span where) const {
    Shape shape = Shape::of(type.scalar, where);
    const bool has_own_encoding = nearest_built_in(type.scalar).name != type.name;
    if (context_.style == Style::Portable && (has_own_encoding || type.scalar.is_unsigned)) {
      shape.facts.emplace_back(Feature::NativeType, type.name, where).explanation = fmt::format(
          "proto3 {} encoding semantics are not modelled; approximated as Integer with the verbatim type preserved.",
          type.name);
    } else if (has_own_encoding) {
      shape.facts.emplace_back(Feature::NativeNote, type.name, where, kEncoding);
    }
    return shape;
  }

  Shape named_shape(const std::string& name, const std::string& scope, Span where) {
    const std::string full = resolve(name, scope);
    if (const auto found = types_.find(full); found != types_.end()) return Shape::reference(found->second, where);
    if (const WellKnown* known = as_well_known(full)) {
      Shape shape = shape_of(*known, where).value_or(Shape::reference(0, where));
      if (shape.is(Shape::Kind::Reference)) shape.target = empty_message(where);
      shape.facts.emplace_back(Feature::Spelling, import_path_of(*known), where, kImport);
      return shape;
    }
    if (!has_unresolved_import_) {
      auto known = collect<std::string>(built_ins(), &BuiltIn::name);
      for (const Type& type : schema_.types) known.push_back(type.name);
      for (const auto& [file, rank] : ranks_) {
        for (const Type& type : file->schema.types) known.push_back(type.name);
      }
      std::sort(known.begin(), known.end());
      throw InputError(where, fmt::format("The type '{}' is not defined.{}", name, did_you_mean(name, known)));
    }
    Shape unknown = Shape::any(where);
    unknown.facts.emplace_back(Feature::Unresolved, name, where).explanation =
        fmt::format("The type '{}' is in no import that was found, so any value stands in.", name);
    return unknown;
  }

  TypeId empty_message(Span where) {
    Type empty;
    empty.path = empty.name = "Empty";
    empty.scope = kWellKnownPackage;
    empty.imported = true;
    empty.where = where;
    empty_ = empty_ ? *empty_ : schema_.add(std::move(empty));
    return *empty_;
  }

  static const WellKnown* as_well_known(const std::string& full_name) {
    return outer_scope(full_name) == kWellKnownPackage ? find_well_known(full_name.substr(kWellKnownPackage.size() + 1))
                                                       : nullptr;
  }

  // From the innermost scope outwards, by the name's first part.
  std::string resolve(const std::string& name, std::string scope) const {
    if (name.starts_with('.')) return name.substr(1);
    const std::string first = name.substr(0, name.find('.'));
    for (; !scope.empty(); scope = outer_scope(scope)) {
      const std::string candidate = inside(scope, first);
      const bool is_there = first == name ? types_.contains(candidate) || as_well_known(candidate) != nullptr
                                          : scopes_.contains(candidate);
      if (is_there || !imported_as(candidate).empty()) return inside(scope, name);
    }
    return name;
  }

  DecodeContext& context_;
  ImportedFiles& imported_;
  Schema schema_;
  const Source* own_ = nullptr;
  std::map<const ImportedFiles::File*, std::size_t> ranks_;  // of the files that it imports, in their order
  std::unordered_map<std::string, TypeId> types_;
  std::unordered_set<std::string> scopes_;
  std::optional<TypeId> empty_;
  bool has_unresolved_import_ = false;
  int depth_ = 0;
};

}  // namespace

bool recognises(const Source& source, const Value& tree) {
  if (!tree.is_null()) return false;
  try {
    Lexer lexer(source);
    const std::string_view word = lexer.next().text;
    if (is_one_of(word, {"syntax", "edition"})) return lexer.accept("=");
    // With no syntax line it is proto2.
    return is_one_of(word, {"package", "option", "import", "message", "enum"}) &&
           (lexer.peek().kind == Token::Kind::Word || lexer.peek().kind == Token::Kind::String) &&
           std::ranges::any_of(lines_of(source.text()), [](const std::string& line) {
             return line.starts_with("message ") && line.find('{') != std::string::npos;
           });
  } catch (const InputError&) {
    return false;
  }
}

Schema decode(const Source& source, DecodeContext& context) { return Decoder(context).decode(source); }

}  // namespace coremodels::protobuf
