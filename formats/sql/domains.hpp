#pragma once

#include "core/transform/domains.hpp"
#include "formats/sql/dialects/dialect.hpp"

// What the columns of a server really hold.
namespace coremodels::sql {

// Of a type whose name starts with `word`, in lower case; an empty one stands for the usual type of the scalar.
ValueDomain domain_of(std::string_view word, const Scalar& scalar, std::optional<std::int64_t> length,
                      const Dialect& dialect);

// Each column of a script has its domain by its type, its collation and its checks.
extern const Domains kDomains;

}  // namespace coremodels::sql
