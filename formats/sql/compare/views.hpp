#pragma once

#include "core/audit/finding.hpp"
#include "core/model/estate.hpp"

// A conversion passes over a view. To the gate it is a dataset, with the columns of its query.
namespace coremodels::sql {

void add_views(Schema& schema);
// For two versions of a type, of which either may be a view.
void normalise_views(Type& was, Type& now);
// A baseline that may lack parts did not know the columns of CREATE TABLE AS, and that they are known is no change.
void hide_query_columns(Type& was, Type& now);
// A finding for each view that still names a column which the findings have as removed.
void report_broken_views(const Estate& after, std::vector<Finding>& findings);

}  // namespace coremodels::sql
