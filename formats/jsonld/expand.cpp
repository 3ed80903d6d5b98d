// JSON-LD as triples. A key that the standard would drop stays, as a predicate that is no whole IRI.
#include <fmt/core.h>

#include <span>
#include <unordered_set>

#include "core/compare/unread.hpp"
#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/unicode.hpp"
#include "formats/common/semantic/xsd.hpp"
#include "formats/jsonld/context.hpp"
#include "formats/jsonld/syntax.hpp"

namespace coremodels::jsonld {
namespace {

using rdf::AtomId;
using rdf::Word;

std::span<const Value> each(const Value& value) {
  return value.is_array() ? std::span(value.items()) : std::span(&value, value.is_null() ? 0 : 1);
}

const std::string& text_of(const Value& value, std::string_view keyword) {
  if (value.is_string()) return value.text();
  throw InputError(value.where, fmt::format("\"{}\" must be a string, not {}.", keyword, describe(value.kind())));
}

// By itself or by an alias.
const Value* keyword_in(const Value& object, std::string_view keyword, const Context& context) {
  for (const Member& member : object.members()) {
    const Definition* alias = member.key.starts_with('@') ? nullptr : context.find(member.key);
    if ((alias != nullptr ? alias->iri : member.key) == keyword) return &member.value;
  }
  return nullptr;
}

class Expander {
 public:
  Expansion expand(const Value& tree) {
    if (const Value* context = tree.find("@context")) result_.layout.add("@context", *context);
    root_ = &tree;
    read_nodes(tree, {});
    if (graph_.triples().empty()) note_terms(tree["@context"]);
    for (const std::string_view prefix : {"rdf", "rdfs", "owl", "xsd", "skos", "schema"}) {
      const std::string_view space = semantic::customary_space(prefix);
      if (graph_.prefixes.space_of(prefix) == nullptr && graph_.prefixes.prefix_of(space) == nullptr) {
        graph_.prefixes.bind(std::string(prefix), std::string(space));
      }
    }
    result_.layout.add("keys", std::move(keys_));
    graph_.close();
    return std::move(result_);
  }

 private:
  struct Object {
    AtomId atom;
    Span where;
  };
  // The key whose values are being read.
  struct Key {
    const Context& context;
    const Definition* definition;
    std::string_view type() const { return definition != nullptr ? std::string_view(definition->type) : ""; }
  };

  void note(Feature feature, std::string key, Span where, std::string explanation) {
    result_.notes.emplace_back(feature, Value(), where, std::move(key)).explanation = std::move(explanation);
  }

  Context enter(const Context& outer, const Value& local, bool is_kept) {
    Context context(outer, local);
    if (!entered_.insert(&local).second) return context;
    for (const Value* address : context.remote) {
      note(is_kept ? Feature::NativeNote : Feature::Unread, "@context", address->where,
           fmt::format("The context {} is not fetched.", abbreviate(address->text(), 200)));
      const std::string& url = address->text();
      result_.notes.push_back(
          UnreadPart::make("@context", "remote context", Bearing::Unknown, url, url, address->where));
    }
    for (const Value& part : each(local)) {
      for (const Member& term : part.members()) {
        const Definition* definition = context.find(term.key);
        const bool is_prefix =
            definition != nullptr && (definition->iri.ends_with('/') || definition->iri.ends_with('#'));
        if (is_prefix && graph_.prefixes.space_of(term.key) == nullptr) graph_.prefixes.bind(term.key, definition->iri);
      }
    }
    return context;
  }

  void note_terms(const Value& context) {
    for (const Value& part : each(context)) {
      for (const Member& term : part.members()) {
        if (term.key.starts_with('@') || graph_.prefixes.space_of(term.key) != nullptr) continue;
        note(
            Feature::NativeNote, "@context", term.where,
            fmt::format("The context gives '{}' an IRI, but no node says that it is a class or a property.", term.key));
      }
    }
  }

  void read_nodes(const Value& nodes, const Context& context) {
    for (const Value& node : each(nodes)) {
      if (!node.is_object()) {
        throw InputError(node.where, fmt::format("A node of the graph is an object, not {}.", describe(node.kind())));
      }
      read_node(node, context);
    }
  }

  AtomId resource(const std::string& iri) { return iri.starts_with("_:") ? graph_.blank(iri) : graph_.iri(iri); }

  AtomId read_node(const Value& node, const Context& outer) {
    const Value* local = node.find("@context");
    const std::optional<Context> own =
        local != nullptr ? std::optional(enter(outer, *local, &node == root_)) : std::nullopt;
    const Context& context = own ? *own : outer;
    const Value* id = keyword_in(node, "@id", context);
    const AtomId subject = id != nullptr ? resource(context.expand_id(text_of(*id, "@id"))) : graph_.blank();
    if (id != nullptr && keyword_in(node, "@graph", context) != nullptr) note_graph_name(*id, &node == root_);
    const Value* type = keyword_in(node, "@type", context);
    const Definition* typed = type != nullptr && type->is_string() ? context.find(type->text()) : nullptr;
    if (typed != nullptr && typed->context != nullptr) {
      read_members(node, subject, enter(context, *typed->context, false), false);
    } else {
      read_members(node, subject, context, false);
    }
    return subject;
  }

  void note_graph_name(const Value& id, bool is_root) {
    if (is_root) result_.layout.add("@id", id);
    note(is_root ? Feature::NativeNote : Feature::Unread, "@id", id.where,
         fmt::format("The graph's name '{}' is not carried into the target.", abbreviate(id.text(), 200)));
  }

