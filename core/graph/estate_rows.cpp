#include "core/graph/estate_rows.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "core/graph/edge_rows.hpp"
#include "core/model/node_json.hpp"
#include "core/model/subjects.hpp"
#include "core/model/walk.hpp"
#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

// How a definition refers to a dataset. A nested type is referred to by its part, which starts with a dot.
std::string reference_to(const std::string& subject) { return "dataset:" + subject; }

// Gives the type and field rows of one subject at a time.
class RowWriter {
 public:
  RowWriter(const Estate& estate, VisitRow visit)
      : estate_(estate), visit_(std::move(visit)), names_(estate.schema.types.size()) {
    for (const Dataset& dataset : estate.datasets) names_[dataset.type] = reference_to(estate.type_of(dataset).path);
  }

  void write_whole() {
    const Schema& schema = estate_.schema;
    Type whole;
    whole.name = schema.name;
    whole.facts = schema.facts;
    Value extra = Value::object();
    if (!schema.format.empty()) extra.add("format", schema.format);
    if (schema.root && !names_[*schema.root].empty()) extra.add("root", names_[*schema.root]);
    if (schema.tells_absent_from_null) extra.add("tellsAbsentFromNull", true);
    if (!estate_.evidence.empty())
      extra.add("artifacts", Value::strings({estate_.evidence.begin(), estate_.evidence.end()}));
    write_closure(whole, extra);
  }

  void write(const Dataset& dataset) {
    Value extra = Value::object();
    if (!dataset.declares_fields) extra.add("fieldsUnknown", true);
    if (!dataset.evidence.empty()) extra.add("evidence", dataset.evidence);
    write_closure(estate_.type_of(dataset), extra);
  }

  // Both are of the subject that was written last.
  const std::vector<TypeId>& nested_types() const { return nested_; }
  const std::vector<TypeId>& datasets_used() const { return datasets_used_; }

 private:
  void write_closure(const Type& top, const Value& extra) {
    subject_ = top.path;
    nested_.clear();
    datasets_used_.clear();
    write_type(top, "", extra);
    // It grows as it is walked.
    for (std::size_t next = 0; next < nested_.size(); ++next) {  // NOLINT(modernize-loop-convert)
      write_type(estate_.schema.types[nested_[next]], names_[nested_[next]], {});
    }
    for (const TypeId id : nested_) names_[id].clear();
    uses_of_part_ = {};
  }

  // A nested type is named after the first field that uses it, or `*` if that is no field.
  void name_nested(const auto& node, const std::string& owner, const Element* field) {
    walk(node, [&](const Shape& shape) {
      if (!shape.is(Shape::Kind::Reference)) return;
      std::string& name = names_[shape.target];
      if (!name.empty() && name.front() != '.') datasets_used_.push_back(shape.target);
      if (!name.empty()) return;
      const std::string part = owner + "." + (field != nullptr ? subject_part(field->name) : "*");
      const std::size_t uses = ++uses_of_part_[part];
      name = uses == 1 ? part : fmt::format("{}.*{}", part, uses);
      nested_.push_back(shape.target);
    });
  }

  bool may_have_namesakes(const Type& type) {
    hashes_.clear();
    for (const Element& element : type.elements) hashes_.push_back(std::hash<std::string>()(element.name));
    std::ranges::sort(hashes_);
    return std::ranges::adjacent_find(hashes_) != hashes_.end();
  }

  // Leaves their keys in `order_`.
  void write_fields(const Type& type, const std::string& part) {
    const bool needs_care = may_have_namesakes(type);
    std::unordered_set<std::string> taken;
    std::string key;
    order_.clear();
    for (const Element& element : type.elements) {
      name_nested(element, part, &element);
      text_.clear();
      open_definition(text_, element, names_);
      key = element.name;
      while (needs_care && !taken.insert(key).second) key += '\'';
      if (key.size() != element.name.size()) append_json_string(text_ += R"(,"name":)", element.name);
      append_json_string(order_ += order_.empty() ? '[' : ',', key);
      visit_({"", "", subject_, "field", part, key, text_ += '}'});
    }
  }

  void write_type(const Type& type, const std::string& part, const Value& extra) {
    write_fields(type, part);
    for (const Fact& fact : type.facts) name_nested(fact, part, nullptr);
    name_nested(type.aliased, part, nullptr);
    text_.clear();
    open_definition(text_, type, names_);
    append_json_string(text_ += R"(,"name":)", type.name);
    if (type.imported) text_ += R"(,"imported":true)";
    if (type.enclosing && !names_[*type.enclosing].empty())
      append_json_string(text_ += R"(,"within":)", names_[*type.enclosing]);
    if (!order_.empty()) text_.append(R"(,"fields":)").append(order_) += ']';
    for (const Member& member : extra.members())
      text_ += fmt::format(R"(,"{}":{})", member.key, compact_json(member.value));
    visit_({"", "", subject_, "type", part, "", text_ += '}'});
  }

