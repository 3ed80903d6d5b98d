#include "formats/jsonld/context.hpp"

#include <fmt/core.h>

#include "core/text/error.hpp"
#include "formats/common/semantic/prefixes.hpp"

namespace coremodels::jsonld {
namespace {

// A definition may use a term that is defined after it, and that one a prefix.
constexpr int kPasses = 3;
constexpr std::size_t kLongestIri = 4096;  // definitions that build on each other would grow without end

bool is_schema_org(std::string_view address) {
  return address.starts_with("http://schema.org") || address.starts_with("https://schema.org");
}

std::string container_in(const Value& spelled) {
  for (const std::string& name : spelled.is_string() ? std::vector{spelled.text()} : spelled.texts()) {
    if (name != "@set" && name != "@graph") return name;
  }
  return "";
}

}  // namespace

Context::Context(const Context& outer, const Value& local)
    : outer_(&outer), base_(outer.base_), vocabulary_(outer.vocabulary_), language_(outer.language_) {
  if (!local.is_array()) load(local);
  for (const Value& part : local.items()) load(part);
}

void Context::load(const Value& local) {
  if (local.is_null()) {
    *this = {};
  } else if (local.is_string()) {
    remote.push_back(&local);
    if (!is_schema_org(local.text())) return;
    vocabulary_ = "http://schema.org/";
    terms_["id"] = {"@id"};
    terms_["type"] = {"@type"};
  } else if (!local.is_object()) {
    throw InputError(local.where, fmt::format("A context is an object or an address, not {}.", describe(local.kind())));
  }
  if (const Value* imported = local.find("@import"); imported != nullptr && imported->is_string()) load(*imported);
  if (const Value* base = local.find("@base"))
    base_ = base->is_null() ? "" : semantic::resolve_iri(base_, base->text());
  if (const Value* language = local.find("@language")) language_ = language->text();
  const Value* vocabulary = local.find("@vocab");
  for (int pass = 0; pass < kPasses; ++pass) {
    if (vocabulary != nullptr) vocabulary_ = vocabulary->is_null() ? "" : expand_id(vocabulary->text());
    for (const Member& term : local.members()) {
      if (!term.key.starts_with('@')) define(term);
    }
  }
}

void Context::define(const Member& term) {
  const Value& spelled = term.value;
  if (!spelled.is_null() && !spelled.is_string() && !spelled.is_object()) {
    throw InputError(spelled.where, fmt::format("The term '{}' must be defined by an IRI or an object, not {}.",
                                                term.key, describe(spelled.kind())));
  }
  terms_.erase(term.key);
  const Value* reverse = spelled.find("@reverse");
  const Value* id = reverse != nullptr ? reverse : spelled.find("@id");
  if (!spelled.is_object()) id = &spelled;
  Definition definition{id != nullptr && id->is_null() ? "" : expand_term(id != nullptr ? id->text() : term.key)};
  if (definition.iri.size() > kLongestIri) {
    throw InputError(spelled.where, fmt::format("The term's IRI is longer than {} bytes.", kLongestIri));
  }
  if (spelled["@type"].is_string()) definition.type = expand_term(spelled["@type"].text());
  if (const Value* language = spelled.find("@language")) definition.language = language->text();
  definition.container = container_in(spelled["@container"]);
  definition.is_reverse = reverse != nullptr;
  definition.context = spelled.find("@context");
  terms_[term.key] = std::move(definition);
}

const Definition* Context::find(const std::string& term) const {
  for (const Context* context = this; context != nullptr; context = context->outer_) {
    if (const auto found = context->terms_.find(term); found != context->terms_.end()) return &found->second;
  }
  return nullptr;
}

std::string Context::expand(const std::string& text, bool is_term) const {
  if (text.starts_with('@') || text.starts_with("_:")) return text;
  if (const Definition* term = is_term ? find(text) : nullptr) return term->iri.empty() ? text : term->iri;
  const std::size_t colon = text.find(':');
  if (colon == std::string::npos) {
    if (!is_term) return semantic::resolve_iri(base_, text);
    return text.starts_with('$') ? text : vocabulary_ + text;
  }
  const std::string prefix = text.substr(0, colon);
  const std::string_view rest = std::string_view(text).substr(colon + 1);
  if (rest.starts_with("//")) return text;
  const Definition* declared = find(prefix);
  const std::string_view space =
      declared != nullptr ? std::string_view(declared->iri) : semantic::customary_space(prefix);
  if (declared == nullptr && prefix == "schema" && is_schema_org(vocabulary_)) return vocabulary_ + std::string(rest);
  return space.empty() ? text : std::string(space).append(rest);
}

const std::string& Context::language_of(const Definition* definition) const {
  return definition != nullptr && definition->language ? *definition->language : language_;
}

}  // namespace coremodels::jsonld
