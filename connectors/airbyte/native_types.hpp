#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "core/model/schema.hpp"
#include "core/text/json_selection.hpp"

namespace coremodels::airbyte {

// Each field keeps the keywords that spell its type, in a mixin. Most fields of a catalog share one of a few spellings.
class NativeTypes {
 public:
  void add(const Value& json_schema, Type& record, Schema& schema);
  // The properties so far that say nothing but a scalar type. No message points inside one, so it need not be reread.
  const KnownObjects& bare_properties() const { return bare_; }

 private:
  const Value& mixin_of(const Value& property, const Element& field);
  const Value& mixin_by_spelling(const Value& property);

  std::unordered_map<std::string, Value> by_spelling_;
  KnownObjects bare_;
  std::unordered_map<const std::vector<Member>*, const Value*> by_members_;  // which copies of a bare property share
};

}  // namespace coremodels::airbyte
