#include <fmt/core.h>
#include <yaml.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/limits.hpp"
#include "core/text/peek.hpp"
#include "core/text/strings.hpp"
#include "core/text/yaml.hpp"
#include "core/text/yaml_stream.hpp"

namespace coremodels {
namespace {

std::string_view view(const yaml_char_t* text) { return text != nullptr ? reinterpret_cast<const char*>(text) : ""; }

// JSON's grammar, so that a number can be written back as it was spelled.
bool is_json_number(std::string_view text) {
  const auto skip = [&](std::string_view letters, std::size_t most) {
    const std::size_t count = std::min({text.find_first_not_of(letters), text.size(), most});
    text.remove_prefix(count);
    return count > 0;
  };
  const auto skip_digits = [&] { return skip("0123456789", text.size()); };
  skip("-", 1);
  if (!skip("0", 1) && !skip_digits()) return false;
  if (skip(".", 1) && !skip_digits()) return false;
  if (!skip("eE", 1)) return text.empty();
  skip("+-", 1);
  return skip_digits() && text.empty();
}

Value resolve_plain_scalar(std::string text) {
  if (is_one_of(text, {"", "~", "null", "Null", "NULL"})) return {};
  if (is_one_of(text, {"true", "True", "TRUE"})) return true;
  if (is_one_of(text, {"false", "False", "FALSE"})) return false;
  return is_json_number(text) ? Value::number(std::move(text)) : Value(std::move(text));
}

class YamlReader {
 public:
  YamlReader(const Source& source, RepeatedKeys* repeated) : source_(source), repeated_(repeated) {
    const std::string& text = source.text();  // it may throw, and then no destructor runs
    yaml_parser_initialize(&parser_);
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(text.data()), text.size());
  }
  ~YamlReader() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }
  YamlReader(const YamlReader&) = delete;
  YamlReader& operator=(const YamlReader&) = delete;

  std::vector<Value> read_documents(bool may_be_several) {
    std::vector<Value> documents;
    next();
    while (next() == YAML_DOCUMENT_START_EVENT) {
      next();
      Value content = read_node();
      next();
      if (content.is_null()) continue;  // a stray `---`
      if (!documents.empty() && !may_be_several)
        throw InputError(content.where, "The file holds more than one YAML document.");
      documents.push_back(std::move(content));
    }
    if (documents.empty()) throw InputError({&source_, 0}, "The file is empty.");
    return documents;
  }

 private:
  struct Anchored {
    Value value;
    std::size_t weight = 0;
    int height = 0;
  };

