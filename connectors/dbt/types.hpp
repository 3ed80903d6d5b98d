#pragma once

#include <cstdint>

#include "core/model/schema.hpp"
#include "formats/sql/type_names.hpp"

// A column's type has up to four sources. Its mixin keeps what each said, and which one its shape follows.
namespace coremodels::dbt {

enum class TypeSource : std::uint8_t { None, Query, Documentation, Catalog, Contract };  // the surest last

// Keys of a column's mixin.
constexpr const char* kDeclaredType = "declaredType";  // by the documentation or the contract
constexpr const char* kCatalogType = "catalogType";
constexpr const char* kQueryType = "queryType";
constexpr const char* kAcceptedValues = "acceptedValues";

TypeSource type_source_of(const Value& metadata);
void set_type_source(Value& metadata, TypeSource source);
const char* key_of(TypeSource source);
// Empty where the source is silent.
const std::string& type_from(const Value& metadata, TypeSource source);
Shape shape_named(std::string_view type_name, const sql::Dialect& dialect, Span where);
Shape shape_from(const Value& metadata, TypeSource source, const sql::Dialect& dialect, Span where);

// The column keeps its accepted values.
void retype(Element& column, Shape shape);

bool are_same(const Shape& one, const Shape& other);
// Whether one type could be a looser word for the other.
bool are_of_one_kind(const Shape& one, const Shape& other);
// Accepted values as a column of that shape would hold them: `1` and `'1'` are one value to the test.
Value values_for(const Shape& shape, const Value& values);

}  // namespace coremodels::dbt
