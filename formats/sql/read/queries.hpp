#pragma once

#include "formats/sql/read/catalog.hpp"

// The columns of views, and of tables that are made from a query.
namespace coremodels::sql {

// A `*` stands for the columns that are there when the view is made.
void bind_view(const Catalog& catalog, Part& view);
// Gives each view its types as they are at the end of the script, and returns its fact: see native::View.
std::unordered_map<const Part*, Fact> describe_views(const Catalog& catalog);

// `names` are those that the statement gives the query's columns. False, with nothing added, if they are not known.
bool add_query_columns(Catalog& catalog, Object& table, Tokens query, const std::vector<std::string>& names);

}  // namespace coremodels::sql
