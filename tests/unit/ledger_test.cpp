// The ledger against what a reader finds in the output, for seeded schemas and every target.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <set>

#include "core/model/ancestry.hpp"
#include "core/model/facts/keys.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/transform/pipeline.hpp"
#include "core/transform/tally.hpp"
#include "formats/registry.hpp"
#include "formats/sql/dialects/dialect.hpp"
#include "tests/unit/builders.hpp"
#include "tests/unit/profile.hpp"
#include "tests/unit/random_schema.hpp"

namespace coremodels::testing {
namespace {

using enum Cause;
using Causes = std::set<Cause>;

constexpr unsigned kSchemas = 500;
constexpr unsigned kSchemasOfAFeature = 2;

std::vector<Feature> all_features() {
  std::vector<Feature> features;
  for (int number = 0; number <= static_cast<int>(Feature::Mixin); ++number)
    features.push_back(static_cast<Feature>(number));
  return features;
}

struct Target {
  std::string name() const { return std::string(format.name) + " " + vendor; }
  Conversion write(const Schema& schema) const { return convert(schema, format, {.vendor = vendor}); }

  Format format;
  std::string vendor;
};

std::vector<Target> all_targets() {
  std::vector<Target> targets;
  for (const Format& format : all_formats()) {
    if (format.encode != nullptr && format.vendors.empty()) targets.push_back({format, ""});
    for (const Vendor& vendor : format.vendors) targets.push_back({format, std::string(vendor.name)});
  }
  return targets;
}

struct Aspect {
  Cause cause;                       // says that it was lost, so it must not be given where it survived
  Causes also = {};                  // may explain a difference as well
  std::set<std::string> moves = {};  // the aspects that change where this one is lost
};

const std::map<std::string, Aspect>& aspects() {
  static const std::map<std::string, Aspect> table{
      {"type",
       {TypeApproximated,
        {TypeWidened, TypeNarrowed, PrecisionWidened, JsonValue, NestedTable, Wrapped, Reshaped, RecursionCut}}},
      {"presence", {RequiredNotEnforced, {AbsentAsEmpty, ConstraintAdded}}},
      {"range", {BoundDropped, {TypeApproximated, TypeWidened, TypeNarrowed, JsonValue}}},
      {"length", {LengthDropped, {LengthBounded}}},
      {"pattern", {PatternDropped}},
      {"count", {CardinalityDropped}},
      {"values", {EnumNotEnforced, {EnumZeroValue, EnumRespelled}}},
      {"description", {DescriptionDropped}},
      {"default", {DefaultDropped}},
      {"mapping", {MappingDropped}},
      {"keys", {KeyDropped}},
      {"branches", {ConditionDropped, {TypeApproximated, LengthDropped, PatternDropped, UnionSplit}}},
      {"label", {DescriptionDropped}},
      {"comment", {DescriptionDropped}},
      {"examples", {AnnotationDropped}},
      {"deprecated", {AnnotationDropped}},
      {"aliases", {AnnotationDropped}},
      {"abstract", {AnnotationDropped}},
      {"version", {AnnotationDropped}},
      {"namespace", {NamespaceDropped}},
      {"import", {ImportDropped}},
      {"service", {ServiceDropped}},
      {"extension", {AnnotationDropped}},
      {"number", {NumberDropped}},
      {"reserved", {NumberDropped}},
      {"native-note", {AnnotationDropped}},
      {"ignored", {InputIgnored}},
      {"unread", {InputIgnored}},
      {"format", {FormatDropped}},
      {"unique-items", {CardinalityDropped}},
      {"tuple", {ConstraintDropped, {}, {"type"}}},
      {"min-entries", {CardinalityDropped}},
      {"max-entries", {CardinalityDropped}},
      {"required-names", {RequiredNotEnforced}},
      {"open-content", {RecordClosed}},
      {"pattern-content", {PatternDropped, {}, {"type"}}},
      {"allowed-values", {EnumNotEnforced}},
      {"untyped", {UntypedNarrowed}},
      {"exclusive", {ExclusivityDropped}},
      {"condition", {ConditionDropped}},
      {"consequence", {ConditionDropped, {CardinalityDropped}}},
      {"unevaluated", {ConditionDropped}},
      {"foreign-key", {KeyDropped, {Reshaped}}},
      {"generated", {AnnotationDropped}},
      {"cursor", {AnnotationDropped}},
      {"contract", {AnnotationDropped}},
      {"owner", {AnnotationDropped}},
      {"native-constraint", {ConstraintDropped}},
      {"native-type", {TypeApproximated}},
      {"unresolved", {TypeUnresolved}},
  };
  return table;
}

bool has_any(const Causes& given, const Causes& wanted) {
  return std::any_of(wanted.begin(), wanted.end(), [&](Cause cause) { return given.contains(cause); });
}

// A record on an enum counts for the field that has it.
std::map<std::string, Causes> causes_by_path(const Schema& schema, const Ledger& ledger) {
  std::map<std::string, Causes> causes;
  for (const Loss& loss : ledger) {
    const bool is_of_schema = loss.cause == ImportDropped || loss.cause == ServiceDropped;
    causes[is_of_schema ? "$" : loss.path].insert(loss.cause);
  }
  // In a graph a foreign key is a link, and the record of that is on its field.
  for (const Type& type : schema.types) {
    for (const Fact& key : type.facts) {
      if (key.feature == Feature::ForeignKey &&
          causes[type.path + "." + ForeignKey(key).from().texts()[0]].contains(Reshaped))
        causes[type.path].insert(Reshaped);
    }
  }
  // One on a field counts for each heir that has it.
  for (TypeId id = 0; id < schema.types.size(); ++id) {
    for (const TypeId parent : parents_of(schema, id)) {
      for (const Element& element : schema.types[parent].elements)
        causes[schema.types[id].path + "." + element.name] = causes[schema.types[parent].path + "." + element.name];
    }
  }
  for (const Type& type : schema.types) {
    for (const Element& element : type.elements) {
      const Type* taxonomy = schema.taxonomy_of(element.shape);
      if (taxonomy == nullptr) continue;
      for (const Cause cause : causes[taxonomy->path])
        causes[type.path + "." + element.name].insert(cause == TypeDropped ? EnumNotEnforced : cause);
    }
  }
  return causes;
}

// Those that may stand beside what survived: they speak of what a server declares and does not enforce, or of a record
// where it is nested, though it is a table too.
std::map<std::string, Causes> causes_of_another_kind(const Schema& schema, const Ledger& ledger, bool nests) {
  std::map<std::string, Causes> causes;
  for (const Loss& loss : ledger) {
    if (loss.explanation.find(" is declared") != std::string::npos) causes[loss.path].insert(loss.cause);
  }
  walk(schema, [&](const Shape& shape) {
    const Type* record = nests ? schema.record_of(shape) : nullptr;
    for (std::size_t at = 0; record != nullptr && at < record->elements.size(); ++at)
      causes[record->path + "." + record->elements[at].name].insert({RequiredNotEnforced, EnumNotEnforced});
  });
  return causes;
}

// What the output holds beyond the source, such as a key for a table or a field's own IRI, takes nothing from it.
bool is_addition(const std::string& aspect, const std::string& was, const std::string& now) {
  // OWL has one kind of key, and a record's only key on required fields is read as the primary one.
  if (aspect == "keys" && now == replace_all(was, "unique-key", "primary-key")) return true;
  if (aspect == "length" && was.empty()) return now == "max-length 36";  // a UUID as text
  return is_one_of(aspect, {"description", "default", "mapping", "keys", "foreign-key"}) &&
         now.find(was) != std::string::npos;
}

// These may be written where no reader takes them for what they were: a label as a description, a version in an id.
bool is_written_elsewhere(const std::string& aspect, const std::string& was, const std::string& output) {
  if (!is_one_of(aspect, {"label", "comment", "examples", "namespace", "version"})) return false;
  const std::vector<std::string> parts = split(was, '"');
  for (std::size_t at = 1; at < parts.size(); at += 2) {
    const bool is_in_iri = aspect == "namespace" && output.find(replace_all(parts[at], ".", "/")) != std::string::npos;
    if (!is_in_iri && output.find(parts[at]) == std::string::npos) return false;
  }
  return true;
}

struct Outcome {
  std::string now(const std::string& aspect) const { return written.contains(aspect) ? written.at(aspect) : ""; }
  bool keeps(const std::string& aspect, const std::string& was) const {
    return was == now(aspect) || is_addition(aspect, was, now(aspect)) || is_written_elsewhere(aspect, was, output);
  }

