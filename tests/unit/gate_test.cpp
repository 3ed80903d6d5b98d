// The gate against each feature of the model, each format that is read, and the ledger.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <set>

#include "connectors/schema/schema.hpp"
#include "core/audit/evolution.hpp"
#include "core/compare/unread.hpp"
#include "core/model/bounds.hpp"
#include "core/model/facts/keys.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/transform/pipeline.hpp"
#include "formats/registry.hpp"
#include "tests/unit/builders.hpp"
#include "tests/unit/random_schema.hpp"

namespace coremodels::testing {
namespace {

using enum Feature;

// What no consumer of the data can depend on.
bool is_prose(Feature feature) {
  const std::set<Feature> prose{Description, Label,   Comment, Examples, Mapping, Version,
                                Import,      Ignored, Owner,   Spelling, Mixin};
  return prose.contains(feature);
}

std::vector<Finding> findings_between(Schema before, Schema after) {
  Estate old = estate_of(std::move(before));
  mark_as_complete(old);
  return schema_files::judge(std::move(old), estate_of(std::move(after)), Compatibility::Full);
}

Schema with_every_kind_of_place() {
  Schema schema{.format = "jsonschema", .tells_absent_from_null = true};
  add_record(schema, "T", {field("text"), field("number", Scalar::floating(0)), field("list"), field("union")});
  add_record(schema, "Base", {field("inherited")});
  schema.types[1].elements[0].required = true;
  std::vector<Element>& fields = schema.types[0].elements;
  fields[2].shape = Shape::list(fields[0].shape, {});
  fields[3].shape = Shape::any_of({fields[1].shape, Shape::of(Scalar::integer(0), {})}, {});
  return schema;
}

// With no default, so that a new feature does not compile until it is here.
void add_fact(Feature feature, Schema& schema) {
  Type& record = schema.types[0];
  const auto on = [&](std::size_t at) -> Facts& { return record.elements[at].shape.facts; };
  const auto add = [&](Facts& facts, auto content, const char* key = "") {
    facts.emplace_back(feature, std::move(content), Span{}, key);
  };
  const std::vector short_text{Shape::text({MaxLength, 1, {}})};
  switch (feature) {
    case Description:
    case Label:
    case Comment:
    case Default:
    case Mapping:
    case Owner:
    case NativeNote:
    case Unread:
    case Deprecated:
    case Generated:
    case Spelling:
    case Mixin:
    case NativeConstraint: return add(record.elements[0].facts, Value("a"), "key");
    case Number: return add(record.elements[0].facts, Value(1));
    case Examples:
    case Aliases:
    case PrimaryKey:
    case UniqueKey:
    case Cursor:
    case RequiredNames: return add(record.facts, Value::strings({"text"}));
    case Abstract:
    case Contract: return add(record.facts, Value(true));
    case Version:
    case Namespace:
    case Import:
    case Service:
    case Extension:
    case Reserved: return add(schema.facts, Value("a"));
    case Minimum:
    case ExclusiveMinimum:
    case Maximum:
    case ExclusiveMaximum:
    case MultipleOf: return add(on(1), Value(3));
    case MinLength:
    case MaxLength: return add(on(0), Value(3));
    case Pattern:
    case Format:
    case NativeType:
    case Unresolved: return add(on(0), Value("a"));
    case AllowedValues: return add(on(1), Value::array({1}));
    case Untyped: return add(on(0), Value());
    case Exclusive: return add(on(3), Value());
    case MinItems:
    case MaxItems: return add(on(2), Value(3));
    case UniqueItems: return add(on(2), Value(true));
    case Tuple: return add(on(2), short_text);
    case MinEntries:
    case MaxEntries: return add(record.facts, Value(2));
    case OpenContent:
    case PatternContent: return add(record.facts, short_text, "^x");
    case Ignored:
    case AllOf:
    case AnyOf:
    case OneOf: return add(on(0), short_text);
    case Condition: return add(on(0), short_text, "not");
    case Consequence:
      add(record.facts, std::vector{Shape::never({})}, "dependentSchemas");
      record.facts.back().value = "text";
      return;
    case Unevaluated:
      record.elements[2].shape.item() = Shape::any({});
      return add(on(2), short_text, "unevaluatedItems");
    case Extends: return add(record.facts, std::vector{Shape::reference(1, {})});
    case ForeignKey:
      record.facts.push_back(make_foreign_key(Value::strings({"text"}), 1, Value::strings({"inherited"}), {}));
  }
}

struct Dialect {
  std::string name() const { return fmt::format("{} {}", format->name, vendor); }

  const coremodels::Format* format;
  std::string vendor;
};

std::vector<Dialect> all_dialects() {
  std::vector<Dialect> dialects;
  for (const coremodels::Format& format : all_formats()) {
    if (format.encode == nullptr || format.decode == nullptr) continue;
    if (format.vendors.empty()) dialects.push_back({&format, ""});
    for (const Vendor& vendor : format.vendors) dialects.push_back({&format, std::string(vendor.name)});
  }
  return dialects;
}

// A schema, as a format's reader finds it in that format's output.
struct Written {
  static Conversion write(Schema original, const Dialect& dialect) {
    translate_for(*dialect.format, original);
    return convert(std::move(original), *dialect.format, {.vendor = dialect.vendor});
  }

