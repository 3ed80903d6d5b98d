#include "formats/odm/cdisc.hpp"

#include <fmt/core.h>

#include <map>

#include "core/model/naming.hpp"
#include "core/text/error.hpp"
#include "core/text/limits.hpp"
#include "core/text/strings.hpp"
#include "core/transform/context.hpp"
#include "formats/odm/items.hpp"

namespace coremodels::odm {
namespace {

using Units = std::unordered_map<std::string, std::string>;

bool holds_data(const XmlElement& element) {
  return is_one_of(element.name, {"ClinicalData", "AdminData", "ReferenceData", "Association", "SubjectData"});
}

// `ItemGroupRef` names an `ItemGroupDef` by its `ItemGroupOID`.
std::string kind_of(const XmlElement& element) {
  const bool has_suffix = element.name.ends_with("Def") || element.name.ends_with("Ref");
  return element.name.substr(0, element.name.size() - (has_suffix ? 3 : 0));
}

std::string key_of(const XmlElement& element) {
  const std::string kind = kind_of(element);
  return kind + " " + attribute_of(element, element.name.ends_with("Ref") ? kind + "OID" : "OID");
}

std::vector<const XmlElement*> take_references(Definition& holder) {
  return holder.take_children({"StudyEventGroupRef", "StudyEventRef", "FormRef", "ItemGroupRef", "ItemRef"});
}

// The definitions of one MetaDataVersion, with those that it includes.
struct Catalogue {
  void add(const XmlElement& definition) {
    const auto [entry, is_new] = index.try_emplace(key_of(definition), in_order.size());
    if (is_new) in_order.emplace_back();
    in_order[entry->second] = &definition;
  }
  const XmlElement* find(const XmlElement& reference) const {
    const auto found = index.find(key_of(reference));
    return found != index.end() ? in_order[found->second] : nullptr;
  }

  std::vector<const XmlElement*> in_order;
  std::unordered_map<std::string, std::size_t> index;
};

// A Name is for people, and need not be there or be unique. The OID stands in, and the one not chosen is a fact.
std::string take_name(Definition& definition, bool is_shared, NameScope& names, Facts& facts) {
  const std::string label = definition.take("Name");
  const std::string oid = definition.take("OID");
  const bool is_usable = !label.empty() && !is_shared && names.is_free(label);
  std::string name = names.claim(is_usable || oid.empty() ? label : oid);
  if (!label.empty() && label != name) facts.emplace_back(Feature::Label, label, definition.where());
  if (!oid.empty() && oid != name) facts.emplace_back(Feature::Aliases, Value::strings({oid}), definition.where());
  return name;
}

class VersionReader {
 public:
  VersionReader(Schema& schema, const Catalogue& catalogue, const Units& units, std::string scope)
      : schema_(schema), catalogue_(catalogue), references_{schema, code_lists_, units}, scope_(std::move(scope)) {}

  void read() {
    for (const XmlElement* element : catalogue_.in_order) ++bearers_[label_of(*element)];
    std::deque<std::pair<Definition, TypeId>> records;
    for (const XmlElement* element : catalogue_.in_order) {
      if (element->name == "ItemDef") continue;
      Definition definition(*element);
      const TypeId id = types_[element] = declare(*element, definition);
      if (element->name != "CodeList") {
        records.emplace_back(std::move(definition), id);
        continue;
      }
      code_lists_[attribute_of(*element, "OID")] = id;
      definition.take("Variable", kRedcap);
      read_code_list(definition, schema_.types[id]);
      definition.note_rest(schema_.types[id].facts);
    }
    for (auto& [definition, id] : records) read_record(definition, schema_.types[id]);
    gather_ungrouped_items();
  }

 private:
  static std::string label_of(const XmlElement& element) { return element.name + " " + attribute_of(element, "Name"); }

  TypeId add_type(Type type) {
    type.scope = scope_;
    type.path = type.qualified_name();
    return schema_.add(std::move(type));
  }

  TypeId declare(const XmlElement& element, Definition& definition) {
    Type type;
    type.where = element.where;
    type.name = element.name == "Protocol" ? names_.claim("Protocol")
                                           : take_name(definition, bearers_[label_of(element)] > 1, names_, type.facts);
    add_texts(type.facts, Feature::Description, definition.take_text("Description"));
    definition.take_mappings(type.facts);
    return add_type(std::move(type));
  }

