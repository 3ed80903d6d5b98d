#include "formats/protobuf/detached.hpp"

#include <fmt/core.h>

#include <set>

#include "core/text/strings.hpp"
#include "core/transform/lowering/renaming.hpp"
#include "formats/protobuf/names.hpp"
#include "formats/protobuf/protobuf.hpp"
#include "formats/protobuf/types.hpp"

namespace coremodels::protobuf {
namespace {

constexpr std::array kSides{"request", "response"};

bool is_empty_message(const Value& spelled) { return spelled.text().ends_with("google.protobuf.Empty"); }

// Whether nothing that it names is found by way of its package, but its own types.
bool can_move_as_spelled(const Schema& schema) {
  bool can = std::ranges::none_of(schema.types, &Type::imported);
  walk(schema, [&](const Fact& fact) {
    can &= fact.feature != Feature::Unresolved && (fact.feature != Feature::Extension || fact.key == kRange);
  });
  for (const Fact& fact : schema.facts) {
    if (fact.key == kImport && fact.value.is_array()) can &= fact.value.items()[0].text().starts_with("google/");
    std::size_t at = 0;
    for (const Value& method : fact.feature == Feature::Service ? fact.value["body"].items() : std::vector<Value>()) {
      if (!method["rpc"].is_string()) continue;
      for (const char* side : kSides)
        can &= fact.shapes[at++].is(Shape::Kind::Reference) || method[side].text().starts_with("google.") ||
               method[side].text().starts_with(".google.");
    }
  }
  return can;
}

void move_as_spelled(Schema& schema) {
  const auto package = std::ranges::find(schema.facts, Feature::Namespace, &Fact::feature);
  package->where = find(schema.facts, Feature::Spelling, kSyntax)->where;
  const std::size_t steps = split(package->value.text(), '.').size();
  // A name with more steps than the type has within its package starts with the old one.
  const auto respell = [&](Value& spelled, const Shape& shape) {
    if (!shape.is(Shape::Kind::Reference)) return;
    const std::string full = schema.types[shape.target].qualified_name();
    if (split(spelled.text(), '.').size() + steps > split(full, '.').size()) spelled = "." + full;
  };
  walk(schema, [&](Shape& shape) {
    for (Fact& fact : shape.facts) {
      if (fact.feature == Feature::Spelling && fact.key == kTypeName) respell(fact.value, shape);
    }
  });
  for (Fact& service : schema.facts) {
    if (service.feature != Feature::Service) continue;
    std::size_t at = 0;
    for (Value& method : service.value.slot("body").edit_items()) {
      if (!method["rpc"].is_string()) continue;
      for (const char* side : kSides) respell(method.slot(side), service.shapes[at++]);
    }
  }
}

class ServiceSpeller {
 public:
  ServiceSpeller(Schema& schema, Tally& tally) : schema_(schema), tally_(tally) {
    for (const Type& type : schema.types) ++bearers_[type.name];
  }

  void respell(Fact& service) {
    const std::string name = in_case(service.key, Case::Pascal);
    rename(service, service.key, name.ends_with("Service") ? name : name + "Service");
    NameScope methods({.separator = ""});
    std::size_t at = 0;
    for (Value& method : service.value.slot("body").edit_items()) {
      std::string rpc = method["rpc"].text();
      rename(service, rpc, methods.claim(in_case(rpc, Case::Pascal)));
      method.slot("rpc") = rpc;
      for (const char* side : kSides) give_own_message(service, rpc, side, service.shapes[at++]);
    }
  }

 private:
  void rename(const Fact& service, std::string& name, const std::string& written) {
    if (name != written)
      tally_.note(service, Cause::NameChanged,
                  fmt::format("'{}' is written as '{}', as --naming asks.", name, written));
    name = written;
  }

  void give_own_message(const Fact& service, const std::string& rpc, const char* side, Shape& message) {
    const std::string name = rpc + pascal_case(side);
    const Type* given = schema_.record_of(message);
    if (given != nullptr && is_one_of(given->name, {name, service.key + name}) && bearers_[given->name] == 1 &&
        used_.insert(message.target).second)
      return;
    Type copy;
    if (given != nullptr) {
      copy = {*given,          Type::Kind::Record, {}, given->scope, given->path, true, false, {},
              given->elements, given->choices};
    }
    copy.anonymous = true;
    copy.name = bearers_.contains(name) ? service.key + name : name;
    ++bearers_[copy.name];
    tally_.note(service, Cause::Reshaped,
                "Each method has a request and a response of its own, with the same fields as before.");
    message = Shape::reference(schema_.add(std::move(copy)), message.where);
  }

  Schema& schema_;
  Tally& tally_;
  std::map<std::string, int> bearers_;
  std::set<TypeId> used_;
};

}  // namespace

// Its spellings stay, and tell it from a schema that was never protobuf.
void detach(Schema& schema) { schema.format.clear(); }

bool is_detached(const Schema& schema) {
  return schema.format.empty() && find(schema.facts, Feature::Spelling, kSyntax) != nullptr;
}

void follow_names(Schema& schema, const Renaming& renaming) {
  !renaming.has_new_names&& can_move_as_spelled(schema) ? move_as_spelled(schema) : detach(schema);
}

void trim_services(Schema& schema, Tally& tally) {
  for (Fact& service : schema.facts) {
    if (service.feature != Feature::Service) continue;
    const std::vector<Shape> messages = std::exchange(service.shapes, {});
    Value methods = Value::array();
    std::string comment;
    std::size_t at = 0;
    for (Value statement : service.value["body"].items()) {
      if (statement["option"].is_string() || !statement["body"].items().empty())
        tally.note(service, Cause::AnnotationDropped,
                   "The options of the service and of its methods are not carried over.");
      if (statement["comment"].is_string()) comment += (comment.empty() ? "" : "\n") + statement["comment"].text();
      if (!statement["rpc"].is_string()) continue;
      const std::span<const Shape> sides = std::span(messages).subspan(std::exchange(at, at + 2), 2);
      statement.erase("body");
      statement.add("about", std::exchange(comment, {}));
      if ((sides[0].is(Shape::Kind::Reference) || is_empty_message(statement[kSides[0]])) &&
          (sides[1].is(Shape::Kind::Reference) || is_empty_message(statement[kSides[1]]))) {
        service.shapes.insert(service.shapes.end(), sides.begin(), sides.end());
        methods.push(std::move(statement));
      } else {
        tally.note(service, Cause::ServiceDropped,
                   "A method whose request or response another file defines is left out.");
      }
    }
    service.value.slot("body") = std::move(methods);
  }
}

void respell_services(Schema& schema, Tally& tally) {
  ServiceSpeller speller(schema, tally);
  for (Fact& fact : schema.facts) {
    if (fact.feature == Feature::Service) speller.respell(fact);
  }
}

}  // namespace coremodels::protobuf
