#include "formats/odm/items.hpp"

#include <fmt/core.h>

#include <array>

#include "core/model/bounds.hpp"
#include "core/text/number.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::odm {
namespace {

using enum Primitive;

struct DataType {
  std::string_view name;  // in lower case
  Scalar scalar;
  bool is_exact = true;
};

// Any other, such as a partial date, is text of a form that the model does not have.
constexpr auto kDataTypes = std::to_array<DataType>({
    {"text", {String}},
    {"string", {String}},
    {"uri", {String}},
    {"integer", {Integer}},
    {"float", Scalar::floating(0)},
    {"double", Scalar::floating(64)},
    {"decimal", {Decimal}},
    {"boolean", {Boolean}},
    {"date", {Date}},
    {"time", {Time}},
    {"datetime", {Timestamp}},
    {"durationdatetime", {Duration}},
    {"base64binary", {Bytes}},
    {"hexbinary", {Bytes}, false},
    {"hexfloat", Scalar::floating(64), false},
    {"base64float", Scalar::floating(64), false},
});

constexpr std::array kComparators{std::pair("GE", Feature::Minimum), std::pair("GT", Feature::ExclusiveMinimum),
                                  std::pair("LE", Feature::Maximum), std::pair("LT", Feature::ExclusiveMaximum)};

constexpr std::int64_t kMostDigits = 38;
constexpr std::int64_t kRedcapUnlimited = 999;

Shape read_data_type(Definition& definition) {
  const std::string name = definition.take("DataType");
  const std::string wanted = lower_case(name);
  const auto* type = find_where(kDataTypes, [&](const DataType& row) { return row.name == wanted; });
  const bool is_known = type != nullptr;
  Shape shape = Shape::of(is_known ? type->scalar : Scalar{}, definition.where());
  if (is_known && type->name == "uri") shape.facts.emplace_back(Feature::Format, "uri", shape.where);
  if (!name.empty() && !(is_known && type->is_exact)) shape.facts.emplace_back(Feature::NativeType, name, shape.where);
  return shape;
}

// None unless each text is a value of the shape's type.
std::optional<Value> values_of(const std::vector<std::string>& texts, const Shape& shape) {
  Value values = Value::array();
  for (const std::string& text : texts) {
    if (!shape.scalar.is_numeric()) {
      values.push(text);
      continue;
    }
    std::optional<std::string> number = json_number(text);
    if (!number || (shape.is(Integer) && !Number(*number).is_integer())) return std::nullopt;
    values.push(Value::number(std::move(*number)));
  }
  return values;
}

void read_range_check(const XmlElement& element, bool has_several_units, Shape& shape, Facts& notes) {
  Definition check(element);
  const std::string comparator = upper_case(check.take("Comparator"));
  const bool is_soft = lower_case(check.take("SoftHard")) == "soft";
  const bool is_for_one_unit = !check.take_children({"MeasurementUnitRef"}).empty() && has_several_units;
  std::vector<std::string> texts;
  for (const XmlElement* value : check.take_children({"CheckValue"})) texts.emplace_back(trim(value->text));
  const std::string rule =
      texts.empty() ? "by a formal expression" : comparator + " " + abbreviate(join(texts, ", "), 80);
  if (is_soft) {
    notes.emplace_back(Feature::NativeNote, rule, element.where, "RangeCheck").explanation =
        fmt::format("The soft range check {} only warns, so it is no constraint.", rule);
    return;
  }

  const bool is_testable = shape.is(Shape::Kind::Scalar) && !shape.is(Boolean) && !is_for_one_unit && !texts.empty();
  const std::optional<Value> values = is_testable ? values_of(texts, shape) : std::nullopt;
  const auto* bound = find_where(kComparators, [&](auto row) { return row.first == comparator; });
  if (values && bound != nullptr && shape.scalar.is_numeric() && texts.size() == 1) {
    shape.facts.emplace_back(bound->second, values->items().front(), element.where);
  } else if (values && is_one_of(comparator, {"EQ", "IN"})) {
    shape.facts.emplace_back(Feature::AllowedValues, *values, element.where);
  } else {
    shape.facts.emplace_back(Feature::NativeConstraint, rule, element.where, "RangeCheck").explanation =
        fmt::format("The range check {} is not enforced.", rule);
    return;
  }
  check.note_rest(notes);
}

// An integer's Length is its number of digits.
void limit_digits(std::int64_t digits, Shape& shape) {
  const std::string nines(static_cast<std::size_t>(digits), '9');
  const Range stated = range_of(shape);
  if (!stated.least || *stated.least < Number("-" + nines)) {
    shape.facts.emplace_back(Feature::Minimum, Value::number("-" + nines), shape.where);
  }
  if (!stated.greatest || *stated.greatest > Number(nines)) {
    shape.facts.emplace_back(Feature::Maximum, Value::number(nines), shape.where);
  }
}

void read_size(Definition& item, bool is_from_redcap, Shape& shape) {
  std::optional<std::int64_t> length = item.take_count("Length");
  std::optional<std::int64_t> scale = item.take_count("SignificantDigits");
  if (length == 0 || (is_from_redcap && length == kRedcapUnlimited)) length.reset();
  if (!shape.is(Shape::Kind::Scalar) || shape.is(Boolean) || shape.scalar.kind >= Date) return;  // the type has a size
  const bool is_decimal = shape.is(Decimal) || shape.scalar == Scalar::floating(0);
  if (length && shape.is(String)) {
    shape.facts.emplace_back(Feature::MaxLength, *length, shape.where);
  } else if (length && *length <= kMostDigits && shape.is(Integer)) {
    limit_digits(*length, shape);
  } else if (length && *length <= kMostDigits && is_decimal && scale && *scale <= *length) {
    shape.scalar = Scalar::decimal(static_cast<int>(*length), static_cast<int>(*scale));
  } else {
    if (length) shape.facts.emplace_back(Feature::NativeConstraint, *length, shape.where, "Length");
    if (scale) shape.facts.emplace_back(Feature::NativeNote, *scale, shape.where, "SignificantDigits");
  }
}

void refer_to_code_list(const XmlElement& reference, const ItemReferences& references, Shape& shape) {
  const std::string oid = attribute_of(reference, "CodeListOID");
  if (const auto found = references.code_lists.find(oid); found != references.code_lists.end()) {
    const Type& list = references.schema.types[found->second];
    const bool lists_nothing = list.is(Type::Kind::Alias) && has(list.aliased.facts, Feature::NativeConstraint);
    if (!lists_nothing) {
      shape = Shape::reference(found->second, shape.where);
      return;
    }
  }
  shape.facts.emplace_back(Feature::NativeConstraint, oid, reference.where, "CodeListRef").explanation =
      fmt::format("The codes of '{}' are not in the file, so any {} passes.", oid, describe(shape.scalar));
}

void read_redcap(Definition& item, Element& element) {
  const std::string validation = item.take("TextValidationType", kRedcap);
  if (validation == "email" && element.shape.is(String)) {
    element.shape.facts.emplace_back(Feature::Format, "email", item.where());
  } else if (!validation.empty() && element.shape.is(String)) {  // any other is said by the data type
    element.shape.facts.emplace_back(Feature::NativeConstraint, validation, item.where(), "TextValidationType");
  }
  const std::string note = item.take("FieldNote", kRedcap);
  if (!note.empty()) element.facts.emplace_back(Feature::Comment, note, item.where());
}

// "0 = No; 1 = Yes", in each language.
std::vector<Translation> legend_of(const std::vector<Term>& terms) {
  std::vector<Translation> legends;
  std::unordered_map<std::string_view, std::size_t> by_language;
  for (const Term& term : terms) {
    for (const Fact& fact : term.facts) {
      if (fact.feature != Feature::Description) continue;
      const auto [entry, is_new] = by_language.try_emplace(fact.key, legends.size());
      if (is_new) legends.push_back({fact.key, "", fact.where});
      legends[entry->second].text += fmt::format("{}{} = {}", is_new ? "" : "; ", term.name, fact.value.text());
    }
  }
  return legends;
}

std::vector<Term> read_terms(Definition& list) {
  std::vector<const XmlElement*> entries = list.take_children({"CodeListItem", "EnumeratedItem"});
  put_in_order(entries);
  std::vector<Term> terms;
  std::unordered_set<std::string> seen;
  for (const XmlElement* element : entries) {
    Definition entry(*element);
    Term term;
    term.where = element->where;
    term.name = entry.take("CodedValue");
    entry.take("OrderNumber");
    std::vector<Translation> decodes = entry.take_text("Decode");
    if (decodes.size() == 1 && decodes.front().text == term.name) decodes.clear();
    add_texts(term.facts, Feature::Description, decodes);
    add_texts(term.facts, decodes.empty() ? Feature::Description : Feature::Comment, entry.take_text("Description"));
    entry.take_mappings(term.facts);
    entry.note_rest(term.facts);
    if (seen.insert(term.name).second) terms.push_back(std::move(term));
  }
  return terms;
}

}  // namespace

