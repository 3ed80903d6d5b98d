#include "formats/sql_types/names.hpp"

#include <array>
#include <map>

#include "core/text/strings.hpp"

namespace coremodels::sql_types {
namespace {

using enum Family;
using enum System;

constexpr Scalar kText{Primitive::String};
constexpr Scalar kBytes{Primitive::Bytes};
constexpr Scalar kBoolean{Primitive::Boolean};
constexpr Scalar kExact{Primitive::Decimal};
constexpr Scalar time_of_day(bool zoned, int scale = Scalar::kUnstated) {
  return Scalar::temporal(Primitive::Time, zoned, scale);
}
constexpr Scalar local(int scale = Scalar::kUnstated) { return Scalar::temporal(Primitive::Timestamp, false, scale); }
constexpr Scalar instant(int scale = Scalar::kUnstated) { return Scalar::temporal(Primitive::Timestamp, true, scale); }
constexpr Meaning near(std::string_view names, Family family, Scalar scalar = {}, System only = Unknown) {
  return {names, family, scalar, only, 0, true};
}

constexpr auto kMeanings = std::to_array<Meaning>({
    {"boolean|bool", Fixed, kBoolean},
    {"bit", Bits, kBoolean},
    {"tinyint|int1|byteint|byte", Fixed, Scalar::integer(8)},
    {"tinyint", Fixed, Scalar::integer(8, true), SqlServer},
    {"smallint|int2|int16|short|smallserial|serial2", Fixed, Scalar::integer(16)},
    {"mediumint|middleint|int3", Fixed, Scalar::integer(24)},
    {"int|integer|int4|int32|serial|serial4", Fixed, Scalar::integer(32)},
    {"bigint|int8|int64|long|bigserial|serial8", Fixed, Scalar::integer(64)},
    {"serial", Fixed, Scalar::integer(64, true), MySql},
    {"int|integer|smallint|tinyint|byteint", Fixed, Scalar::integer(64), BigQuery},
    {"int|integer|bigint|smallint|tinyint|byteint", Fixed, Scalar::integer(0), Snowflake},
    {"int|integer|smallint", Fixed, Scalar::integer(0), Oracle},
    {"hugeint|int128", Fixed, Scalar::integer(0)},
    {"uint8|utinyint", Fixed, Scalar::integer(8, true)},
    {"uint16|usmallint", Fixed, Scalar::integer(16, true)},
    {"uint32|uinteger", Fixed, Scalar::integer(32, true)},
    {"uint64|ubigint", Fixed, Scalar::integer(64, true)},
    near("oid|xid", Fixed, Scalar::integer(32, true)),
    near("year", Fixed, Scalar::integer(16)),

    {"numeric|decimal|dec|number|fixed", Digits, kExact},
    {"numeric|decimal|dec|fixed", Digits, Scalar::decimal(10, 0), MySql},
    {"numeric|decimal|dec", Digits, Scalar::decimal(10, 0), Databricks},
    {"numeric|decimal|dec", Digits, Scalar::decimal(18, 0), SqlServer},
    {"numeric|decimal|dec|number", Digits, Scalar::decimal(38, 0), Snowflake},
    {"numeric|decimal", Digits, Scalar::decimal(38, 9), BigQuery},
    {"bignumeric|bigdecimal", Digits, Scalar::decimal(76, 38)},
    {"money", Fixed, Scalar::decimal(19, 4)},
    near("money", Fixed, Scalar::decimal(19, 2), Postgres),
    {"smallmoney", Fixed, Scalar::decimal(10, 4)},
    {"real|float4|float32|binary_float", Fixed, Scalar::floating(32)},
    {"double|double precision|float8|float64|binary_double", Fixed, Scalar::floating(64)},
    {"float", Mantissa, Scalar::floating(64)},
    {"float", Mantissa, Scalar::floating(32), MySql},
    {"float", Fixed, Scalar::floating(32), Databricks},
    {"real", Fixed, Scalar::floating(64), MySql},
    {"real|float4", Fixed, Scalar::floating(64), Snowflake},

    {"varchar|character varying|char varying|nvarchar|nchar varying|national character varying|national char varying|"
     "national varchar|nchar varchar|varchar2|nvarchar2|bpchar|string",
     Sized, kText},
    {"varchar|nvarchar", Sized, kText, SqlServer, 1},
    {"char|character|nchar|national character|national char", Sized, kText, Unknown, 1},
    {"text|ntext|national text|mediumtext|longtext|long varchar|clob|nclob|character large object", Fixed, kText},
    {"text", Sized, kText, Snowflake},
    {"long", Fixed, kText, MySql},
    {"long", Fixed, kText, Oracle},
    {"tinytext", Sized, kText, Unknown, 255},
    {"sysname", Sized, kText, Unknown, 128},
    {"name", Sized, kText, Postgres, 63},
    near("citext|xml|xmltype|enum|set|inet|inet4|inet6|cidr|macaddr|macaddr8|tsvector|tsquery|ltree|jsonpath|pg_lsn|"
         "regclass|regtype|regproc|regconfig|hierarchyid|rowid|urowid|varbit|bit varying|geometry|geography|point|line|"
         "lseg|box|path|polygon|circle|linestring|multipoint|multilinestring|multipolygon|geometrycollection|"
         "geomcollection|int4range|int8range|numrange|tsrange|tstzrange|daterange|int4multirange|int8multirange|"
         "nummultirange|tsmultirange|tstzmultirange|datemultirange",
         Fixed, kText),
    near("bit", Fixed, kText, Postgres),
    {"uuid|uniqueidentifier", Fixed, {Primitive::Uuid}},

    {"varbinary|binary varying|binary|bytes|raw", Sized, kBytes},
    {"binary", Sized, kBytes, MySql, 1},
    {"binary|varbinary", Sized, kBytes, SqlServer, 1},
    {"bytea|blob|mediumblob|longblob|long varbinary|long raw|image|binary large object", Fixed, kBytes},
    {"tinyblob", Sized, kBytes, Unknown, 255},
    {"rowversion", Sized, kBytes, Unknown, 8, true},
    {"timestamp", Sized, kBytes, SqlServer, 8, true},

    {"date", Fixed, {Primitive::Date}},
    {"date", Fixed, local(0), Oracle},
    {"time|time without time zone", Seconds, time_of_day(false)},
    {"time|time without time zone", Seconds, time_of_day(false, 6), Postgres},
    {"time", Seconds, time_of_day(false, 0), MySql},
    {"time", Seconds, time_of_day(false, 7), SqlServer},
    {"timetz|time with time zone", Seconds, time_of_day(true)},
    {"timetz|time with time zone", Seconds, time_of_day(true, 6), Postgres},
    {"timestamp|datetime|timestamp without time zone|timestamp_ntz|timestampntz", Seconds, local()},
    {"timestamp|timestamp without time zone", Seconds, local(6), Postgres},
    {"datetime", Seconds, local(0), MySql},
    {"datetime", Fixed, local(3), SqlServer},
    {"datetime2", Seconds, local(7)},
    {"smalldatetime", Fixed, local(0)},
    {"timestamptz|timestamp with time zone|timestamp with local time zone|timestamp_tz|timestamp_ltz|timestampltz",
     Seconds, instant()},
    {"timestamptz|timestamp with time zone", Seconds, instant(6), Postgres},
    {"timestamp", Seconds, instant(0), MySql},
    {"timestamp", Seconds, instant(6), BigQuery},
    {"timestamp", Seconds, instant(6), Databricks},
    {"datetimeoffset", Seconds, instant(7)},
    {"interval", Seconds, {Primitive::Duration}},

    {"json|jsonb|variant|super", Any},
    near("sql_variant", Any),
    {"array", List},
    near("vector|halfvec", List, Scalar::floating(32)),
    {"map|object", Map},
    near("struct|record|row", Map),
    near("hstore", Map, kText),
});

}  // namespace

const Meaning* meaning_of(std::string_view name, System system) {
  static const auto kByName = [] {
    std::multimap<std::string, const Meaning*, std::less<>> by_name;
    for (const Meaning& row : kMeanings) {
      for (std::string& one : split(row.names, '|')) by_name.emplace(std::move(one), &row);
    }
    return by_name;
  }();
  const Meaning* common = nullptr;
  for (auto [at, end] = kByName.equal_range(name); at != end; ++at) {
    if (at->second->only == system) return at->second;
    if (at->second->only == Unknown) common = at->second;
  }
  return common;
}

System system_named(std::string_view name) {
  const std::string key = lower_case(name);
  if (is_one_of(key, {"postgres", "postgresql", "redshift", "cockroachdb"})) return Postgres;
  if (is_one_of(key, {"mysql", "mariadb"})) return MySql;
  if (is_one_of(key, {"sqlserver", "mssql", "tsql", "synapse", "fabric"})) return SqlServer;
  if (is_one_of(key, {"databricks", "spark", "hive"})) return Databricks;
  if (key == "snowflake") return Snowflake;
  if (key == "bigquery") return BigQuery;
  return key == "oracle" ? Oracle : Unknown;
}

}  // namespace coremodels::sql_types
