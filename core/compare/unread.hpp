#pragma once

#include <string>

#include "core/compare/pairing.hpp"

namespace coremodels {

// A part of the input that the model does not hold, such as a routine, kept so that a change to it shows. It is a view
// of a fact whose key is the part's subject. The ledger does not see it: a decoder reports the part by itself.
class UnreadPart {
 public:
  // Two parts are the same if their `form` is. `text` is for messages.
  static Fact make(std::string subject, std::string_view noun, Bearing bearing, std::string_view text,
                   std::string_view form, Span where);
  static bool is(const Fact* fact) {
    return fact != nullptr && fact->feature == Feature::Spelling && fact->value.find("digest") != nullptr;
  }

  explicit UnreadPart(const Fact& fact) : stored_(fact.value) {}

  const std::string& noun() const { return stored_["noun"].text(); }
  const std::string& text() const { return stored_["text"].text(); }
  const std::string& digest() const { return stored_["digest"].text(); }
  Bearing bearing() const;

 private:
  const Value& stored_;
};

}  // namespace coremodels
