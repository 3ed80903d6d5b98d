#include "formats/sql/dialects/dialect.hpp"

// The rows that only give the meanings of types.
namespace coremodels::sql {

using enum Family;

constexpr auto kCommon = std::to_array<Meaning>({
    {"boolean|bool", Fixed, {Primitive::Boolean}},
    {"bit", Bits, {Primitive::Boolean}},
    {"tinyint|int1|byteint|byte", Fixed, Scalar::integer(8)},
    {"smallint|int2|int16|short|smallserial|serial2", Fixed, Scalar::integer(16)},
    {"mediumint|middleint|int3", Fixed, Scalar::integer(24)},
    {"int|integer|int4|int32|serial|serial4", Fixed, Scalar::integer(32)},
    {"bigint|int8|int64|long|bigserial|serial8", Fixed, Scalar::integer(64)},
    {"hugeint|int128", Fixed, Scalar::integer(0)},
    {"uint8|utinyint", Fixed, Scalar::integer(8, true)},
    {"uint16|usmallint", Fixed, Scalar::integer(16, true)},
    {"uint32|uinteger", Fixed, Scalar::integer(32, true)},
    {"uint64|ubigint", Fixed, Scalar::integer(64, true)},
    near("oid|xid", Fixed, Scalar::integer(32, true)),
    near("year", Fixed, Scalar::integer(16)),

    {"numeric|decimal|dec|number|fixed", Digits, {Primitive::Decimal}},
    {"bignumeric|bigdecimal", Digits, Scalar::decimal(76, 38)},
    {"money", Fixed, Scalar::decimal(19, 4)},
    {"smallmoney", Fixed, Scalar::decimal(10, 4)},
    {"real|float4|float32|binary_float", Fixed, Scalar::floating(32)},
    {"double|double precision|float8|float64|binary_double", Fixed, Scalar::floating(64)},
    {"float", Mantissa, Scalar::floating(64)},

    {"varchar|character varying|char varying|nvarchar|nchar varying|national character varying|national char varying|"
     "national varchar|nchar varchar|varchar2|nvarchar2|bpchar|string",
     Sized, kText},
    {"char|character|nchar|national character|national char", Sized, kText, 1},
    {"text|ntext|national text|mediumtext|longtext|long varchar|clob|nclob|character large object", Fixed, kText},
    {"tinytext", Sized, kText, 255},
    {"sysname", Sized, kText, 128},
    near("citext|xml|xmltype|enum|set|inet|inet4|inet6|cidr|macaddr|macaddr8|tsvector|tsquery|ltree|jsonpath|pg_lsn|"
         "regclass|regtype|regproc|regconfig|hierarchyid|rowid|urowid|varbit|bit varying|geometry|geography|point|line|"
         "lseg|box|path|polygon|circle|linestring|multipoint|multilinestring|multipolygon|geometrycollection|"
         "geomcollection|int4range|int8range|numrange|tsrange|tstzrange|daterange|int4multirange|int8multirange|"
         "nummultirange|tsmultirange|tstzmultirange|datemultirange",
         Fixed, kText),
    {"uuid|uniqueidentifier", Fixed, {Primitive::Uuid}},

    {"varbinary|binary varying|binary|bytes|raw", Sized, kBytes},
    {"bytea|blob|mediumblob|longblob|long varbinary|long raw|image|binary large object", Fixed, kBytes},
    {"tinyblob", Sized, kBytes, 255},
    {"rowversion", Sized, kBytes, 8, true},

    {"date", Fixed, {Primitive::Date}},
    {"time|time without time zone", Seconds, time_of_day(false)},
    {"timetz|time with time zone", Seconds, time_of_day(true)},
    {"timestamp|datetime|timestamp without time zone|timestamp_ntz|timestampntz", Seconds, local()},
    {"datetime2", Seconds, local(7)},
    {"smalldatetime", Fixed, local(0)},
    {"timestamptz|timestamp with time zone|timestamp with local time zone|timestamp_tz|timestamp_ltz|timestampltz",
     Seconds, instant()},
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
constexpr auto kOracleMeanings = std::to_array<Meaning>({
    {"int|integer|smallint", Fixed, Scalar::integer(0)},
    {"long", Fixed, kText},
    {"date", Fixed, local(0)},
});

constexpr Dialect kStandard{.types = {.read = kCommon}};

constexpr Dialect kOracle{.known_as = "oracle",
                          .names = {.folding = Names::Folding::Upper, .identity = nullptr},
                          .types = {.read = kOracleMeanings}};

}  // namespace coremodels::sql