  Written(const Schema& original, const Dialect& dialect)
      : conversion(write(original, dialect)),
        source(original.types[original.root.value_or(0)].name + std::string(dialect.format->extensions.front()),
               conversion.text()) {
    context.vendor = dialect.vendor;
    schema = decode(*dialect.format, source, context);
  }

  Conversion conversion;
  Source source;  // some formats name the root after its file
  DecodeContext context;
  Schema schema;
};

// The fact at this place in a walk, if it is there.
Fact* fact_at(Schema& schema, std::size_t place) {
  Fact* found = nullptr;
  walk(schema, [&](Fact& fact) { found = place-- == 0 ? &fact : found; });
  return found;
}

// A limit may say no more than the type, so it is made to refuse all. Any other fact is taken away.
void mutate(Schema& schema, Fact& fact) {
  if (const int direction = direction_of(fact.feature); direction != 0) {
    fact.value = Value::number(direction > 0 ? "1000000000000" : is_bound(fact.feature) ? "-1000000000000" : "0");
    return;
  }
  fact.key = "mutated";
  erase_facts(schema, [](const Fact& one) { return one.key == "mutated"; });
}

bool is_in_ledger(const Finding& finding, const Ledger& ledger) {
  std::set<std::string> subjects{finding.subject(), finding.dataset};
  for (std::size_t at = 0; at < finding.uses.size(); ++at) subjects.insert(finding.uses[at].subject());
  return std::ranges::any_of(ledger, [&](const Loss& loss) {
    // A record that reshapes stands at one end of what it moves, and one on all records at the first.
    const std::set<Cause> far{Cause::NestedTable, Cause::ChildTable, Cause::NameChanged, Cause::TypeInlined,
                              Cause::TypeDropped, Cause::Wrapped,    Cause::Reshaped};
    if (loss.cause == Cause::NumberDropped) return false;
    return subjects.contains(loss.path) || far.contains(loss.cause) ||
           (loss.cause == Cause::ConstraintDropped && finding.message.find("undeclared") != std::string::npos) ||
           (finding.field.empty() && loss.path.starts_with(finding.dataset + "."));
  });
}

}  // namespace

TEST_CASE("a fact of each feature that comes or goes is a finding") {
  for (int number = 0; number <= static_cast<int>(Mixin); ++number) {
    const auto feature = static_cast<Feature>(number);
    Schema with = with_every_kind_of_place();
    add_fact(feature, with);
    Schema without = with;
    erase_facts(without, [&](const Fact& fact) { return fact.feature == feature; });
    CHECK_MESSAGE(findings_between(with, without).empty() == is_prose(feature), describe(feature).name);
    CHECK_MESSAGE(findings_between(without, with).empty() == is_prose(feature), describe(feature).name);
  }
}

TEST_CASE("in each format, a mutation of any one fact is a finding") {
  constexpr unsigned kSchemas = 6;
  for (const Dialect& dialect : all_dialects()) {
    const BearingOf bearing_of =
        dialect.format->evolution != nullptr ? dialect.format->evolution->bearing_of : usual_bearing;
    std::set<std::string> unseen;
    for (unsigned seed = 0; seed < kSchemas; ++seed) {
      Written written(random_schema(seed), dialect);
      CHECK_MESSAGE(findings_between(written.schema, written.schema).empty(), dialect.name());
      for (std::size_t place = 0; const Fact* fact = fact_at(written.schema, place); ++place) {
        const bool is_usual = describe(*fact).find(R"(["USING DELTA"])") != std::string::npos;  // the same as none
        if (bearing_of(*fact) == Bearing::None || is_usual) continue;
        Schema mutated = written.schema;
        mutate(mutated, *fact_at(mutated, place));
        if (findings_between(written.schema, std::move(mutated)).empty())
          unseen.insert(fmt::format("seed {}: {}", seed, describe(*fact)));
      }
    }
    CHECK_MESSAGE(unseen.empty(), dialect.name(), ": ", join({unseen.begin(), unseen.end()}, "\n"));
  }
}

TEST_CASE("a schema against its own conversion differs only where the ledger has a record") {
  const std::vector<Dialect> dialects = all_dialects();
  unsigned seed = 0;
  for (const Dialect& from : dialects) {
    std::set<std::string> unexplained;
    for (const Dialect& to : dialects) {
      const Written source(random_schema(++seed), from);
      if (to.vendor == "snowflake") continue;  // it folds the names, which `diff` matches before it compares
      const Written output(source.schema, to);
      for (const Finding& finding : findings_between(source.schema, output.schema)) {
        if (finding.severity == Severity::Error && !is_in_ledger(finding, output.conversion.ledger))
          unexplained.insert(
              fmt::format("to {}, seed {}: {}: {}", to.name(), seed, finding.subject(), finding.message));
      }
    }
    CHECK_MESSAGE(unexplained.empty(), from.name(), " ", join({unexplained.begin(), unexplained.end()}, "\n"));
  }
}

}  // namespace coremodels::testing
