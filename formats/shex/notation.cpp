#include "formats/shex/notation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/text/strings.hpp"
#include "formats/common/semantic/terms.hpp"
#include "formats/shex/regex.hpp"

namespace coremodels::shex {
namespace {

constexpr auto kFacets = std::to_array<FacetKind>({
    {"", Domain::Text, Feature::Pattern},
    {"LENGTH", Domain::Text, Feature::NativeConstraint},
    {"MINLENGTH", Domain::Text, Feature::MinLength},
    {"MAXLENGTH", Domain::Text, Feature::MaxLength},
    {"MININCLUSIVE", Domain::Number, Feature::Minimum},
    {"MINEXCLUSIVE", Domain::Number, Feature::ExclusiveMinimum},
    {"MAXINCLUSIVE", Domain::Number, Feature::Maximum},
    {"MAXEXCLUSIVE", Domain::Number, Feature::ExclusiveMaximum},
    {"TOTALDIGITS", Domain::Number, Feature::NativeConstraint},
    {"FRACTIONDIGITS", Domain::Number, Feature::NativeConstraint},
});

const FacetKind* first_facet(auto wanted) { return find_where(kFacets, wanted); }

// Can follow a prefix with no escape.
bool is_plain_local_name(std::string_view local) {
  return !local.starts_with('-') && !local.starts_with('.') && !local.ends_with('.') &&
         std::ranges::all_of(local, [](char c) { return is_word_character(c) || c == '-' || c == '.'; });
}

}  // namespace

const FacetKind* find_facet(std::string_view keyword) {
  return first_facet([&](const FacetKind& kind) { return kind.keyword == keyword; });
}

const FacetKind* find_facet(Feature feature) {
  if (feature == Feature::NativeConstraint) return nullptr;
  return first_facet([&](const FacetKind& kind) { return kind.feature == feature; });
}

std::string to_text(const Cardinality& cardinality) {
  const auto [least, most] = cardinality;
  if (most == Cardinality::kMany) return least == 0 ? " *" : least == 1 ? " +" : fmt::format(" {{{},}}", least);
  if (most == 1 && least <= 1) return least == 0 ? " ?" : "";
  return least == most ? fmt::format(" {{{}}}", least) : fmt::format(" {{{},{}}}", least, most);
}

std::string to_text(const Facet& facet) {
  return facet.keyword.empty() ? regex_literal(facet.argument) + facet.flags : facet.keyword + " " + facet.argument;
}

std::string bracketed(std::string_view iri) { return "<" + semantic::escape_iri(iri) + ">"; }

std::optional<std::string> Notation::relative(std::string_view iri) const {
  if (base.empty() || !iri.starts_with(base) || base.find_first_of("#?") != std::string::npos) return std::nullopt;
  const std::string_view rest = iri.substr(base.size());
  const bool is_fragment = rest.starts_with('#');
  if (rest.empty() || !(is_fragment || (base.ends_with('/') && is_plain_local_name(rest)))) return std::nullopt;
  return bracketed(rest);
}

std::string Notation::iri(std::string_view iri) const {
  if (iri.starts_with("_:")) return std::string(iri);
  for (const std::size_t cut : {iri.size(), iri.find_last_of("_-") + 1, semantic::split_iri(iri).space.size()}) {
    const std::string* prefix = cut > 0 ? prefixes.prefix_of(iri.substr(0, cut)) : nullptr;
    if (prefix != nullptr && is_plain_local_name(iri.substr(cut))) return *prefix + ":" + std::string(iri.substr(cut));
  }
  return relative(iri).value_or(bracketed(iri));
}

std::string Notation::prefixed(std::string_view iri, std::string_view wanted_prefix) {
  const auto [space, local] = semantic::split_iri(iri);
  const bool has_namespace = (space.ends_with('/') || space.ends_with('#')) && !space.ends_with("//");
  if (adds_prefixes && has_namespace && !local.empty() && is_plain_local_name(local) && !relative(iri)) {
    prefixes.prefix_for(space, wanted_prefix);
  }
  return this->iri(iri);
}

std::string Notation::text(const Atom& atom) const {
  switch (atom.kind) {
    case Atom::Kind::Iri: return iri(atom.text);
    case Atom::Kind::Language: return "@" + atom.text;
    case Atom::Kind::Wildcard: return ".";
    case Atom::Kind::String:
      if (!atom.datatype.empty()) return semantic::string_literal(atom.text) + "^^" + iri(atom.datatype);
      return semantic::string_literal(atom.text) + (atom.language.empty() ? "" : "@" + atom.language);
    default: return atom.text;
  }
}

std::string Notation::text(const std::vector<SetEntry>& values) const {
  const auto stem = [&](const SetEntry& entry) { return text(entry.atom) + (entry.is_stem ? "~" : ""); };
  std::vector<std::string> parts;
  for (const SetEntry& entry : values) {
    parts.push_back(stem(entry));
    for (const SetEntry& excluded : entry.exclusions) parts.push_back("- " + stem(excluded));
  }
  return "[" + join(parts, " ") + "]";
}

std::string Notation::text(const NodeConstraint& node) const {
  std::vector<std::string> parts;
  if (!node.kind.empty()) parts.push_back(node.kind);
  if (node.datatype) parts.push_back(iri(*node.datatype));
  if (node.values) parts.push_back(text(*node.values));
  for (const Facet& facet : node.facets) parts.push_back(to_text(facet));
  return join(parts, " ");
}

std::string Notation::text(const Action& action) const {
  return "%" + iri(action.iri) + (action.code ? "{" + *action.code + "%}" : " %");
}

std::string Notation::text(const Trailer& trailer) const {
  std::string parts;
  for (const Annotation& note : trailer.annotations) {
    parts += fmt::format(" // {} {}", predicate(note.predicate), text(note.object));
  }
  for (const Action& action : trailer.actions) parts += " " + text(action);
  return parts;
}

}  // namespace coremodels::shex
