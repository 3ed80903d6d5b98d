#pragma once

#include "core/transform/domains.hpp"
#include "formats/sql/dialects/dialect.hpp"

// What the columns of a server really hold.
namespace coremodels::sql {

// Of a type whose name starts with `word`, in lower case; an empty one stands for the usual type of the scalar.
ValueDomain domain_of(std::string_view word, const Scalar& scalar, std::optional<std::int64_t> length,
                      const Dialect& dialect);

// Of a column, by its type alone.
ValueDomain domain_of(const Element& column, const Dialect& dialect);
// Adds the bounds of a float with digits, and the pattern of the column's own character set.
void add_domain_facts(Element& column, const Dialect& dialect);

// Each column of a script has its domain by its type, its collation and its checks.
extern const Domains kDomains;

}  // namespace coremodels::sql