void read_item(Definition& item, const ItemReferences& references, Element& element) {
  const std::vector<Translation> descriptions = item.take_text("Description");
  add_texts(element.facts, Feature::Description, descriptions);
  add_texts(element.facts, descriptions.empty() ? Feature::Description : Feature::Label, item.take_text("Question"));
  item.take_mappings(element.facts);

  Shape& shape = element.shape = read_data_type(item);
  for (const XmlElement* reference : item.take_children({"CodeListRef"}))
    refer_to_code_list(*reference, references, shape);
  const std::vector<const XmlElement*> units = item.take_children({"MeasurementUnitRef"});
  for (const XmlElement* unit : units) {
    const std::string oid = attribute_of(*unit, "MeasurementUnitOID");
    const auto found = references.units.find(oid);
    element.facts.emplace_back(Feature::NativeNote, found != references.units.end() ? found->second : oid, unit->where,
                               "unit");
  }
  for (const XmlElement* check : item.take_children({"RangeCheck"})) {
    read_range_check(*check, units.size() > 1, shape, element.facts);
  }
  read_size(item, !item.take("Variable", kRedcap).empty(), shape);
  read_redcap(item, element);
}

void read_code_list(Definition& list, Type& type) {
  Shape shape = read_data_type(list);
  std::vector<Term> terms = read_terms(list);
  const auto codes = collect(terms, &Term::name);
  const std::optional<Value> values = values_of(codes, shape);
  if (!terms.empty() && !shape.is(Boolean) && !(shape.scalar.is_numeric() && values)) {
    type.kind = Type::Kind::Taxonomy;
    type.terms = std::move(terms);
    return;
  }
  if (terms.empty()) {
    shape.facts.emplace_back(Feature::NativeConstraint, Value(), shape.where, "ExternalCodeList").explanation =
        "The codes are kept outside the file, so they are not enforced.";
  } else if (values && !shape.is(Boolean)) {
    shape.facts.emplace_back(Feature::AllowedValues, *values, shape.where);
  }
  add_texts(type.facts, has(type.facts, Feature::Description) ? Feature::Comment : Feature::Description,
            legend_of(terms));
  for (Term& term : terms) {
    for (const Fact& fact : take_if(term.facts, [](const Fact& f) { return f.feature != Feature::Description; })) {
      type.facts.emplace_back(Feature::NativeNote, fact.value, fact.where, term.name + ": " + fact.key);
    }
  }
  type.kind = Type::Kind::Alias;
  type.aliased = std::move(shape);
}

Shape undefined(std::string_view what, const std::string& oid, Span where) {
  Shape shape = Shape::any(where);
  shape.facts.emplace_back(Feature::Unresolved, oid, where).explanation =
      fmt::format("The file has no {} '{}', so any value stands in.", what, oid);
  return shape;
}

}  // namespace coremodels::odm
