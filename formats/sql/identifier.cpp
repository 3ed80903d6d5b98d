#include "formats/sql/identifier.hpp"

#include <unordered_set>

#include "core/model/naming.hpp"
#include "core/text/strings.hpp"

namespace coremodels::sql {
namespace {

// The words that the common SQL engines and parsers do not take for a column.
constexpr std::string_view kReservedWords =
    "all alter analyze and any array as asc begin between both by cache call case cast check collate column comment "
    "commit constraint copy create cross cube current current_catalog current_date current_datetime current_role "
    "current_schema current_time current_timestamp current_user declare default delete desc describe distinct div "
    "drop else end escape except execute exists explain false fetch for foreign from full glob grant group having if "
    "ilike in inner insert install intersect interval into is isnull join kill lateral leading left like limit load "
    "localtime localtimestamp lock merge natural not notnull null offset on only optimize or order out outer over "
    "overlaps partition partitioned_by pivot pragma prepare primary qualify references refresh regexp rename replace "
    "returning revoke right rlike rollback rollup row rows select session_user set show some straight_join table "
    "tablesample then to trailing true truncate uncache union unique unnest unpivot update use user using vacuum "
    "values when where window with xor";

}  // namespace

std::string identifier(std::string_view name) {
  static const auto kReserved = [] {
    const std::vector<std::string> words = split(kReservedWords, ' ');
    return std::unordered_set<std::string>(words.begin(), words.end());
  }();
  return is_identifier(name) && !kReserved.contains(lower_case(name)) ? std::string(name) : enclose(name, '"', '"');
}

}  // namespace coremodels::sql