  void read_record(Definition& definition, Type& record) {
    std::vector<const XmlElement*> references = take_references(definition);
    put_in_order(references);
    NameScope names;
    std::multimap<std::int64_t, std::size_t> key;
    for (const XmlElement* element : references) {
      Definition reference(*element);
      if (const auto rank = reference.take_count("KeySequence")) key.emplace(*rank, record.elements.size());
      record.elements.push_back(read_reference(*element, reference, names));
    }
    add_key(key, record);
    definition.take("Repeating");  // said where the record is used
    definition.take_count("RepeatingLimit");
    definition.note_rest(record.facts);
  }

  static void add_key(const std::multimap<std::int64_t, std::size_t>& key, Type& record) {
    if (key.empty()) return;
    Value names;
    bool are_required = true;
    for (const auto& [rank, at] : key) {
      names.push(record.elements[at].name);
      are_required &= record.elements[at].required;
    }
    record.facts.emplace_back(are_required ? Feature::PrimaryKey : Feature::UniqueKey, std::move(names), record.where);
  }

  Element read_reference(const XmlElement& xml, Definition& reference, NameScope& names) {
    const std::string oid = reference.take(kind_of(xml) + "OID");
    const XmlElement* target = catalogue_.find(xml);
    Element element;
    element.where = xml.where;
    if (target == nullptr) {
      element.name = names.claim(oid);
      element.shape = undefined(kind_of(xml) + "Def", oid, xml.where);
    } else if (target->name == "ItemDef") {
      element = read_item_definition(*target, names);
    } else {
      element.name = names.claim(schema_.types[types_.at(target)].name);
      element.shape = part_shape(*target, xml.where);
    }
    element.required = reference.take_yes("Mandatory");
    if (const std::string condition = reference.take("CollectionExceptionConditionOID"); !condition.empty()) {
      element.facts
          .emplace_back(element.required ? Feature::NativeConstraint : Feature::NativeNote, condition, xml.where)
          .explanation = fmt::format("The field is {} unless '{}' holds; the target has no such condition.",
                                     element.required ? "required" : "collected", condition);
      element.required = false;
    }
    if (element.required && element.shape.is(Shape::Kind::List))
      element.shape.facts.emplace_back(Feature::MinItems, 1, xml.where);
    reference.take("OrderNumber");
    reference.take("Variable", kRedcap);
    reference.note_rest(element.facts);
    return element;
  }

  Shape part_shape(const XmlElement& target, Span where) {
    Definition part(target);
    Shape one = Shape::reference(types_.at(&target), where);
    if (is_one_of(lower_case(part.take("Repeating")), {"", "no"})) return one;
    Shape list = Shape::list(std::move(one), where);
    if (const auto limit = part.take_count("RepeatingLimit")) list.facts.emplace_back(Feature::MaxItems, *limit, where);
    return list;
  }

  Element read_item_definition(const XmlElement& xml, NameScope& names) {
    used_items_.insert(&xml);
    growth_.charge(xml.children.size() + xml.attributes.size(), xml.where);
    Definition item(xml);
    Element element;
    element.where = xml.where;
    element.name = take_name(item, false, names, element.facts);
    read_item(item, references_, element);
    item.note_rest(element.facts);
    return element;
  }

  // An item that no group uses is a field all the same.
  void gather_ungrouped_items() {
    Type record;
    NameScope names;
    for (const XmlElement* element : catalogue_.in_order) {
      if (element->name != "ItemDef" || used_items_.contains(element)) continue;
      record.elements.push_back(read_item_definition(*element, names));
    }
    if (record.elements.empty()) return;
    record.name = names_.claim("UngroupedItems");
    record.where = record.elements.front().where;
    add_type(std::move(record));
  }

  Schema& schema_;
  const Catalogue& catalogue_;
  std::unordered_map<std::string, TypeId> code_lists_;
  ItemReferences references_;
  std::string scope_;
  NameScope names_;
  std::unordered_map<std::string, int> bearers_;
  std::unordered_map<const XmlElement*, TypeId> types_;
  std::unordered_set<const XmlElement*> used_items_;
  GrowthBudget growth_;
};

class DocumentReader {
 public:
  Schema read(const XmlElement& root) {
    if (root.name == "ODM") {
      read_file(root);
    } else if (root.name == "Study") {
      read_study(root);
    } else if (root.name == "MetaDataVersion") {
      read_version(root, "");
    } else {
      throw InputError(root.where,
                       fmt::format("An ODM-XML document starts with <ODM>, but this one starts with <{}>.", root.name));
    }
    for (const Version& version : versions_) {
      VersionReader(schema_, version.catalogue, units_, versions_.size() > 1 ? version.oid : "").read();
    }
    return std::move(schema_);
  }

