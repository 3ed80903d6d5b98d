#include <fmt/core.h>

#include "core/text/error.hpp"
#include "core/text/strings.hpp"
#include "core/text/xml.hpp"
#include "formats/common/rdf/syntax.hpp"

namespace coremodels::rdf {
namespace {

// What an element hands down to those inside it.
struct Scope {
  std::string base;
  std::string language;
};

bool is_rdf(const XmlElement& element, std::string_view name) { return element.space == kRdf && element.name == name; }

// Early RDF/XML has these attributes without a prefix.
const std::string* syntax_attribute(const XmlElement& element, std::string_view name) {
  const std::string* value = element.attribute(name, kRdf);
  return value != nullptr ? value : element.attribute(name);
}

bool is_property(const XmlAttribute& attribute) {
  if (attribute.space.empty() || attribute.space == kXmlNamespace) return false;
  return attribute.space != kRdf ||
         !is_one_of(attribute.name, {"about", "ID", "nodeID", "resource", "datatype", "parseType"});
}

std::string escape_xml(std::string_view text) {
  return replace_all(replace_all(replace_all(text, "&", "&amp;"), "<", "&lt;"), ">", "&gt;");
}

// The markup inside an element, which is the text of an XML literal.
std::string inner_xml(const XmlElement& element, std::string_view default_space) {
  std::string text = escape_xml(element.text);
  for (const XmlElement& child : element.children) {
    text += "<" + child.name;
    const auto add = [&](std::string_view name, std::string_view value) {
      text += fmt::format(" {}=\"{}\"", name, replace_all(escape_xml(value), "\"", "&quot;"));
    };
    if (child.space != default_space) add("xmlns", child.space);
    for (std::size_t at = 0; at < child.attributes.size(); ++at) {
      const auto& [space, name, value] = child.attributes[at];
      const std::string prefix = space == kXmlNamespace ? "xml" : fmt::format("ns{}", at);
      if (!space.empty() && space != kXmlNamespace) add("xmlns:" + prefix, space);
      add(space.empty() ? name : fmt::format("{}:{}", prefix, name), value);
    }
    text += fmt::format(">{}</{}>{}", inner_xml(child, child.space), child.name, escape_xml(child.tail));
  }
  return text;
}

class RdfXmlReader {
 public:
  Graph read(const XmlElement& root) {
    if (root.space == kOwl && root.name == "Ontology" && syntax_attribute(root, "about") == nullptr) {
      throw InputError(root.where, "This is OWL/XML. Save the ontology as Turtle or RDF/XML.");
    }
    if (is_rdf(root, "RDF")) {
      const Scope scope = enter(root, {});
      for (const XmlElement& child : root.children) read_node(child, scope);
    } else if (std::ranges::any_of(root.prefixes, [](auto& p) { return p.value == kRdf; })) {
      read_node(root, {});
    } else {
      throw InputError(root.where,
                       fmt::format("Expected <rdf:RDF> in the namespace {} but found <{}>.", kRdf, root.name));
    }
    graph_.close();
    return std::move(graph_);
  }

 private:
  Scope enter(const XmlElement& element, Scope scope) {
    if (const std::string* base = element.attribute("base", kXmlNamespace))
      scope.base = semantic::resolve_iri(scope.base, *base);
    if (const std::string* language = element.attribute("lang", kXmlNamespace)) scope.language = *language;
    for (const XmlAttribute& prefix : element.prefixes) {
      const bool is_new = graph_.prefixes.space_of(prefix.name) == nullptr && !prefix.value.empty();
      if (is_new && prefix.value != kXmlNamespace) graph_.prefixes.bind(prefix.name, prefix.value);
    }
    return scope;
  }

  AtomId name_of(const XmlElement& element) {
    if (element.space.empty()) {
      throw InputError(element.where, fmt::format("The element <{}> is in no namespace.", element.name));
    }
    return graph_.iri(element.space + element.name);
  }

  AtomId resolved(const std::string& reference, const Scope& scope) {
    return graph_.iri(semantic::resolve_iri(scope.base, reference));
  }

  // The node that the attribute `name` or rdf:nodeID names, or a new one.
  AtomId node_named_by(const XmlElement& element, std::string_view name, const Scope& scope) {
    if (const std::string* reference = syntax_attribute(element, name)) return resolved(*reference, scope);
    const std::string* label = syntax_attribute(element, "nodeID");
    return label != nullptr ? graph_.blank(*label) : graph_.blank();
  }

