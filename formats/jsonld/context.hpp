#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/text/value.hpp"

namespace coremodels::jsonld {

// What a context says of one key.
struct Definition {
  std::string iri;     // or a keyword; empty for a key that is to be ignored
  std::string type{};  // what a string stands for: "@id", "@vocab", "@json" or a datatype
  std::string container{};
  std::optional<std::string> language{};
  bool is_reverse = false;
  const Value* context = nullptr;  // for the values of the key, or the nodes of the type
};

// A remote context is never fetched. schema.org's is known, and so are the customary prefixes.
class Context {
 public:
  Context() = default;
  // Both outlive the new context.
  Context(const Context& outer, const Value& local);

  const Definition* find(const std::string& term) const;
  // For a key or a type. What has no meaning here comes back as it is.
  std::string expand_term(const std::string& text) const { return expand(text, true); }
  std::string expand_id(const std::string& text) const { return expand(text, false); }
  const std::string& language_of(const Definition* definition) const;

  std::vector<const Value*> remote;  // the addresses that this context itself names

 private:
  void load(const Value& local);
  void define(const Member& term);
  std::string expand(const std::string& text, bool is_term) const;

  const Context* outer_ = nullptr;
  std::unordered_map<std::string, Definition> terms_;
  std::string base_;
  std::string vocabulary_;
  std::string language_;
};

}  // namespace coremodels::jsonld
