#include "connectors/airbyte/airbyte.hpp"

#include <fmt/core.h>

#include <array>
#include <deque>
#include <unordered_map>

#include "connectors/airbyte/stream.hpp"
#include "core/compare/digests.hpp"
#include "core/model/naming.hpp"
#include "core/model/walk.hpp"
#include "core/text/error.hpp"
#include "core/text/strings.hpp"

namespace coremodels::airbyte {
namespace {

constexpr std::array kArtifacts{ArtifactKind{
    "catalog", "a catalog, a configured catalog, the output of `discover`, or a connection from the Config API"}};

// A format or an `airbyte_type` for which the model has no type of its own.
void add_approximations(const Schema& schema, Ledger& ledger) {
  for (const Type& type : schema.types) {
    for (const Element& field : type.elements) {
      walk(field.shape, [&](const Shape& shape) {
        for (const Fact& fact : shape.facts) {
          if (fact.feature != Feature::Format && fact.feature != Feature::NativeType &&
              fact.feature != Feature::Unresolved)
            continue;
          const std::string nearest = shape.is(Shape::Kind::Scalar) ? describe(shape.scalar) : schema.describe(shape);
          ledger.push_back(
              {fact.feature == Feature::Unresolved ? Cause::TypeUnresolved : Cause::TypeApproximated,
               field_subject(type.path, field.name),
               fmt::format("Native type '{}' was approximated as {}; the exact native type is preserved in "
                           "the vendor metadata mixin.",
                           fact.value.text(), pascal_case(nearest)),
               field.where.position()});
        }
      });
    }
  }
}

class CatalogReader {
 public:
  explicit CatalogReader(const TakePiece& take) : take_(take) {}

  void add(const Source& source) {
    const Value& envelope = envelopes_.emplace_back(read_envelope(source));
    for (const Value& item : items_of(envelope)) {
      const Declaration declaration{&item, &envelope};
      if (std::optional<Estate> piece = read_declared(declaration)) add(std::move(*piece), declaration);
    }
    if (envelope["syncCatalog"].is_object()) check_connection(envelope, reading_.findings);
  }

  Reading finish() {
    reading_.facts.add("streams", std::to_string(firsts_.size()));
    reading_.facts.add("fields", std::to_string(fields_));
    return std::move(reading_);
  }

 private:
  struct Declaration {
    const Value* item;
    const Value* envelope;
    std::string digest{};  // once another has its name
  };

  static std::string digest_of(const Estate& piece) { return Digests(piece.schema).of(piece.datasets.front().type); }

  std::optional<Estate> read_declared(const Declaration& declaration) {
    std::optional<Estate> piece;
    visit_entry(*declaration.item, *declaration.envelope, native_types_.bare_properties(),
                [&](const Entry& entry) { piece = read_stream(entry, native_types_); });
    return piece;
  }

  void add(Estate piece, const Declaration& declaration) {
    const Type& stream = piece.type_of(piece.datasets.front());
    const auto [first, is_new] = firsts_.try_emplace(stream.path, declaration);
    if (!is_new) return require_same(first->second, piece);
    fields_ += stream.elements.size();
    add_approximations(piece.schema, reading_.lossiness);
    take_(std::move(piece));
  }

  // Pages may overlap, but two streams of one name that differ leave no way to tell which is meant.
  void require_same(Declaration& first, const Estate& piece) {
    if (first.digest.empty()) first.digest = digest_of(read_declared(first).value());
    const Type& stream = piece.type_of(piece.datasets.front());
    if (first.digest != digest_of(piece))
      throw InputError(stream.where, fmt::format("The stream '{}' is declared twice, and differently.", stream.path));
  }

  const TakePiece& take_;
  NativeTypes native_types_;
  std::deque<Value> envelopes_;
  std::unordered_map<std::string, Declaration> firsts_;  // by subject
  std::size_t fields_ = 0;
  Reading reading_;
};

Reading read_each(const std::vector<Artifact>& artifacts, const TakePiece& take) {
  CatalogReader reader(take);
  for (const Artifact& artifact : artifacts) reader.add(*artifact.source);
  return reader.finish();
}

Reading read(const std::vector<Artifact>& artifacts) {
  return gather([&](const TakePiece& take) { return read_each(artifacts, take); });
}

bool recognises(const Source& source) {
  const auto has = [&](const char* key) { return source.text().find(key) != std::string::npos; };
  return has(R"("streams")") && (has(R"("json_schema")") || has(R"("jsonSchema")")) && reads_as(connector(), source);
}

}  // namespace

// Only a connection says in which schema a stream lands, and none says in which database.
std::optional<TableName> table_of(const Type& stream) {
  const Value& metadata = find(stream.facts, Feature::Mixin)->value;
  const std::string definition = lower_case(metadata["namespace_definition"].text());
  std::string schema = definition == "source" ? stream.scope : "";
  if (is_one_of(definition, {"customformat", "custom_format"}))
    schema = replace_all(metadata["namespace_format"].text(), "${SOURCE_NAMESPACE}", stream.scope);
  return TableName{"", to_word(schema), to_word(metadata["prefix"].text() + stream.name)};
}

Connector connector() {
  return {.name = kVendor,
          .title = "Airbyte",
          .default_estate = "airbyte-connection",
          .artifacts = kArtifacts,
          .read = read,
          .rules = rules(),
          .read_each = read_each,
          .table_of = table_of,
          .landed_name = to_word,
          .review = review,
          .recognises = recognises};
}

}  // namespace coremodels::airbyte