  void read_members(const Value& node, AtomId subject, const Context& context, bool are_reversed) {
    for (const Member& member : node.members()) {
      const std::string key = context.expand_term(member.key);
      if (key == "@type") {
        for (const Value& type : each(member.value)) {
          graph_.add(subject, graph_.iri(Word::Type), resource(context.expand_term(text_of(type, key))), type.where);
        }
      } else if (key == "@graph" || key == "@included") {
        read_nodes(member.value, context);
      } else if (key == "@reverse" || key == "@nest") {
        for (const Value& part : each(member.value)) read_members(part, subject, context, key == "@reverse");
      } else if (!key.starts_with('@')) {
        read_property(member, subject, graph_.iri(key), context, are_reversed);
      } else if (key != "@id" && key != "@context") {
        note(Feature::Unread, key, member.where, fmt::format("The keyword {} is not read here.", abbreviate(key, 80)));
        result_.notes.back().value = canonical_json(member.value);
      }
    }
  }

  void read_property(const Member& member, AtomId subject, AtomId predicate, const Context& outer, bool is_reversed) {
    const Definition* definition = outer.find(member.key);
    const bool is_scoped = definition != nullptr && definition->context != nullptr;
    const std::optional<Context> own =
        is_scoped ? std::optional(enter(outer, *definition->context, false)) : std::nullopt;
    const Key key{own ? *own : outer, definition};
    is_reversed ^= definition != nullptr && definition->is_reverse;
    if (!is_reversed) remember_key(member, predicate);

    const std::string container = definition != nullptr ? definition->container : "";
    const Value& value = member.value;
    std::vector<Object> objects;
    if (container == "@list" && value.find("@list") == nullptr) {
      objects.push_back({read_list(value, key), value.where});
    } else if (member.key.starts_with('$') || key.type() == "@json" || each(value).empty()) {
      objects.push_back({graph_.json(value), member.where});
    } else if (!container.empty() && container != "@list" && value.is_object()) {
      read_map(value, container, key, objects);
    } else {
      read_objects(value, key, objects);
    }
    for (const auto& [atom, where] : objects) {
      const bool swaps = is_reversed && !graph_[atom].is_literal();
      graph_.add(swaps ? atom : subject, predicate, swaps ? subject : atom, where);
    }
  }

  void remember_key(const Member& member, AtomId predicate) {
    const auto [place, is_new] = places_of_keys_.try_emplace(predicate, keys_.members().size());
    if (is_new) keys_.add(graph_[predicate].text, Value::object({{"key", member.key}, {"array", true}}));
    if (!member.value.is_array()) keys_.edit_members()[place->second].value.slot("array") = false;
  }

  // Values under their languages, or under an index.
  void read_map(const Value& map, std::string_view container, const Key& key, std::vector<Object>& objects) {
    if (container != "@language") {
      note(Feature::Unread, std::string(container), map.where, "The keys of this map are not read, only its values.");
    }
    for (const Member& entry : map.members()) {
      for (const Value& value : each(entry.value)) {
        if (container == "@language" && value.is_string()) {
          objects.push_back({graph_.literal(value.text(), {}, entry.key), value.where});
        } else {
          read_objects(value, key, objects);
        }
      }
    }
  }

  AtomId read_list(const Value& items, const Key& key) {
    std::vector<Object> objects;
    read_objects(items, key, objects);
    return graph_.list(collect<AtomId>(objects, [](const Object& object) { return object.atom; }), items.where);
  }

  void read_objects(const Value& value, const Key& key, std::vector<Object>& objects) {
    if (value.is_array()) {
      for (const Value& item : value.items()) read_objects(item, key, objects);
    } else if (!value.is_object()) {
      if (!value.is_null()) objects.push_back({read_scalar(value, key), value.where});
    } else if (const Value* content = keyword_in(value, "@value", key.context)) {
      if (!content->is_null()) objects.push_back({read_literal(value, *content, key.context), value.where});
    } else if (const Value* list = keyword_in(value, "@list", key.context)) {
      objects.push_back({read_list(*list, key), value.where});
    } else if (const Value* set = keyword_in(value, "@set", key.context)) {
      read_objects(*set, key, objects);
    } else {
      objects.push_back({read_node(value, key.context), value.where});
    }
  }

  AtomId read_scalar(const Value& value, const Key& key) {
    const std::string_view type = key.type();
    if (value.is_string() && type == "@id") return resource(key.context.expand_id(value.text()));
    if (value.is_string() && type == "@vocab") return resource(key.context.expand_term(value.text()));
    return literal(value, type.starts_with('@') ? "" : type, key.context.language_of(key.definition));
  }

  AtomId read_literal(const Value& object, const Value& content, const Context& context) {
    if (content.is_array() || content.is_object()) return graph_.json(object);
    const Value* type = keyword_in(object, "@type", context);
    const Value* language = keyword_in(object, "@language", context);
    return literal(content, type != nullptr ? context.expand_term(text_of(*type, "@type")) : "",
                   language != nullptr ? language->text() : "");
  }

  AtomId literal(const Value& value, std::string_view type, std::string_view language) {
    if (value.is_string()) return graph_.literal(value.text(), type, type.empty() ? language : "");
    std::string_view natural = value.text().find_first_of(".eE") == std::string::npos ? "integer" : "double";
    if (value.is_boolean()) natural = "boolean";
    const std::string text = value.is_boolean() ? fmt::format("{}", value.is_true()) : value.text();
    return graph_.literal(text, type.empty() ? fmt::format("{}{}", semantic::kXsd, natural) : std::string(type));
  }

  Expansion result_;
  rdf::Graph& graph_ = result_.graph;
  const Value* root_ = nullptr;
  Value keys_ = Value::object();
  std::unordered_map<AtomId, std::size_t> places_of_keys_;
  std::unordered_set<const Value*> entered_;
};

}  // namespace

Expansion expand(const Value& tree) { return Expander().expand(tree); }

}  // namespace coremodels::jsonld