  yaml_event_type_t next() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) != 0) return event_.type;
    const bool in_bytes = parser_.error == YAML_READER_ERROR;
    const std::string_view problem = parser_.problem != nullptr ? parser_.problem : "out of memory";
    Span where = in_bytes ? Span{&source_, parser_.problem_offset} : span_of(parser_.problem_mark);
    if (problem.starts_with("mapping values") || problem.ends_with("':'")) where = unended_key_before(where);
    throw InputError(
        where, fmt::format("The document is not valid YAML: {}{}{}.", problem, parser_.context != nullptr ? " " : "",
                           parser_.context != nullptr ? parser_.context : ""));
  }

  // A colon before a no-break space ends no key, which the library notices only on the next line.
  Span unended_key_before(Span where) const {
    const std::string_view before = std::string_view(source_.text()).substr(0, where.offset);
    const auto colon = before.rfind(":" + std::string(kNoBreakSpace));
    if (colon == std::string_view::npos || std::ranges::count(before.substr(colon), '\n') > 1) return where;
    return {&source_, colon + 1};
  }

  // The library counts characters; marks come nearly in order, so a moving cursor converts them in linear time.
  Span span_of(const yaml_mark_t& mark) {
    const std::string& text = source_.text();
    for (; characters_ < mark.index && bytes_ < text.size(); ++characters_) {
      while (is_continuation_byte(text[++bytes_])) {
      }
    }
    for (; characters_ > mark.index; --characters_) {
      while (is_continuation_byte(text[--bytes_])) {
      }
    }
    return {&source_, bytes_};
  }

  void grow(std::size_t weight, Span where) {
    copied_ += weight;
    if (copied_ > kMaxGrowth) {
      throw InputError(where, fmt::format("YAML aliases expand past the limit of {} values.", kMaxGrowth));
    }
  }

  std::string scalar_text() const {
    return {reinterpret_cast<const char*>(event_.data.scalar.value), event_.data.scalar.length};
  }

  Value read_node() {
    const Span where = span_of(event_.start_mark);
    const DepthGuard guard(depth_, where);
    if (event_.type == YAML_ALIAS_EVENT) return read_alias(where);
    const std::size_t weight_before = weight_++;
    const int deepest_before = std::exchange(deepest_, depth_);
    std::string anchor;
    Value value;
    if (event_.type == YAML_SCALAR_EVENT) {
      constexpr std::size_t kBytesPerValue = 64;
      anchor = view(event_.data.scalar.anchor);
      weight_ += event_.data.scalar.length / kBytesPerValue;
      const bool plain = event_.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
      value = plain && view(event_.data.scalar.tag) != YAML_STR_TAG ? resolve_plain_scalar(scalar_text())
                                                                    : Value(scalar_text());
    } else if (event_.type == YAML_SEQUENCE_START_EVENT) {
      anchor = view(event_.data.sequence_start.anchor);
      value = Value::array();
      while (next() != YAML_SEQUENCE_END_EVENT) value.push(read_node());
    } else {
      anchor = view(event_.data.mapping_start.anchor);
      value = read_mapping();
    }
    value.where = where;
    if (!anchor.empty()) {
      grow(weight_ - weight_before, where);
      anchors_[anchor] = {value, weight_ - weight_before, deepest_ - depth_};
    }
    deepest_ = std::max(deepest_, deepest_before);
    return value;
  }

  Value read_alias(Span where) {
    const std::string name(view(event_.data.alias.anchor));
    const auto found = anchors_.find(name);
    if (found == anchors_.end()) {
      throw InputError(where, fmt::format("The document is not valid YAML: no anchor '{}' is complete here.", name));
    }
    grow(found->second.weight, where);
    weight_ += found->second.weight;
    deepest_ = std::max(deepest_, depth_ + found->second.height);
    if (deepest_ > kMaxDepth) refuse_nesting(where);
    return found->second.value;
  }

  Value read_mapping() {
    Value mapping = Value::object();
    std::vector<Value> merged;
    while (next() != YAML_MAPPING_END_EVENT) {
      const bool is_scalar = event_.type == YAML_SCALAR_EVENT;
      const bool merges = is_scalar && event_.data.scalar.style == YAML_PLAIN_SCALAR_STYLE && scalar_text() == "<<";
      std::string key = is_scalar ? scalar_text() : "";
      const Value key_node = read_node();
      if (key_node.is_array() || key_node.is_object()) throw InputError(key_node.where, "A YAML key must be text.");
      if (!is_scalar) key = key_node.text();
      next();
      Value value = read_node();
      if (!merges) {
        mapping.edit_members().push_back({std::move(key), std::move(value), key_node.where});
      } else if (value.is_array()) {
        merged.insert(merged.end(), value.items().begin(), value.items().end());
      } else {
        merged.push_back(std::move(value));
      }
    }
    keep_last_of_repeated_keys(mapping, repeated_);
    if (!merged.empty()) merge_into(mapping, merged);
    return mapping;
  }

  static void merge_into(Value& mapping, std::vector<Value>& merged) {
    std::unordered_set<std::string> keys;
    for (const Member& member : mapping.members()) keys.insert(member.key);
    for (Value& other : merged) {
      if (!other.is_object()) throw InputError(other.where, "The YAML merge key '<<' takes mappings only.");
      for (Member& member : other.edit_members()) {
        if (keys.insert(member.key).second) mapping.edit_members().push_back(std::move(member));
      }
    }
  }

  const Source& source_;
  RepeatedKeys* repeated_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
  std::unordered_map<std::string, Anchored> anchors_;
  std::size_t characters_ = 0;
  std::size_t bytes_ = 0;
  std::size_t weight_ = 0;
  std::size_t copied_ = 0;
  int depth_ = 0;
  int deepest_ = 0;
};

bool is_json(const Source& source) {
  const std::string name = lower_case(source.name());
  const std::string_view text = trim(source.text());
  const bool named_yaml = name.ends_with(".yaml") || name.ends_with(".yml");
  return !named_yaml && (name.ends_with(".json") || text.starts_with('{') || text.starts_with('['));
}

}  // namespace

Value parse_yaml(const Source& source, RepeatedKeys* repeated) {
  if (std::optional<Value> peeked = take_peeked(source, false, repeated)) return std::move(*peeked);
  return std::move(YamlReader(source, repeated).read_documents(false).front());
}

Value parse_json_or_yaml(const Source& source, RepeatedKeys* repeated) {
  return is_json(source) ? parse_json(source, repeated) : parse_yaml(source, repeated);
}

std::vector<Value> parse_documents(const Source& source, RepeatedKeys* repeated) {
  std::optional<Value> only = is_json(source) ? parse_json(source, repeated) : take_peeked(source, false, repeated);
  if (!only) return YamlReader(source, repeated).read_documents(true);
  std::vector<Value> documents;
  documents.push_back(std::move(*only));
  return documents;
}

const std::vector<Value>& peek_documents(const Source& source) {
  if (!source.peek) {
    Peek peek{.is_json = is_json(source)};
    peek.documents = parse_documents(source, &peek.repeated);
    source.peek = std::make_shared<Peek>(std::move(peek));
  }
  return source.peek->documents;
}

}  // namespace coremodels
