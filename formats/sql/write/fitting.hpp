#pragma once

#include "formats/sql/write/layout.hpp"

// Fits the types of columns to what the source's really hold.
namespace coremodels::sql {

ValueDomain domain_of(const ColumnType& type, const Dialect& dialect);
// For a source of which only the model is known: it differs from `written` only where that lacks ordinary dates.
ValueDomain assumed_domain(const Scalar& scalar, const ValueDomain& written);

// Gives the text of keys a collation that compares as the source does, and other text room for its widest characters.
void fit_texts(const Layout& layout, Table& table);

}  // namespace coremodels::sql