  const Estate& estate_;
  VisitRow visit_;
  std::vector<std::string> names_;  // of the datasets, and of the nested types of the one being written
  std::string subject_;
  std::vector<TypeId> nested_;
  std::vector<TypeId> datasets_used_;
  std::map<std::string, std::size_t> uses_of_part_;
  std::vector<std::size_t> hashes_;
  std::string order_;
  std::string text_;
};

bool is_top_type(const Row& row) { return row.kind == "type" && row.part.empty(); }

class RowReader {
 public:
  explicit RowReader(const EstateRows& rows) : rows_(rows), unread_(rows.begin()) {}

  Estate run(const std::vector<std::string>& order, const FieldScan& scan_fields) {
    for (const std::string& subject : order) declare(subject);
    for (const auto& [subject, rows] : rows_) declare(subject);
    std::vector<Row> fields;
    scan_fields([&](Row row) {
      if (!fields.empty() && fields.front().dataset != row.dataset) read_up_to(fields);
      fields.push_back(std::move(row));
    });
    if (!fields.empty()) read_up_to(fields);
    for (; unread_ != rows_.end(); ++unread_) read(unread_->second);
    return std::move(estate_);
  }

 private:
  // Reads the datasets that sort before that of `fields`, then that one, and empties `fields`.
  void read_up_to(std::vector<Row>& fields) {
    const std::string subject = fields.front().dataset;
    for (; unread_ != rows_.end() && unread_->first <= subject; ++unread_) {
      if (unread_->first < subject) {
        read(unread_->second);
      } else {
        fields.insert(fields.end(), unread_->second.begin(), unread_->second.end());
      }
    }
    read(fields);
    fields.clear();
  }

  // Most columns of an estate have one of a few definitions.
  const Value& parsed(const std::string& text) {
    constexpr std::size_t kMostRemembered = 4096;
    if (const auto known = parsed_.find(text); known != parsed_.end()) return known->second;
    if (parsed_.size() == kMostRemembered) parsed_.clear();
    Value& definition = parsed_.emplace(text, parse_stored_json(text)).first->second;
    if (Value* mixins = definition.find("mixins")) {
      for (Member& mixin : mixins->edit_members()) mixin.value.share();
    }
    return definition;
  }

  void declare(const std::string& subject) {
    const auto found = rows_.find(subject);
    if (subject.empty() || found == rows_.end() ||
        std::none_of(found->second.begin(), found->second.end(), is_top_type))
      return;
    if (types_.try_emplace(reference_to(subject), estate_.schema.types.size()).second)
      estate_.datasets.push_back({estate_.schema.add({})});
  }

  Type& type_at(const Row& row) {
    if (row.part.empty() && row.dataset.empty()) return whole_;
    const auto found = types_.find(row.part.empty() ? reference_to(row.dataset) : row.part);
    if (found == types_.end()) throw InputError(fmt::format("A field of '{}' has no type.", row.dataset));
    return estate_.schema.types[found->second];
  }

  // Fields sort before their types, so each type finds its own.
  void read(const std::vector<Row>& rows) {
    for (const Row& row : rows) {
      if (row.kind == "type" && !row.part.empty()) types_[row.part] = estate_.schema.add({});
    }
    std::map<std::string_view, std::map<std::string_view, Element>> fields;
    for (const Row& row : rows) {
      if (row.kind == "lineage") {
        estate_.lineage.push_back(edge_of(row));
        continue;
      }
      const Value& definition = parsed(row.value);
      if (row.kind == "field") {
        Element& element = fields[row.part][row.name];
        element.name = definition["name"].is_string() ? definition["name"].text() : row.name;
        type_at(row);
        read_definition(definition, types_, element);
      } else {
        read_type(row, definition, fields[row.part]);
      }
    }
    for (const Row& row : rows) {
      if (row.kind == "type" && !row.part.empty()) types_.erase(row.part);
    }
  }

  std::optional<TypeId> named(const Value& name) const {
    const auto found = types_.find(name.text());
    return found != types_.end() ? std::optional(found->second) : std::nullopt;
  }

