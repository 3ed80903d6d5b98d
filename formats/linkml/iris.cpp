#include "formats/linkml/iris.hpp"

#include <fmt/core.h>

#include "core/model/naming.hpp"
#include "core/text/strings.hpp"
#include "formats/linkml/builtins.hpp"
#include "formats/linkml/layout.hpp"
#include "formats/linkml/linkml.hpp"

namespace coremodels::linkml {
namespace {

// The IRI as a URI, which is all that LinkML's loader takes.
std::optional<std::string> as_uri(std::string_view iri) {
  if (!semantic::is_absolute_iri(iri) || std::count(iri.begin(), iri.end(), '#') > 1) return std::nullopt;
  std::string uri;
  for (std::size_t at = 0; at < iri.size(); ++at) {
    const char letter = iri[at];
    const bool is_escape = at + 2 < iri.size() && is_hex_digit(iri[at + 1]) && is_hex_digit(iri[at + 2]);
    const bool is_plain = is_ascii(letter) && letter != '[' && letter != ']' && (letter != '%' || is_escape);
    uri += is_plain ? std::string(1, letter) : fmt::format("%{:02X}", static_cast<unsigned char>(letter));
  }
  return uri;
}

}  // namespace

Iris::Iris(const Schema& schema, const std::string& name) {
  const auto bind = [&](const std::string& prefix, const std::string& space) {
    if (as_uri(space) != space || !folded_.insert(lower_case(prefix)).second) return false;
    bound_.bind(prefix, space);
    return true;
  };
  for (const semantic::Binding& binding : bindings_of_builtin_types()) bind(binding.prefix, binding.space);
  use("linkml");
  // What is kept of a LinkML source may hold CURIEs anywhere.
  if (const Fact* known = schema.format == kName ? find(schema.facts, Feature::Spelling, kPrefixes) : nullptr) {
    for (const Member& binding : known->value.members()) {
      if (bind(binding.key, binding.value.text())) use(binding.key);
    }
  }
  id_ = "https://example.org/" + name;
  if (const Fact* mapping = find(schema.facts, Feature::Mapping)) {
    const std::optional<std::string> uri = as_uri(mapping->value.text());
    if (uri && uri != kTypesIri) {
      id_ = *uri;
      id_mapping_ = mapping;
    }
  }
  const Fact* stated = schema.format == kName ? find(schema.facts, Feature::NativeNote, kDefaultSpace) : nullptr;
  const std::optional<std::string> space = stated != nullptr ? as_uri(stated->value.text()) : std::nullopt;
  default_prefix_ = prefix_for(space.value_or(as_namespace(id_)), to_identifier(name));
}

std::string Iris::prefix_for(const std::string& space, std::string_view wanted) {
  if (bound_.prefix_of(space) == nullptr) {
    // `linkml:types` has `schema` for the http:// form.
    const std::string stem = space == "https://schema.org/" ? "sdo" : semantic::Prefixes().prefix_for(space, wanted);
    std::string prefix = stem;
    for (std::size_t number = 2; !folded_.insert(lower_case(prefix)).second;
         number = std::max(number + 1, folded_.size())) {
      prefix = stem + std::to_string(number);
    }
    bound_.bind(std::move(prefix), space);
  }
  return *used_.insert(*bound_.prefix_of(space)).first;
}

std::optional<std::string> Iris::curie_for(const Fact& mapping) {
  std::optional<std::string> uri = mapping.value.is_string() ? as_uri(mapping.value.text()) : std::nullopt;
  if (!uri) return std::nullopt;
  auto [space, local] = semantic::split_iri(*uri);
  const bool is_curie = space.find(':') + 1 == space.size() && space.find_first_of("/#") == std::string_view::npos;
  if (is_curie) return uri;  // over a prefix that the source did not bind
  if (space.ends_with("//")) return uri;
  // `GO` stands for `http://purl.obolibrary.org/obo/GO_`.
  const std::size_t extra = !mapping.key.empty() && local.starts_with(mapping.key + "_") ? mapping.key.size() + 1 : 0;
  return fmt::format("{}:{}", prefix_for(uri->substr(0, space.size() + extra), mapping.key), local.substr(extra));
}

Value Iris::prefixes() const {
  Value written = Value::object();
  for (const semantic::Binding& binding : bound_.bindings()) {
    if (used_.contains(binding.prefix)) written.add(binding.prefix, binding.space);
  }
  return written;
}

}  // namespace coremodels::linkml
