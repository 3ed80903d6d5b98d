#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/schema.hpp"

// What the formats that name things by IRI have in common.
namespace coremodels::semantic {

struct IriParts {
  std::string_view space;  // up to the last `#`, `/` or `:`, with it
  std::string_view local;
};
IriParts split_iri(std::string_view iri);

// Has a scheme, and nothing that Turtle forbids between `<` and `>`.
bool is_absolute_iri(std::string_view text);
// With no base, the reference as it is.
std::string resolve_iri(const std::string& base, const std::string& reference);
// Any text as the last part of an IRI: all but letters, digits, `_` and `-` is percent-encoded.
std::string escape_local_name(std::string_view name);
std::string unescape_local_name(std::string_view local);

struct Binding {
  std::string prefix;
  std::string space;
};

class Prefixes {
 public:
  // A prefix that is bound again takes the later namespace.
  void bind(std::string prefix, std::string space);
  // The prefix of `space`. If it has none, it gets `wanted`, else its customary one, else one made from its name.
  // A new prefix is legal in Turtle, ShExC, JSON-LD and LinkML, and never takes a customary one from another namespace.
  const std::string& prefix_for(std::string_view space, std::string_view wanted = {});

  const std::string* space_of(std::string_view prefix) const;
  const std::string* prefix_of(std::string_view space) const;
  // None where there is no `:`, or what stands before it is not bound.
  std::optional<std::string> expand(std::string_view curie) const;
  const std::deque<Binding>& bindings() const { return bindings_; }

 private:
  std::deque<Binding> bindings_;
  std::map<std::string, std::size_t, std::less<>> by_prefix_;
  std::map<std::string, std::size_t, std::less<>> by_space_;
};

// The namespace that `rdfs`, `xsd`, `schema` and the like stand for by custom; empty for any other prefix.
std::string_view customary_space(std::string_view prefix);

// Adds a Mapping fact under the prefix of the IRI's namespace, unless the node has that IRI already.
void add_mapping(Facts& facts, const std::string& iri, Span where, const Prefixes& prefixes);
// The Mapping facts that hold an absolute IRI, the node's own first.
std::vector<const Fact*> iri_mappings(const Facts& facts);

}  // namespace coremodels::semantic
