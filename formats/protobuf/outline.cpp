#include "formats/protobuf/outline.hpp"

#include <algorithm>

#include "formats/protobuf/names.hpp"
#include "formats/protobuf/reserved.hpp"
#include "formats/protobuf/rules.hpp"
#include "formats/protobuf/types.hpp"

namespace coremodels::protobuf {
namespace {

Facts options_among(const Value& statements) {
  Facts options;
  for (const Value& statement : statements.items()) {
    const Value& name = statement["option"];
    if (name.is_string()) options.emplace_back(Feature::NativeNote, statement["value"], Span{}, name.text());
  }
  return options;
}

}  // namespace

Outline::Outline(const Schema& decoded) : schema(decoded) {
  for (const Type& type : schema.types) {
    const Type*& known = types[type.qualified_name()];
    if (known == nullptr || known->imported) known = &type;
  }
  // Each file's facts begin with its `syntax`.
  const auto starts_file = [](const Fact& fact) { return fact.feature == Feature::Spelling && fact.key == kSyntax; };
  for (auto begin = std::find_if(schema.facts.begin(), schema.facts.end(), starts_file), end = begin;
       begin != schema.facts.end(); begin = end) {
    end = std::find_if(begin + 1, schema.facts.end(), starts_file);
    add_file({begin, end});
  }
  for (const Type& type : schema.types) {
    for (const Fact& fact : type.facts) {
      if (fact.feature == Feature::Extension && !type.imported)
        add_extensions(fact, type.qualified_name(), type.path, Features(type.facts));
    }
  }
}

std::pair<std::string, std::string> Outline::split_package(const std::string& full_name) const {
  std::string package = outer_scope(full_name);
  while (!package.empty() && !packages.contains(package)) package = outer_scope(package);
  return {package, full_name.substr(package.empty() ? 0 : package.size() + 1)};
}

Outline::Field Outline::field_of(const Element& element, const Features& around) const {
  const Shape& shape = element.shape;
  // Struct and ListValue are containers too, but have a name.
  const bool is_container = shape.is_container() && find(shape.facts, Feature::Spelling, kTypeName) == nullptr;
  const bool is_map = is_container && shape.is(Shape::Kind::Map);
  const bool is_delimited = find(element.facts, Feature::Spelling, kGroup) != nullptr ||
                            (!is_map && around.under(element.facts)[kMessageEncoding] == "DELIMITED");
  Field field{.name = element.name,
              .number = number_in(element.facts).value_or(0),
              .label = element.required ? "" : "optional",
              .type = type_of(is_container ? shape.item() : shape),
              .key = is_map ? type_of(shape.members.front()) : "",
              .where = element.where};
  field.kind = kind_of(field.type, is_delimited);
  if (presence_of(element, around) == Presence::Required) field.label = "required";
  if (is_container) field.label = is_map ? "map" : "repeated";
  return field;
}

std::string Outline::kind_of(const std::string& type, bool is_delimited) const {
  if (find_built_in(type) != nullptr) return type;
  const auto found = types.find(type);
  const bool is_enum =
      found != types.end() ? found->second->is(Type::Kind::Taxonomy) : type == "google.protobuf.NullValue";
  return is_enum ? "enum" : is_delimited ? "group" : "message";
}

// A name that no file defines stays as it is spelled.
std::string Outline::resolve(const std::string& spelled, std::string scope) const {
  if (spelled.starts_with('.')) return spelled.substr(1);
  for (; !scope.empty(); scope = outer_scope(scope)) {
    if (types.contains(inside(scope, spelled))) return inside(scope, spelled);
  }
  return spelled;
}

std::string Outline::type_of(const Shape& shape) const {
  if (shape.is(Shape::Kind::Reference)) return schema.types[shape.target].qualified_name();
  const Fact* spelled = find(shape.facts, Feature::Spelling, kTypeName);
  if (spelled == nullptr) return schema.describe(shape);
  const std::string& name = spelled->value.text();
  const bool is_well_known = find(shape.facts, Feature::Spelling, kImport) != nullptr;
  return is_well_known ? inside(std::string(kWellKnownPackage), name.substr(name.rfind('.') + 1)) : resolve(name, "");
}

void Outline::add_file(std::span<const Fact> facts) {
  const auto stated = std::ranges::find_if(facts, [](const Fact& fact) { return fact.feature == Feature::Namespace; });
  const std::string package = stated != facts.end() ? stated->value.text() : "";
  File& file = packages[package].emplace_back(
      File{{}, (stated != facts.end() ? *stated : facts.front()).where, Syntax(facts.front())});
  std::ranges::copy_if(facts, std::back_inserter(file.options), [](const Fact& fact) {
    return fact.feature == Feature::NativeNote || fact.feature == Feature::Spelling;
  });
  for (const Fact& fact : facts) {
    if (fact.feature == Feature::Service) add_service(fact, package, file);
    if (fact.feature == Feature::Extension) add_extensions(fact, package, package, Features(file.options));
  }
}

void Outline::add_service(const Fact& fact, const std::string& package, const File& file) {
  Service& service = services[inside(package, fact.key)];
  service.name = fact.key;
  service.where = fact.where;
  std::ranges::copy_if(file.options, std::back_inserter(service.rules), Rules::is_kept_in);
  for (const Value& statement : fact.value["body"].items()) {
    if (!statement["rpc"].is_string()) continue;
    service.methods[statement["rpc"].text()] = {
        resolve(statement["request"].text(), package), resolve(statement["response"].text(), package),
        statement["requestStream"].is_true(), statement["responseStream"].is_true(),
        option_in(options_among(statement["body"]), "idempotency_level", "IDEMPOTENCY_UNKNOWN")};
  }
}

void Outline::add_extensions(const Fact& fact, const std::string& scope, const std::string& owner,
                             const Features& around) {
  for (const Value& statement : fact.value["body"].items()) {
    if (!statement["field"].is_string()) continue;
    Facts options = options_among(statement["options"]);
    Field field{.name = statement["field"].text(),
                .number = statement["number"].integer().value_or(0),
                .label = statement["label"].is_text("repeated") ? "repeated" : "optional",
                .type = resolve(statement["type"].text(), scope),
                .where = fact.where};
    field.kind =
        kind_of(field.type, statement[kGroup].is_true() || around.under(options)[kMessageEncoding] == "DELIMITED");
    extensions.push_back(
        {scope, owner, resolve(fact.value["extends"].text(), scope), std::move(field), std::move(options), around});
  }
}

}  // namespace coremodels::protobuf