  const Profile& written;
  const std::string& output;
};

void check_profile(const std::string& path, const Profile& source, const Outcome& outcome, const Causes& causes,
                   Causes of_another_kind, std::vector<std::string>& faults) {
  const Profile& written = outcome.written;
  std::set<std::string> moved;
  // Listed values need no range, and a link in a graph is not its key.
  if (written.contains("allowed-values") || (outcome.now("type") == "record" && causes.contains(Reshaped)))
    moved.insert("range");
  // Several aspects share a code, so a record is wrong only if none of them was lost.
  for (const auto& [name, was] : source) {
    if (outcome.keeps(name, was)) continue;
    const Aspect& aspect = aspects().at(name);
    of_another_kind.insert(aspect.cause);
    of_another_kind.insert(aspect.also.begin(), aspect.also.end());
    moved.insert(aspect.moves.begin(), aspect.moves.end());
  }
  const bool keeps_type = !source.contains("type") || source.at("type") == written.at("type");
  for (const auto& [name, was] : source) {
    const Aspect& aspect = aspects().at(name);
    const std::string now = outcome.now(name);
    if (now == kEmptyIfAbsent || moved.contains(name)) continue;
    // A JSON column that is NOT NULL takes JSON's null.
    if (name == "presence" && written.at("type") == "other" && causes.contains(TypeApproximated)) continue;
    const bool is_reported = causes.contains(aspect.cause);
    const bool survived = outcome.keeps(name, was);
    if (!survived && !is_reported && !has_any(causes, aspect.also))
      faults.push_back(fmt::format("{}: no record, and its {} went from '{}' to '{}'", path, name, was, now));
    if (survived && keeps_type && is_reported && !of_another_kind.contains(aspect.cause))
      faults.push_back(fmt::format("{}: a record, and its {} '{}' survived", path, name, was));
  }
}

// Synapse has no reader. JSON Schema's knows its words for a mapping and for an exclusive bound by other names.
void respell_synapse(Value& schema) {
  for (std::size_t at = 0; at < schema.items().size(); ++at) respell_synapse(schema.edit_items()[at]);
  if (!schema.is_object()) return;
  if (Value source = schema["source"]; source.is_string()) {
    schema.erase("source");
    schema.add("x-maps-to", Value::object({{"schema", std::move(source)}}));
  }
  for (const auto& [bound, exclusive] : {std::pair{"minimum", "exclusiveMinimum"}, {"maximum", "exclusiveMaximum"}}) {
    const auto excludes_it = [&, limit = schema[bound].text()](const Value& part) {
      return !limit.empty() && part["not"]["const"].text() == limit;
    };
    const std::vector<Value>& parts = schema["allOf"].items();
    if (!excludes_it(schema) && std::none_of(parts.begin(), parts.end(), excludes_it)) continue;
    schema.add(exclusive, schema[bound]);
    schema.erase(bound);
  }
  for (Member& member : schema.edit_members()) respell_synapse(member.value);
}

std::vector<std::string> faults_of(const Schema& schema, const Target& target) {
  Conversion conversion = target.write(schema);
  if (target.format.name == "synapse") respell_synapse(conversion.schema);
  auto causes = causes_by_path(schema, conversion.ledger);
  // A bare list of fields is named after its file.
  const Type* first =
      find_where(schema.types, [&](const Type& type) { return !causes[type.path].contains(TypeInlined); });
  const std::string text = conversion.text();
  const Source output((first != nullptr ? first->name : "output") + std::string(target.format.extensions.front()),
                      text);
  DecodeContext context;
  context.vendor = target.vendor;
  const Format& reader = target.format.decode != nullptr ? target.format : source_format("jsonschema");
  const bool nests = target.format.name == "sql" && sql::dialect_of(target.vendor).nests();
  auto others = causes_of_another_kind(schema, conversion.ledger, nests);
  // Snowflake folds the names.
  std::map<std::string, Profile> written;
  for (auto [path, profile] : profiles_of(decode(reader, output, context))) {
    if (profile.contains("keys")) profile["keys"] = lower_case(profile["keys"]);
    written[lower_case(path)] = std::move(profile);
  }
  std::vector<std::string> faults;
  for (const auto& [path, profile] : profiles_of(schema)) {
    if (const auto found = written.find(lower_case(path)); found != written.end()) {
      check_profile(path, profile, {found->second, text}, causes[path], others[path], faults);
    } else if (!has_any(causes[path],
                        {FieldDropped, TypeDropped, RecursionCut, NestedTable, ChildTable, NameChanged, TypeInlined}) &&
               !has_any(causes[path.substr(0, path.find('.'))], {NameChanged, TypeInlined})) {
      faults.push_back(path + ": no record, and it is gone");
    }
  }
  return faults;
}

// Each fact in turn, by its place in a walk.
bool remove_fact(Schema& schema, unsigned choice) {
  std::vector<const Fact*> facts;
  walk(schema, [&](const Fact& fact) { facts.push_back(&fact); });
  if (facts.empty()) return false;
  const_cast<Fact*>(facts[choice % facts.size()])->key = "removed";
  erase_facts(schema, [](const Fact& fact) { return fact.key == "removed"; });
  return true;
}

std::string outcome_of(const Schema& schema, const Target& target) {
  const Conversion conversion = target.write(schema);
  return conversion.text() + compact_json(to_json(conversion.ledger, ""));
}

}  // namespace

TEST_CASE("the ledger has a record for each difference, and none for what survived") {
  for (const Target& target : all_targets()) {
    std::vector<std::string> faults;
    for (unsigned seed = 0; seed < kSchemas; ++seed) {
      for (const std::string& fault : faults_of(random_schema(seed), target))
        faults.push_back(fmt::format("{}, seed {}: {}", target.name(), seed, fault));
    }
    CHECK_MESSAGE(faults.empty(), join(faults, "\n"));
  }
}

TEST_CASE("the profile tells of each feature") {
  for (const Feature feature : all_features()) {
    const Schema with = random_schema(0, feature);
    Schema without = with;
    erase_facts(without, [&](const Fact& fact) { return fact.feature == feature; });
    const std::string aspect = aspect_of(feature);
    CHECK_MESSAGE((profiles_of(with) == profiles_of(without)) == aspect.empty(), describe(feature).name);
    CHECK_MESSAGE(aspects().contains(aspect) != aspect.empty(), describe(feature).name);
  }
}

TEST_CASE("a fact of each feature is in the output or in the ledger, and not in both") {
  for (const Target& target : all_targets()) {
    std::vector<std::string> faults;
    unsigned seed = 0;
    for (const Feature feature : all_features()) {
      for (unsigned left = kSchemasOfAFeature; left > 0; --left) {
        for (const std::string& fault : faults_of(random_schema(++seed, feature), target))
          faults.push_back(fmt::format("{}, {}, seed {}: {}", target.name(), describe(feature).name, seed, fault));
      }
    }
    CHECK_MESSAGE(faults.empty(), join(faults, "\n"));
  }
}

TEST_CASE("with one fact more or less, the output or the ledger changes") {
  for (const Target& target : all_targets()) {
    std::vector<std::string> unmoved;
    for (unsigned seed = 0; seed < kSchemas; ++seed) {
      const Schema whole = random_schema(seed);
      Schema lesser = whole;
      if (remove_fact(lesser, seed) && outcome_of(whole, target) == outcome_of(lesser, target))
        unmoved.push_back(std::to_string(seed));
    }
    CHECK_MESSAGE(unmoved.empty(), target.name(), ", seeds ", join(unmoved, " "));
  }
}

TEST_CASE("an encoder that claims a fact which it does not write is found out") {
  Target liar{target_format("avro"), ""};
  liar.format.encode = [](const Schema& schema, const EncodeOptions& options, Tally& tally) {
    walk(schema, [&](const Fact& fact) {
      if (fact.feature == Feature::Pattern) tally.keep(fact);
    });
    return target_format("avro").encode(schema, options, tally);
  };
  std::string faults;
  for (unsigned seed = 0; seed < kSchemas / 10; ++seed) faults += join(faults_of(random_schema(seed), liar), "\n");
  CHECK(faults.find("no record, and its pattern went") != std::string::npos);
}

}  // namespace coremodels::testing
