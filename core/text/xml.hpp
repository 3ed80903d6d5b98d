#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/text/source.hpp"

namespace coremodels {

struct XmlAttribute {
  std::string space;  // the namespace's IRI; empty for an attribute with no prefix
  std::string name;
  std::string value;
};

struct XmlElement {
  const std::string* attribute(std::string_view wanted, std::string_view wanted_space = {}) const;
  // The text of the element and of all inside it, in order.
  std::string all_text() const;

  std::string space;
  std::string name;
  std::vector<XmlAttribute> attributes;
  std::vector<XmlAttribute> prefixes;  // those that it declares: name and value
  std::vector<XmlElement> children;
  std::string text;  // before the first child
  std::string tail;  // after the element's end, before its next sibling
  Span where{};
};

constexpr std::string_view kXmlNamespace = "http://www.w3.org/XML/1998/namespace";

// Internal entities are expanded, within a limit; a reference to an external one is an error. An element for which
// `is_skipped` holds stays in the tree with nothing inside it.
XmlElement parse_xml(const Source& source, const std::function<bool(const XmlElement&)>& is_skipped = {});

}  // namespace coremodels
