#include "core/transform/plan/saved.hpp"

#include <fmt/core.h>

#include "core/model/node_json.hpp"
#include "core/model/walk.hpp"
#include "core/text/digest.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/transform/plan/document.hpp"

namespace coremodels {
namespace {

constexpr std::int64_t kVersion = 1;

Value sealed(Value content) {
  std::string fingerprint = digest16(canonical_json(content));
  return Value::object({{"fingerprint", std::move(fingerprint)}, {"schema", std::move(content)}});
}

// The stored form is trusted to be well-formed, so one that was edited is refused.
Value unsealed(const Part& part) {
  if (part.value().is_null()) return {};
  part.allow_keys({"fingerprint", "schema"});
  const Value& content = part.required("schema").value();
  if (part.required("fingerprint").text() != digest16(canonical_json(content))) {
    part.refuse("The stored hint was edited. Edit the hint's own file, and save the plan again.");
  }
  return content;
}

std::string some_of(std::string_view title, std::vector<std::string> things) {
  constexpr std::size_t kMostNamed = 20;
  if (things.empty()) return "";
  const std::string rest = things.size() > kMostNamed ? fmt::format(" and {} more", things.size() - kMostNamed) : "";
  things.resize(std::min(things.size(), kMostNamed));
  return fmt::format(" {}: {}{}.", title, join(things, ", "), rest);
}

}  // namespace

Value to_json(const SavedPlan& plan) {
  Value json;
  json.add("version", kVersion);
  json.add("operations", std::move(*to_json(plan.operations).find("operations")));
  if (!plan.roots.empty()) json.add("roots", Value::strings(plan.roots));
  json.add("source", plan.source);
  if (!plan.target.is_null()) json.add("target", sealed(plan.target));
  if (!plan.previous.is_null()) json.add("previous", sealed(plan.previous));
  return json;
}

SavedPlan read_saved_plan(const Source& file) {
  const Value tree = parse_json(file);
  const Part root(tree, "$");
  const Part version = root.optional("version");
  if (!version.value().is_null() && version.value().integer() != kVersion) {
    version.refuse(fmt::format("This coremodels reads plans of version {}. Upgrade coremodels.", kVersion));
  }
  root.allow_keys({"version", "operations", "roots", "source", "target", "previous"});
  return {read_operations(root.required("operations").value()), root.optional("roots").texts(),
          (version.value().is_null() ? root.optional("source") : root.required("source")).value(),
          unsealed(root.optional("target")), unsealed(root.optional("previous"))};
}

Value describe_source(const Catalogue& source) {
  Value ids = Value::object();
  for (const Entry& entry : source.entries()) {
    ids.add(entry.id, Value::object({{"path", entry.path()}, {"type", source.describe(entry)}}));
  }
  std::string fingerprint = digest16(canonical_json(ids));
  return Value::object({{"fingerprint", std::move(fingerprint)}, {"ids", std::move(ids)}});
}

void refuse_changed_source(const Value& saved, const Catalogue& source) {
  if (saved.is_null()) return;
  const Value now = describe_source(source);
  if (saved["fingerprint"].is_text(now["fingerprint"].text())) return;
  std::multimap<std::string, const Member*> unpaired;
  for (const Member& was : saved["ids"].members()) unpaired.emplace(was.value["path"].text(), &was);
  std::vector<std::string> added;
  std::vector<std::string> changed;
  for (const Member& id : now["ids"].members()) {
    const std::string& path = id.value["path"].text();
    const auto was = unpaired.extract(path);
    if (!was) {
      added.push_back(path);
    } else if (const Value& type = was.mapped()->value["type"]; !type.is_text(id.value["type"].text())) {
      changed.push_back(fmt::format("{} (was {})", path, type.text()));
    } else if (was.mapped()->key != id.key) {
      changed.push_back(fmt::format("{} (had the id {})", path, was.mapped()->key));
    }
  }
  const auto missing = collect<std::string>(unpaired, [](const auto& entry) { return entry.first; });
  refuse(saved.where, "$.source",
         fmt::format("The source has changed since the plan was saved.{}{}{} Make the plan again.",
                     some_of("Missing", missing), some_of("New", added), some_of("Changed", changed)));
}

Value stored_form(const Schema& schema) {
  std::vector<std::string> numbers(schema.types.size());
  for (TypeId id = 0; id < numbers.size(); ++id) numbers[id] = std::to_string(id);
  Type whole;
  whole.facts = schema.facts;
  Value stored = Value::object({{"name", schema.name}, {"whole", definition_of(whole, numbers)}});
  if (schema.root) stored.add("root", numbers[*schema.root]);
  Value& types = stored.slot("types") = Value::array();
  for (const Type& type : schema.types) {
    Value entry = definition_of(type, numbers);
    entry.add("name", type.name);
    entry.add("path", type.path);
    Value& elements = entry.slot("elements") = Value::array();
    for (const Element& element : type.elements) {
      elements.push(definition_of(element, numbers));
      elements.edit_items().back().add("name", element.name);
    }
    types.push(std::move(entry));
  }
  return stored;
}

Schema schema_from(const Value& stored) {
  TypesById numbers;
  while (numbers.size() < stored["types"].items().size())
    numbers.emplace(std::to_string(numbers.size()), numbers.size());
  Schema schema{.name = stored["name"].text()};
  if (stored["root"].is_string()) schema.root = numbers.at(stored["root"].text());
  Type whole;
  read_definition(stored["whole"], numbers, whole);
  schema.facts = std::move(whole.facts);
  for (const Value& entry : stored["types"].items()) {
    Type& type = schema.types.emplace_back();
    read_definition(entry, numbers, type);
    type.name = entry["name"].text();
    type.path = entry["path"].text();
    for (const Value& definition : entry["elements"].items()) {
      read_definition(definition, numbers, type.elements.emplace_back());
      type.elements.back().name = definition["name"].text();
    }
  }
  const std::vector<std::size_t> uses = count_references(schema);
  walk(schema, [&](Shape& shape) {
    shape.defines_target =
        shape.is(Shape::Kind::Reference) && schema.types[shape.target].anonymous && uses[shape.target] == 1;
  });
  return schema;
}

}  // namespace coremodels
