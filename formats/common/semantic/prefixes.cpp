#include "formats/common/semantic/prefixes.hpp"

#include <fmt/core.h>
#include <serd/serd.h>

#include <algorithm>
#include <array>

#include "core/model/naming.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::semantic {
namespace {

struct Custom {
  std::string_view prefix;
  std::string_view space;
};

constexpr auto kCustoms = std::to_array<Custom>({
    {"rdf", "http://www.w3.org/1999/02/22-rdf-syntax-ns#"},
    {"rdfs", "http://www.w3.org/2000/01/rdf-schema#"},
    {"owl", "http://www.w3.org/2002/07/owl#"},
    {"xsd", "http://www.w3.org/2001/XMLSchema#"},
    {"skos", "http://www.w3.org/2004/02/skos/core#"},
    {"schema", "https://schema.org/"},
    {"schema", "http://schema.org/"},
    {"dcterms", "http://purl.org/dc/terms/"},
    {"dc", "http://purl.org/dc/elements/1.1/"},
    {"foaf", "http://xmlns.com/foaf/0.1/"},
    {"prov", "http://www.w3.org/ns/prov#"},
    {"linkml", "https://w3id.org/linkml/"},
});

// Such a prefix would make a whole IRI read as a CURIE.
bool is_scheme(std::string_view prefix) { return is_one_of(prefix, {"http", "https", "urn", "file", "mailto", "tag"}); }

bool is_free_by_custom(std::string_view prefix, std::string_view space) {
  return is_identifier(prefix) && is_letter(prefix[0]) && !is_scheme(prefix) &&
         (customary_space(prefix).empty() || std::ranges::any_of(kCustoms, [&](const Custom& custom) {
            return custom.prefix == prefix && custom.space == space;
          }));
}

// The customary prefix, else the last word of the namespace that can be one.
std::string suggested_prefix(std::string_view space) {
  for (const Custom& custom : kCustoms) {
    if (custom.space == space) return std::string(custom.prefix);
  }
  std::string words(space);
  std::replace_if(words.begin(), words.end(), std::not_fn(is_word_character), ' ');
  std::string last = "ns";
  for (const std::string& word : split(lower_case(words), ' ')) {
    const bool says_nothing = is_one_of(word, {"www", "org", "com", "net", "io", "owl", "ttl"}) || word.size() < 2;
    if (!says_nothing && is_free_by_custom(word, space)) last = word;
  }
  return last;
}

}  // namespace

IriParts split_iri(std::string_view iri) {
  const std::size_t start = iri.find_last_of("#/:") + 1;
  return {iri.substr(0, start), iri.substr(start)};
}

bool is_absolute_iri(std::string_view text) {
  const std::string_view scheme = text.substr(0, text.find(':'));
  const auto is_of_scheme = [](char c) { return is_letter(c) || is_digit(c) || c == '+' || c == '-' || c == '.'; };
  return !scheme.empty() && scheme.size() < text.size() && is_letter(scheme[0]) &&
         std::ranges::all_of(scheme, is_of_scheme) && std::ranges::none_of(text, is_control) &&
         text.find_first_of(" <>\"{}|^`\\") == std::string_view::npos;
}

std::string resolve_iri(const std::string& base, const std::string& reference) {
  const auto bytes_of = [](const std::string& text) { return reinterpret_cast<const std::uint8_t*>(text.c_str()); };
  if (base.empty() || serd_uri_string_has_scheme(bytes_of(reference))) return reference;
  if (reference.empty() || reference[0] == '#') return base.substr(0, base.find('#')) + reference;
  SerdURI parts;
  serd_uri_parse(bytes_of(base), &parts);
  SerdNode node = serd_node_new_uri_from_string(bytes_of(reference), &parts, nullptr);
  std::string resolved(reinterpret_cast<const char*>(node.buf), node.n_bytes);
  serd_node_free(&node);
  return resolved;
}

std::string escape_local_name(std::string_view name) {
  std::string local;
  for (const char letter : name) {
    const bool is_plain = is_word_character(letter) || (letter == '-' && !local.empty());
    local += is_plain ? std::string(1, letter) : fmt::format("%{:02X}", static_cast<unsigned char>(letter));
  }
  return local;
}

std::string unescape_local_name(std::string_view local) {
  const std::string name = percent_decoded(local);
  const bool is_text = code_points(name).find(U'\uFFFD') == std::u32string::npos;
  return is_text ? name : std::string(local);
}

void Prefixes::bind(std::string prefix, std::string space) {
  const auto [entry, is_new] = by_prefix_.try_emplace(prefix, bindings_.size());
  if (is_new) bindings_.push_back({std::move(prefix), ""});
  Binding& binding = bindings_[entry->second];
  if (prefix_of(binding.space) == &binding.prefix) by_space_.erase(binding.space);
  by_space_.try_emplace(space, entry->second);
  binding.space = std::move(space);
}

const std::string& Prefixes::prefix_for(std::string_view space, std::string_view wanted) {
  if (const std::string* bound = prefix_of(space)) return *bound;
  const bool can_have = is_free_by_custom(wanted, space) && space_of(wanted) == nullptr;
  std::string prefix = can_have ? std::string(wanted) : suggested_prefix(space);
  const std::size_t stem = prefix.size();
  for (std::size_t number = 2; space_of(prefix) != nullptr; number = std::max(number + 1, bindings_.size())) {
    prefix = prefix.substr(0, stem) + std::to_string(number);
  }
  bind(std::move(prefix), std::string(space));
  return bindings_.back().prefix;
}

const std::string* Prefixes::space_of(std::string_view prefix) const {
  const auto found = by_prefix_.find(prefix);
  return found != by_prefix_.end() ? &bindings_[found->second].space : nullptr;
}

const std::string* Prefixes::prefix_of(std::string_view space) const {
  const auto found = by_space_.find(space);
  return found != by_space_.end() ? &bindings_[found->second].prefix : nullptr;
}

std::optional<std::string> Prefixes::expand(std::string_view curie) const {
  const std::size_t colon = curie.find(':');
  if (colon == std::string_view::npos || curie.substr(colon).starts_with("://")) return std::nullopt;
  const std::string* space = space_of(curie.substr(0, colon));
  return space != nullptr ? std::optional(*space + std::string(curie.substr(colon + 1))) : std::nullopt;
}

std::string_view customary_space(std::string_view prefix) {
  for (const Custom& custom : kCustoms) {
    if (custom.prefix == prefix) return custom.space;
  }
  return {};
}

void add_mapping(Facts& facts, const std::string& iri, Span where, const Prefixes& prefixes) {
  NameScope keys;
  for (const Fact& fact : facts) {
    if (fact.feature != Feature::Mapping) continue;
    if (fact.value.is_text(iri)) return;
    keys.reserve(fact.key);
  }
  const std::string_view space = split_iri(iri).space;
  const std::string* bound = prefixes.prefix_of(space);
  facts.emplace_back(Feature::Mapping, iri, where,
                     keys.claim(bound != nullptr && !bound->empty() ? *bound : suggested_prefix(space)));
}

std::vector<const Fact*> iri_mappings(const Facts& facts) {
  std::vector<const Fact*> mappings;
  for (const Fact& fact : facts) {
    if (fact.feature == Feature::Mapping && fact.value.is_string() && is_absolute_iri(fact.value.text())) {
      mappings.push_back(&fact);
    }
  }
  return mappings;
}

}  // namespace coremodels::semantic
