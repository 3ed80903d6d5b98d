#pragma once

#include <functional>
#include <optional>

#include "core/model/schema.hpp"

namespace coremodels::avro {

// The key of an unread default that JSON has no number for. Java's reader fills a field with it all the same.
constexpr const char* kNotFinite = "not finite";

// The model's form of an Avro default; empty if it fits no branch. As in Avro 1.12, any branch of a union will do.
std::optional<Value> default_from_avro(const Schema& schema, const Shape& shape, const Value& value);

// How the encoder has spelled the schema.
struct Spelled {
  std::function<Scalar(const Shape&)> scalar;
  std::function<const std::vector<std::string>&(TypeId)> member_names;  // of a record's fields, or an enum's symbols
  std::function<bool(const Element&)> is_null_first;
  bool any_is_text = false;
};

// Avro's form of a default for `branch`, which is no union. Below it, as in Avro 1.11, only first branches will do.
std::optional<Value> default_to_avro(const Schema& schema, const Spelled& spelled, const Shape& branch,
                                     const Value& value);

// Where null stands among the branches of a nullable shape.
std::size_t null_position(const Shape& shape);

}  // namespace coremodels::avro
