#pragma once

#include <string>
#include <vector>

#include "core/model/schema.hpp"

namespace coremodels::avro {

// A message of a protocol, as a fact of the schema: a Feature::Service.
struct Message {
  static Message from(const Fact& fact);
  Fact to_fact(Span where) &&;

  std::string name;
  std::vector<Element> request{};  // with their defaults, and no other fact
  Shape response{};
  Shape errors{};  // a union
  bool is_one_way = false;
};

}  // namespace coremodels::avro
