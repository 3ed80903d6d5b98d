#include "formats/protobuf/outline.hpp"

#include <algorithm>

#include "formats/protobuf/lexer.hpp"
#include "formats/protobuf/names.hpp"
#include "formats/protobuf/reserved.hpp"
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

std::string option_in(const Facts& facts, std::string_view name, std::string_view unset) {
  const Fact* option = find(facts, Feature::NativeNote, name);
  if (option == nullptr) return std::string(unset);
  const Source tokens("", option->value.text());
  Lexer lexer(tokens);
  if (lexer.peek().kind != Token::Kind::String) return tokens.text();
  std::string text;
  while (lexer.peek().kind == Token::Kind::String) text += unquoted(lexer.next().text);
  return text;
}

Outline::Outline(const Schema& decoded) : schema(decoded) {
  for (const Type& type : schema.types) {
    const Type*& known = types[type.qualified_name()];
    if (known == nullptr || known->imported) known = &type;
  }
  // Each file's facts begin with its `syntax`.
  const auto starts_file = [](const Fact& fact) { return fact.feature == Feature::Spelling && fact.key == "syntax"; };
  for (auto begin = std::find_if(schema.facts.begin(), schema.facts.end(), starts_file), end = begin;
       begin != schema.facts.end(); begin = end) {
    end = std::find_if(begin + 1, schema.facts.end(), starts_file);
    add_file({begin, end});
  }
  for (const Type& type : schema.types) {
    for (const Fact& fact : type.facts) {
      if (fact.feature == Feature::Extension && !type.imported) add_extensions(fact, type.qualified_name(), type.path);
    }
  }
}

std::pair<std::string, std::string> Outline::split_package(const std::string& full_name) const {
  std::string package = outer_scope(full_name);
  while (!package.empty() && !packages.contains(package)) package = outer_scope(package);
  return {package, full_name.substr(package.empty() ? 0 : package.size() + 1)};
}

Outline::Field Outline::field_of(const Element& element) const {
  const Shape& shape = element.shape;
  // Struct and ListValue are containers too, but have a name.
  const bool is_container = shape.is_container() && find(shape.facts, Feature::Spelling, kTypeName) == nullptr;
  std::string label = element.required ? "" : "optional";
  if (is_container) label = shape.is(Shape::Kind::List) ? "repeated" : "map<" + type_of(shape.members.front()) + ">";
  return {element.name, number_in(element.facts).value_or(0), label, type_of(is_container ? shape.item() : shape),
          element.where};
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
  File& file = packages[package].emplace_back(File{{}, (stated != facts.end() ? *stated : facts.front()).where});
  for (const Fact& fact : facts) {
    if (fact.feature == Feature::NativeNote) file.options.push_back(fact);
    if (fact.feature == Feature::Service) add_service(fact, package);
    if (fact.feature == Feature::Extension) add_extensions(fact, package, package);
  }
}

void Outline::add_service(const Fact& fact, const std::string& package) {
  Service& service = services[inside(package, fact.key)];
  service.name = fact.key;
  service.where = fact.where;
  for (const Value& statement : fact.value["body"].items()) {
    if (!statement["rpc"].is_string()) continue;
    service.methods[statement["rpc"].text()] = {
        resolve(statement["request"].text(), package), resolve(statement["response"].text(), package),
        statement["requestStream"].is_true(), statement["responseStream"].is_true(),
        option_in(options_among(statement["body"]), "idempotency_level", "IDEMPOTENCY_UNKNOWN")};
  }
}

void Outline::add_extensions(const Fact& fact, const std::string& scope, const std::string& owner) {
  for (const Value& statement : fact.value["body"].items()) {
    if (!statement["field"].is_string()) continue;
    Field field{.name = statement["field"].text(),
                .number = statement["number"].integer().value_or(0),
                .label = statement["label"].is_text("repeated") ? "repeated" : "optional",
                .type = resolve(statement["type"].text(), scope),
                .where = fact.where};
    extensions.push_back({scope, owner, resolve(fact.value["extends"].text(), scope), std::move(field),
                          options_among(statement["options"])});
  }
}

}  // namespace coremodels::protobuf
