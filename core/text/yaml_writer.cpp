#include <yaml.h>

#include <stdexcept>

#include "core/text/strings.hpp"
#include "core/text/yaml.hpp"

namespace coremodels {
namespace {

// Wider than any one reader's rules: numbers in every base, dates, times and YAML 1.1's words.
bool could_be_no_text(std::string_view text) {
  if (text.empty() || is_digit(text[0]) || std::string_view("+-.").find(text[0]) != std::string_view::npos) return true;
  return text.size() <= 5 &&
         is_one_of(lower_case(text), {"~", "=", "<<", "null", "true", "false", "yes", "no", "y", "n", "on", "off"});
}

// YAML 1.1 takes a number with an exponent for text, unless it has a point and the exponent a sign.
std::string number_text(std::string text) {
  const std::size_t exponent = text.find_first_of("eE");
  if (exponent == std::string::npos) return text;
  if (is_digit(text[exponent + 1])) text.insert(exponent + 1, "+");
  return text.find('.') == std::string::npos ? text.insert(exponent, ".0") : text;
}

yaml_scalar_style_t style_for(std::string_view text) {
  // Readers differ on the other line breaks of Unicode, and on a tab that opens a block.
  const bool is_disputed = text.find("\u2028") != std::string_view::npos ||
                           text.find("\u2029") != std::string_view::npos || text.find('\t') != std::string_view::npos;
  if (is_disputed) return YAML_DOUBLE_QUOTED_SCALAR_STYLE;
  if (text.find('\n') != std::string_view::npos) {
    return text.ends_with("\n\n") || text == "\n" ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_LITERAL_SCALAR_STYLE;
  }
  return could_be_no_text(text) ? YAML_SINGLE_QUOTED_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE;
}

class YamlWriter {
 public:
  YamlWriter() {
    yaml_emitter_initialize(&emitter_);
    yaml_emitter_set_unicode(&emitter_, 1);
    yaml_emitter_set_width(&emitter_, -1);
    const auto append = [](void* out, unsigned char* bytes, std::size_t count) {
      static_cast<std::string*>(out)->append(reinterpret_cast<const char*>(bytes), count);
      return 1;
    };
    yaml_emitter_set_output(&emitter_, append, &out_);
  }
  ~YamlWriter() { yaml_emitter_delete(&emitter_); }
  YamlWriter(const YamlWriter&) = delete;
  YamlWriter& operator=(const YamlWriter&) = delete;

  std::string finish(const Value& value) {
    emit(yaml_stream_start_event_initialize(&event_, YAML_UTF8_ENCODING));
    emit(yaml_document_start_event_initialize(&event_, nullptr, nullptr, nullptr, 1));
    write(value);
    emit(yaml_document_end_event_initialize(&event_, 1));
    emit(yaml_stream_end_event_initialize(&event_));
    return std::move(out_);
  }

 private:
  void emit(int is_initialised) {
    if (is_initialised == 0 || yaml_emitter_emit(&emitter_, &event_) == 0) {
      throw std::runtime_error("The YAML could not be written.");
    }
  }

  void write_scalar(const std::string& text, yaml_scalar_style_t style) {
    auto* bytes = reinterpret_cast<yaml_char_t*>(const_cast<char*>(text.data()));  // the library only copies them
    emit(yaml_scalar_event_initialize(&event_, nullptr, nullptr, bytes, static_cast<int>(text.size()), 1, 1, style));
  }

  void write(const Value& value) {
    switch (value.kind()) {
      case Value::Kind::Null: write_scalar("null", YAML_PLAIN_SCALAR_STYLE); break;
      case Value::Kind::Boolean: write_scalar(value.is_true() ? "true" : "false", YAML_PLAIN_SCALAR_STYLE); break;
      case Value::Kind::Number: write_scalar(number_text(value.text()), YAML_PLAIN_SCALAR_STYLE); break;
      case Value::Kind::String: write_scalar(value.text(), style_for(value.text())); break;
      case Value::Kind::Array:
        emit(yaml_sequence_start_event_initialize(&event_, nullptr, nullptr, 1, YAML_ANY_SEQUENCE_STYLE));
        for (const Value& item : value.items()) write(item);
        emit(yaml_sequence_end_event_initialize(&event_));
        break;
      case Value::Kind::Object:
        emit(yaml_mapping_start_event_initialize(&event_, nullptr, nullptr, 1, YAML_ANY_MAPPING_STYLE));
        for (const Member& member : value.members()) {
          write_scalar(member.key, style_for(member.key));
          write(member.value);
        }
        emit(yaml_mapping_end_event_initialize(&event_));
        break;
    }
  }

  yaml_emitter_t emitter_{};
  yaml_event_t event_{};
  std::string out_;
};

}  // namespace

std::string yaml_text(const Value& value) { return YamlWriter().finish(value); }

}  // namespace coremodels