  void read_type(const Row& row, const Value& definition, std::map<std::string_view, Element>& fields) {
    Type& type = type_at(row);
    read_definition(definition, types_, type);
    type.name = definition["name"].text();
    type.path = row.dataset + without_ordinals(row.part);
    type.imported = definition["imported"].is_true();
    type.enclosing = named(definition["within"]);
    type.elements.reserve(fields.size());
    for (const Value& name : definition["fields"].items()) {
      auto field = fields.extract(name.text());
      if (!field) throw InputError(fmt::format("It has lost the line of '{}'.", field_subject(type.path, name.text())));
      type.elements.push_back(std::move(field.mapped()));
    }
    for (auto& [name, element] : fields) type.elements.push_back(std::move(element));
    if (!row.part.empty()) return;
    if (row.dataset.empty()) return read_whole(definition);
    // The datasets were the first types to be added.
    Dataset& dataset = estate_.datasets[types_.at(reference_to(row.dataset))];
    dataset.declares_fields = !definition["fieldsUnknown"].is_true();
    dataset.evidence = definition["evidence"].text();
  }

  // `.a.*2.b` is `.a.b` to users. A `*` in a name is always within quotes.
  static std::string without_ordinals(std::string_view part) {
    std::vector<std::string> steps = split_subject(part);
    std::erase_if(steps, [](const std::string& step) { return step.size() > 1 && step[0] == '*'; });
    return join(steps, ".");
  }

  void read_whole(const Value& definition) {
    Schema& schema = estate_.schema;
    schema.name = whole_.name;
    schema.facts = std::move(whole_.facts);
    schema.format = definition["format"].text();
    schema.root = named(definition["root"]);
    schema.tells_absent_from_null = definition["tellsAbsentFromNull"].is_true();
    for (const Value& name : definition["artifacts"].items()) estate_.evidence.insert(name.text());
  }

  const EstateRows& rows_;
  EstateRows::const_iterator unread_;
  std::unordered_map<std::string, Value> parsed_;
  Estate estate_;
  Type whole_;
  TypesById types_;  // the datasets, and the nested types of the one being read
};

}  // namespace

EstateRows rows_of(const Estate& estate) {
  EstateRows all;
  std::vector<Row>* list = &all[""];
  RowWriter writer(estate, [&](const RowView& row) { list->push_back(row.copy()); });
  writer.write_whole();
  for (const Dataset& dataset : estate.datasets) {
    const Type& type = estate.type_of(dataset);
    if (type.path.empty()) throw InputError(type.where, "A dataset has an empty name.");
    list = &all[type.path];
    list->reserve(type.elements.size() + 1);
    writer.write(dataset);
  }
  for (const Edge& edge : estate.lineage) all[edge.to].push_back(row_of(edge));
  for (auto& [subject, rows] : all) {
    std::sort(rows.begin(), rows.end());
    rows.erase(std::unique(rows.begin(), rows.end(),
                           [](const Row& a, const Row& b) {
                             return a.kind == "lineage" && b.kind == a.kind && a.part == b.part;
                           }),
               rows.end());
  }
  return all;
}

void RowsDigest::add(const RowView& row) {
  XXH64_hash_t key = 0;
  for (const std::string_view part : {row.kind, row.part, row.name})
    key = XXH3_64bits_withSeed(part.data(), part.size(), key);
  const XXH128_hash_t hash = XXH3_128bits_withSeed(row.value.data(), row.value.size(), key);
  low_ += hash.low64;
  high_ += hash.high64;
}

std::vector<DatasetDigest> digests_of(const Estate& estate) {
  std::vector<DatasetDigest> digests(estate.datasets.size());
  std::vector<DatasetDigest*> by_type(estate.schema.types.size());
  for (std::size_t at = 0; at < digests.size(); ++at) by_type[estate.datasets[at].type] = &digests[at];
  DatasetDigest* digest = nullptr;
  RowWriter writer(estate, [&](const RowView& row) { digest->rows.add(row); });
  for (const Dataset& dataset : estate.datasets) {
    digest = by_type[dataset.type];
    writer.write(dataset);
    digest->nested = writer.nested_types();
    for (const TypeId used : writer.datasets_used()) {
      if (used != dataset.type) digest->is_entangled = by_type[used]->is_entangled = true;
    }
  }
  const DatasetsBySubject datasets = estate.lineage.empty() ? DatasetsBySubject() : datasets_by_subject(estate);
  for (const Edge& edge : estate.lineage) {
    if (const auto reader = datasets.find(edge.to); reader != datasets.end())
      by_type[reader->second]->rows.add(view_of(row_of(edge)));
  }
  return digests;
}

Estate estate_of(const EstateRows& rows, const std::vector<std::string>& order, const FieldScan& scan_fields) {
  return RowReader(rows).run(order, scan_fields);
}

}  // namespace coremodels
