// Statements as JSON-LD. A short form is used only if the context expands it to what is meant.
#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "formats/jsonld/context.hpp"
#include "formats/jsonld/syntax.hpp"

namespace coremodels::jsonld {
namespace {

class Compactor {
 public:
  Compactor(const rdf::Document& document, const Value& context, const Value& keys)
      : document_(document), context_(empty_, context) {
    for (const Member& key : keys.members()) spelled_keys_.emplace(key.key, &key.value);
  }

  Value graph() {
    return Value::array(collect<Value>(document_.nodes, [&](const Value& node) { return write_node(node); }));
  }

  std::unordered_set<std::string> used_prefixes;

 private:
  // With the longest namespace that has a prefix: Sage's ids hold slashes.
  std::string shortened(const std::string& iri) {
    for (std::size_t end = iri.find_last_of("/#"); end != std::string::npos && end > 0;
         end = iri.find_last_of("/#", end - 1)) {
      const std::string* prefix = document_.prefixes.prefix_of(std::string_view(iri).substr(0, end + 1));
      if (prefix == nullptr) continue;
      std::string curie = fmt::format("{}:{}", *prefix, std::string_view(iri).substr(end + 1));
      if (context_.expand_id(curie) != iri) break;
      used_prefixes.insert(*prefix);
      return curie;
    }
    return iri;
  }

  std::string key_for(const std::string& predicate, const Value* spelled) {
    const auto is_usable = [&](const std::string& key) {
      const Definition* definition = context_.find(key);
      return context_.expand_term(key) == predicate &&
             (definition == nullptr ||
              (definition->container.empty() && !definition->is_reverse && definition->context == nullptr));
    };
    if (spelled != nullptr && is_usable((*spelled)["key"].text())) return (*spelled)["key"].text();
    const std::string curie = shortened(predicate);
    return is_usable(curie) ? curie : predicate;
  }

  Value write_node(const Value& node) {
    Value out = Value::object();
    for (const Member& member : node.members()) {
      if (member.key == "@id") {
        out.add("@id", shortened(member.value.text()));
      } else if (!write_types(member, out)) {
        write_property(member, out);
      }
    }
    return out;
  }

  bool write_types(const Member& member, Value& out) {
    const std::vector<Value>& types = member.value.items();
    const auto is_named = [](const Value& type) { return type.find("@id") != nullptr; };
    if (member.key != rdf::iri_of(rdf::Word::Type) || !std::ranges::all_of(types, is_named)) return false;
    Value names;
    for (const Value& type : types) names.push(shortened(type["@id"].text()));
    out.add("@type", types.size() == 1 ? names.items().front() : names);
    return true;
  }

  void write_property(const Member& member, Value& out) {
    const auto found = spelled_keys_.find(member.key);
    const Value* spelled = found != spelled_keys_.end() ? found->second : nullptr;
    std::string key = key_for(member.key, spelled);
    Value objects = write_all(member.value, context_.find(key));
    const bool is_json = member.value.items().front().find("@json") != nullptr;
    const bool stays_array = spelled != nullptr && (*spelled)["array"].is_true() && !is_json;
    const bool is_single = objects.items().size() == 1 && !stays_array;
    out.add(std::move(key), std::move(is_single ? objects.edit_items().front() : objects));
  }

  Value write_all(const Value& objects, const Definition* definition) {
    return Value::array(
        collect<Value>(objects.items(), [&](const Value& object) { return write_object(object, definition); }));
  }

  Value write_object(const Value& object, const Definition* definition) {
    const std::string type = definition != nullptr ? definition->type : "";
    if (const Value* json = object.find("@json")) return *json;
    if (const Value* list = object.find("@list")) return Value::object({{"@list", write_all(*list, definition)}});
    if (const Value* id = object.find("@id"); id != nullptr && type == "@id") return shortened(id->text());
    if (object.is_object() && object.find("@value") == nullptr) return write_node(object);

    const std::string& text = object.is_string() ? object.text() : object["@value"].text();
    const std::string& datatype = object["@type"].text();
    const std::string& language = object["@language"].text();
    if (datatype == type && (!type.empty() || language == context_.language_of(definition))) return text;
    if (type.empty() && rdf::bare_text(object) != nullptr) {
      return text == "true" || text == "false" ? Value(text == "true") : Value::number(text);
    }
    Value out = Value::object({{"@value", text}});
    if (!datatype.empty()) out.add("@type", shortened(datatype));
    if (!language.empty()) out.add("@language", language);
    return out;
  }

  const rdf::Document& document_;
  Context empty_;
  Context context_;
  std::unordered_map<std::string_view, const Value*> spelled_keys_;
};

}  // namespace

Value compact(const rdf::Document& document) {
  Value context = Value::object();
  for (const auto& [prefix, space] : document.prefixes.bindings()) context.add(prefix, space);
  Compactor compactor(document, context, {});
  Value graph = compactor.graph();
  std::erase_if(context.edit_members(), [&](const Member& term) {
    return !compactor.used_prefixes.contains(term.key) && term.key != "rdf" && term.key != "rdfs";
  });
  Value out = Value::object({{"@context", std::move(context)}});
  out.add("@graph", std::move(graph));
  return out;
}

Value compact(const rdf::Document& document, const Value& layout) {
  // A source with no context gets one, for the customary prefixes.
  const Value* context = layout.find("@context");
  Value out = context != nullptr ? Value::object({{"@context", *context}}) : compact(document);
  if (context != nullptr) out.add("@graph", Compactor(document, *context, layout["keys"]).graph());
  if (const Value* name = layout.find("@id")) out.add("@id", *name);
  return out;
}

}  // namespace coremodels::jsonld