 private:
  struct Version {
    std::string oid;
    Catalogue catalogue;
  };

  void read_file(const XmlElement& root) {
    for (const XmlElement* study : Definition(root).take_children({"Study"})) read_study(*study);
    std::unordered_set<std::string_view> reported;
    for (const XmlElement& child : root.children) {
      if (!holds_data(child) || !reported.insert(child.name).second) continue;
      schema_.facts.emplace_back(Feature::Unread, Value(), child.where).explanation =
          fmt::format("{} holds data, not definitions, and is never read.", child.name);
    }
  }

  void read_study(const XmlElement& element) {
    Definition study(element);
    const std::string oid = study.take("OID");
    name_schema(study.take("StudyName"), study.take_text("Description"));
    for (const XmlElement* child : study.take_children({"GlobalVariables"})) {
      Definition globals(*child);
      const std::vector<Translation> names = globals.take_text("StudyName");
      name_schema(names.empty() ? "" : names.front().text, globals.take_text("StudyDescription"));
      globals.note_rest(schema_.facts);
    }
    for (const XmlElement* basics : study.take_children({"BasicDefinitions"})) {
      for (const XmlElement* unit : Definition(*basics).take_children({"MeasurementUnit"})) {
        const std::vector<Translation> symbols = Definition(*unit).take_text("Symbol");
        units_[attribute_of(*unit, "OID")] = symbols.empty() ? attribute_of(*unit, "Name") : symbols.front().text;
      }
    }
    for (const XmlElement* version : study.take_children({"MetaDataVersion"})) read_version(*version, oid);
    study.note_rest(schema_.facts);
  }

  void name_schema(const std::string& name, const std::vector<Translation>& description) {
    if (schema_.name.empty()) schema_.name = name;
    add_texts(schema_.facts, has(schema_.facts, Feature::Description) ? Feature::Comment : Feature::Description,
              description);
  }

  void read_version(const XmlElement& element, const std::string& study_oid) {
    Definition metadata(element);
    Version version{metadata.take("OID"), {}};
    name_schema(metadata.take("Name"), metadata.take_text("Description"));
    for (const XmlElement* include : metadata.take_children({"Include"})) take_over(*include, version.catalogue);
    for (const XmlElement* definition : metadata.take_children(
             {"Protocol", "StudyEventGroupDef", "StudyEventDef", "FormDef", "ItemGroupDef", "ItemDef", "CodeList"})) {
      Definition parts(*definition);
      // A step of the study with nothing to fill in describes no data.
      if (is_one_of(definition->name, {"Protocol", "StudyEventGroupDef"}) && take_references(parts).empty()) {
        schema_.facts.emplace_back(Feature::NativeNote, attribute_of(*definition, "Name"), definition->where,
                                   definition->name);
      } else {
        version.catalogue.add(*definition);
      }
    }
    metadata.note_rest(schema_.facts);
    by_oid_[{study_oid, version.oid}] = versions_.size();
    versions_.push_back(std::move(version));
  }

  void take_over(const XmlElement& include, Catalogue& catalogue) {
    const std::string oid = attribute_of(include, "MetaDataVersionOID");
    const auto found = by_oid_.find({attribute_of(include, "StudyOID"), oid});
    if (found == by_oid_.end()) {
      schema_.facts.emplace_back(Feature::Import, oid, include.where).explanation =
          fmt::format("The included MetaDataVersion '{}' is not in this file.", oid);
      return;
    }
    catalogue = versions_[found->second].catalogue;
    included_.charge(catalogue.in_order.size(), include.where);
  }

  Schema schema_;
  Units units_;
  std::vector<Version> versions_;
  std::map<std::pair<std::string, std::string>, std::size_t> by_oid_;  // of the study and the version
  GrowthBudget included_;
};

}  // namespace

bool is_cdisc(const Source& source) {
  try {
    const XmlElement root = parse_xml(source, [](const XmlElement& /*element*/) { return true; });
    return root.name == "ODM" || root.space.find("cdisc.org/ns/odm") != std::string::npos;
  } catch (const InputError&) {
    return source.bytes().find("<ODM") != std::string::npos;
  }
}

Schema read_cdisc(const Source& source) {
  Schema schema = DocumentReader().read(parse_xml(source, holds_data));
  if (schema.name.empty()) schema.name = stem_of(source.name());
  return schema;
}

}  // namespace coremodels::odm
