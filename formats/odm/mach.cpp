#include "formats/odm/mach.hpp"

#include <algorithm>
#include <unordered_map>

#include "core/model/naming.hpp"
#include "core/text/error.hpp"
#include "core/text/strings.hpp"
#include "core/transform/context.hpp"
#include "formats/odm/field_table.hpp"
#include "formats/odm/schema_blocks.hpp"

namespace coremodels::odm {
namespace {

using Kind = Block::Kind;

// "Product Type" in a heading is `ProductType` in a schema.
std::string identity_of(std::string_view name) { return lower_case(pascal_case(name)); }

// What a heading names: its last code span, else what follows its last colon.
std::string subject_of(const std::string& heading) {
  const std::vector<std::string> spans = code_spans(heading);
  const std::string text = plain_text(heading);
  return spans.empty() ? std::string(trim(text.substr(text.rfind(':') + 1))) : spans.back();
}

bool mentions(const Block& block, std::string_view word) {
  return lower_case(block.text).find(word) != std::string::npos;
}

struct Object {
  std::string name;
  const Block* table;
};

// The parts of a document that say something about its data.
struct Outline {
  explicit Outline(const std::vector<Block>& blocks) {
    for (const Block& block : blocks) {
      if (block.kind == Kind::Heading) enter(block);
      if (block.kind == Kind::Table) add_table(block);
      if (block.kind == Kind::Code) add_code(block);
      if (block.kind == Kind::Paragraph && purpose == nullptr && heading_ != nullptr &&
          mentions(*heading_, "purpose")) {
        purpose = &block;
      }
    }
  }

  std::string entity;
  bool names_entity = false;  // in backticks in its title, or in a heading "Object: X"
  const Block* purpose = nullptr;
  std::vector<Object> objects;
  std::vector<const Block*> schemas;
  const Block* first_sample = nullptr;

 private:
  void enter(const Block& heading) {
    heading_ = &heading;
    if (heading.level == 1 && entity.empty()) entity = subject_of(heading.text);
    if (heading.level <= schema_level_) schema_level_ = 0;
    const bool starts_schemas = mentions(heading, "schema") && heading.level > 1 && !mentions(heading, "sample");
    if (schema_level_ == 0 && starts_schemas) schema_level_ = heading.level;
    const bool names_object =
        identity_of(plain_text(heading.text).substr(0, plain_text(heading.text).find(':'))) == "object";
    names_entity |= names_object || (heading.level == 1 && (heading.text.ends_with('`') || mentions(heading, "mach ")));
    if (names_object || heading.level <= object_level_) object_level_ = names_object ? heading.level : 0;
    if (names_object)
      object_ = heading.text.find_first_of(":`") != std::string::npos ? subject_of(heading.text) : entity;
  }

  void add_table(const Block& table) {
    if (!is_field_table(table, object_level_ > 0)) return;
    const bool has_own_heading = heading_ != nullptr && heading_->level > 1 && !objects.empty();
    objects.push_back({object_level_ > 0 ? object_ : has_own_heading ? subject_of(heading_->text) : entity, &table});
  }

  void add_code(const Block& code) {
    if (schema_level_ > 0 && is_one_of(code.language, {"yaml", "yml"})) schemas.push_back(&code);
    if (first_sample == nullptr && code.language.starts_with("json")) first_sample = &code;
  }

  const Block* heading_ = nullptr;
  std::string object_;
  std::size_t object_level_ = 0;  // of the section that the reader is in; 0 outside any
  std::size_t schema_level_ = 0;
};

class Reader {
 public:
  Reader(const Source& source, const Outline& outline) : outline_(outline) {
    schema_.name = outline.entity.empty() ? stem_of(source.name()) : outline.entity;
  }

  Schema read() {
    read_schema_blocks(outline_.schemas, schema_);
    for (TypeId id = 0; id < schema_.types.size(); ++id) {
      const Type& type = schema_.types[id];
      if (!type.anonymous) names_.reserve(type.name);
      if (!type.anonymous && type.is(Type::Kind::Record)) records_.try_emplace(identity_of(type.name), id);
    }
    for (const Object& object : outline_.objects) {
      read_field_table(
          *object.table,
          schema_.types[record_for(object.name.empty() ? schema_.name : object.name, object.table->where)]);
    }
    if (const auto entity = records_.find(identity_of(schema_.name)); entity != records_.end())
      schema_.root = entity->second;
    describe_entity();
    if (outline_.first_sample != nullptr) {
      schema_.facts.emplace_back(Feature::Unread, Value(), outline_.first_sample->where).explanation =
          "The sample objects and the guidance around them are not read: no type is guessed from an example.";
    }
    return std::move(schema_);
  }

 private:
  TypeId record_for(const std::string& name, Span where) {
    const auto [entry, is_new] = records_.try_emplace(identity_of(name), schema_.types.size());
    if (!is_new) return entry->second;
    // A table does not say that there are no other fields.
    return schema_.add(Type::open_record(names_.claim(name), where));
  }

  void describe_entity() {
    if (outline_.purpose == nullptr) return;
    Facts& facts = schema_.root ? schema_.types[*schema_.root].facts : schema_.facts;
    facts.emplace_back(has(facts, Feature::Description) ? Feature::Comment : Feature::Description,
                       plain_text(outline_.purpose->text), outline_.purpose->where);
  }

  const Outline& outline_;
  Schema schema_;
  NameScope names_;
  std::unordered_map<std::string, TypeId> records_;
};

}  // namespace

bool is_mach(const Source& source) {
  const std::vector<Block> blocks = read_blocks(source);
  const Outline outline(blocks);
  // Any README may have a table of options or a YAML schema, and a guide may quote an entity.
  const bool has_practices =
      std::ranges::any_of(outline.objects, [](const Object& object) { return is_field_table(*object.table, false); });
  const bool has_definitions = !outline.schemas.empty() && std::ranges::any_of(blocks, [](auto& block) {
    return block.kind == Kind::Heading && mentions(block, "yaml schema definition");
  });
  return outline.names_entity && (has_practices || has_definitions);
}

Schema read_mach(const Source& source) {
  const std::vector<Block> blocks = read_blocks(source);
  const Outline outline(blocks);
  if (outline.objects.empty() && outline.schemas.empty()) {
    throw InputError({&source, 0},
                     "The document is not ODM-XML, and as MACH Markdown it has neither a table with the columns Field, "
                     "Description and Practice nor a YAML block under 'YAML Schema Definition'.");
  }
  return Reader(source, outline).read();
}

}  // namespace coremodels::odm