  AtomId read_node(const XmlElement& element, const Scope& outer) {
    const Scope scope = enter(element, outer);
    const std::string* id = syntax_attribute(element, "ID");
    const AtomId node = id != nullptr ? resolved("#" + *id, scope) : node_named_by(element, "about", scope);
    if (!is_rdf(element, "Description")) graph_.add(node, graph_.iri(Word::Type), name_of(element), element.where);
    read_attributes(element, node, scope);
    read_properties(element, node, scope);
    return node;
  }

  void read_attributes(const XmlElement& element, AtomId node, const Scope& scope) {
    for (const XmlAttribute& attribute : element.attributes) {
      if (!is_property(attribute)) continue;
      const AtomId predicate = graph_.iri(attribute.space + attribute.name);
      const AtomId object = graph_[predicate].word == Word::Type ? resolved(attribute.value, scope)
                                                                 : graph_.literal(attribute.value, {}, scope.language);
      graph_.add(node, predicate, object, element.where);
    }
  }

  void read_properties(const XmlElement& element, AtomId node, const Scope& outer) {
    std::size_t items = 0;
    for (const XmlElement& child : element.children) {
      const Scope scope = enter(child, outer);
      const AtomId predicate = is_rdf(child, "li") ? graph_.iri(fmt::format("{}_{}", kRdf, ++items)) : name_of(child);
      const AtomId object = read_object(child, scope);
      graph_.add(node, predicate, object, child.where);
      const std::string* id = syntax_attribute(child, "ID");
      if (id == nullptr) continue;
      const AtomId statement = resolved("#" + *id, scope);
      for (const auto& [part, value] : {std::pair{"type", rdf_term("Statement")}, std::pair{"subject", node},
                                        std::pair{"predicate", predicate}, std::pair{"object", object}}) {
        graph_.add(statement, rdf_term(part), value, child.where);
      }
    }
  }

  AtomId rdf_term(std::string_view name) { return graph_.iri(fmt::format("{}{}", kRdf, name)); }

  AtomId read_object(const XmlElement& property, const Scope& scope) {
    if (const std::string* kind = syntax_attribute(property, "parseType")) return read_parsed(property, *kind, scope);
    if (property.children.size() > 1) {
      throw InputError(property.children[1].where,
                       fmt::format("The property <{}> holds more than one node. Repeat it for each, or give it "
                                   "rdf:parseType=\"Collection\".",
                                   property.name));
    }
    if (!property.children.empty()) return read_node(property.children.front(), scope);
    if (const std::string* datatype = syntax_attribute(property, "datatype")) {
      return graph_.literal(property.text, semantic::resolve_iri(scope.base, *datatype));
    }
    if (syntax_attribute(property, "resource") == nullptr && syntax_attribute(property, "nodeID") == nullptr &&
        std::ranges::none_of(property.attributes, is_property)) {
      return graph_.literal(property.text, {}, scope.language);
    }
    const AtomId node = node_named_by(property, "resource", scope);
    read_attributes(property, node, scope);
    return node;
  }

  AtomId read_parsed(const XmlElement& property, std::string_view kind, const Scope& scope) {
    if (kind == "Resource") {
      const AtomId node = graph_.blank();
      read_properties(property, node, scope);
      return node;
    }
    if (kind != "Collection") return graph_.literal(inner_xml(property, ""), fmt::format("{}XMLLiteral", kRdf));
    const auto items =
        collect<AtomId>(property.children, [&](const XmlElement& child) { return read_node(child, scope); });
    return graph_.list(items, property.where);
  }

  Graph graph_;
};

}  // namespace

Graph parse_rdf_xml(const Source& source) { return RdfXmlReader().read(parse_xml(source)); }

bool is_rdf_xml(const Source& source) {
  try {
    return is_rdf(parse_xml(source, [](const XmlElement& /*element*/) { return true; }), "RDF");
  } catch (const InputError&) {
    return source.bytes().find("<rdf:RDF") != std::string::npos;
  }
}

bool starts_as_xml(std::string_view text) {
  text = trim(text);
  const std::string_view tag = text.substr(0, text.find('>'));
  return tag.starts_with("<?") || tag.starts_with("<!") ||
         (tag.starts_with('<') && tag.find("xmlns") != std::string_view::npos &&
          tag.find('=') != std::string_view::npos);
}

}  // namespace coremodels::rdf
