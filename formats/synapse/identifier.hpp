#pragma once

#include <string>

#include "core/model/schema.hpp"
#include "core/transform/context.hpp"
#include "core/transform/tally.hpp"

namespace coremodels::synapse {

// The `$id` of the output.
class Identifier {
 public:
  // A part that is given and is not legal is an error. One that is absent comes from the schema: from its own `$id` if
  // that is Synapse's, else from its namespace, `title` made legal, and its version if that is a semantic one.
  Identifier(const Registration& given, const Schema& schema, std::string_view title, Tally& tally);

  // `organisation-name` or `organisation-name-version`.
  std::string text() const;
  // Whether a `$ref` that leads to no file is to another registered schema, in a way that this one may use.
  bool may_refer_to(std::string_view reference) const;

 private:
  Registration parts_;
  bool was_registered_ = false;
};

}  // namespace coremodels::synapse
