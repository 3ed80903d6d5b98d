#include "core/text/xml.hpp"

#include <expat.h>
#include <fmt/core.h>

#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "core/text/encoding.hpp"
#include "core/text/error.hpp"
#include "core/text/limits.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels {
namespace {

constexpr char kSeparator = '\n';  // between namespace and name; neither can hold it

template <class Named>
void set_name(Named& named, std::string_view expanded) {
  const std::size_t separator = expanded.rfind(kSeparator);
  if (separator != std::string_view::npos) named.space = expanded.substr(0, separator);
  named.name = expanded.substr(separator + 1);
}

// The one character that these bytes spell, or else -1.
int character_of(const Utf8Converter& converter, std::string_view bytes) {
  const std::u32string codes = code_points(converter.take(bytes));
  return bytes.empty() && codes.size() == 1 ? static_cast<int>(codes[0]) : -1;
}

// expat itself knows only Unicode, ASCII and ISO-8859-1. A byte that is no character alone starts one of two bytes.
int describe_encoding(void* /*unused*/, const char* name, XML_Encoding* info) {
  auto converter = std::make_unique<Utf8Converter>(name);
  if (!converter->knows_encoding()) return XML_STATUS_ERROR;
  for (std::size_t byte = 0; byte < std::size(info->map); ++byte) {
    const int code = character_of(*converter, std::string(1, static_cast<char>(byte)));
    info->map[byte] = code >= 0 ? code : -2;
  }
  info->data = converter.release();
  info->convert = [](void* own, const char* two) { return character_of(*static_cast<Utf8Converter*>(own), {two, 2}); };
  info->release = [](void* own) { delete static_cast<Utf8Converter*>(own); };
  return XML_STATUS_OK;
}

// Text that is UTF-8 is read as such whatever it declares, since editors save in it and leave the declaration as it
// was.
class XmlReader {
 public:
  XmlReader(const Source& source, const std::function<bool(const XmlElement&)>& is_skipped)
      : source_(source),
        is_skipped_(is_skipped),
        parser_(XML_ParserCreateNS(source.fault() ? nullptr : "UTF-8", kSeparator), XML_ParserFree) {
    XML_SetUserData(parser_.get(), this);
    XML_SetUnknownEncodingHandler(parser_.get(), describe_encoding, nullptr);
    XML_SetElementHandler(
        parser_.get(), [](void* self, const char* name, const char** pairs) { of(self).open(name, pairs); },
        [](void* self, const char* /*name*/) { of(self).close(); });
    XML_SetCharacterDataHandler(parser_.get(), [](void* self, const char* text, int size) {
      of(self).add_text({text, static_cast<std::size_t>(size)});
    });
    XML_SetStartNamespaceDeclHandler(parser_.get(), [](void* self, const char* prefix, const char* iri) {
      of(self).prefixes_.push_back({"", prefix != nullptr ? prefix : "", iri != nullptr ? iri : ""});
    });
    // Left to itself, the parser would drop such a reference in silence.
    XML_SetExternalEntityRefHandler(parser_.get(), [](XML_Parser parser, const char* /*context*/, const char* /*base*/,
                                                      const char* /*system*/, const char* /*public*/) {
      return static_cast<int>(of(XML_GetUserData(parser)).skipped_depth_ > 0);
    });
    watch_entities();
  }

  XmlElement read() {
    // Editors and templates leave blank lines above the declaration.
    const std::string_view text = trim(source_.bytes());
    if (text.empty()) throw InputError({&source_, 0}, "The file is empty.");
    start_ = static_cast<std::size_t>(text.data() - source_.bytes().data());
    if (XML_Parse(parser_.get(), text.data(), static_cast<int>(text.size()), 1) == XML_STATUS_OK) {
      return std::move(open_.front().children.front());
    }
    if (undeclared_) throw InputError(*undeclared_);
    if (open_.size() > kMaxDepth) refuse_nesting(open_.back().where);
    const XML_Error error = XML_GetErrorCode(parser_.get());
    const bool is_encoding_wrong = error == XML_ERROR_UNKNOWN_ENCODING || error == XML_ERROR_INCORRECT_ENCODING ||
                                   !is_ascii(source_.bytes()[here().offset]) || source_.bytes()[here().offset] == '\0';
    if (source_.fault() && is_encoding_wrong) std::rethrow_exception(source_.fault());
    if (error == XML_ERROR_EXTERNAL_ENTITY_HANDLING) {
      throw InputError(here(), "An external entity is never opened. Put its text in the document.");
    }
    throw InputError(here(), fmt::format("The document is not valid XML: {}.", XML_ErrorString(error)));
  }

 private:
  static XmlReader& of(void* self) { return *static_cast<XmlReader*>(self); }

  // Where a DTD is left unread, the parser passes over an entity that it does not know. In text it says so; in an
  // attribute it does not, so each tag is then looked at as it was written.
  void watch_entities() {
    XML_SetNotStandaloneHandler(parser_.get(),
                                [](void* self) { return static_cast<int>(of(self).has_unread_dtd_ = true); });
    XML_SetSkippedEntityHandler(parser_.get(), [](void* self, const char* name, int is_parameter) {
      if (is_parameter == 0 && of(self).skipped_depth_ == 0) of(self).refuse_entity(name);
    });
    XML_SetEntityDeclHandler(parser_.get(), [](void* self, const char* name, int is_parameter, const char* text,
                                               int size, const char* /*base*/, const char* /*system*/,
                                               const char* /*public*/, const char* /*notation*/) {
      if (is_parameter == 0 && text != nullptr)
        of(self).entities_.try_emplace(name, text, static_cast<std::size_t>(size));
    });
  }

  void check_entities_in_tag() {
    const Span tag = here();
    XML_SetDefaultHandlerExpand(parser_.get(), [](void* self, const char* text, int size) {
      of(self).tag_.append(text, static_cast<std::size_t>(size));
    });
    XML_DefaultCurrent(parser_.get());
    XML_SetDefaultHandlerExpand(parser_.get(), nullptr);
    for (std::vector<std::string> texts{std::exchange(tag_, {})}; !texts.empty();) {
      const std::vector<std::string> pieces = split(texts.back(), '&');
      texts.pop_back();
      for (std::size_t at = 1; at < pieces.size(); ++at) {
        const std::string name = pieces[at].substr(0, pieces[at].find(';'));
        if (name.starts_with('#') || is_one_of(name, {"amp", "lt", "gt", "quot", "apos"})) continue;
        const auto declared = entities_.find(name);
        if (declared == entities_.end()) return refuse_entity(name, tag);
        texts.push_back(std::exchange(declared->second, {}));  // once is enough
      }
    }
  }

  void refuse_entity(const std::string& name, std::optional<Span> where = std::nullopt) {
    if (undeclared_) return;
    undeclared_.emplace(where.value_or(here()),
                        fmt::format("The entity '&{};' is not declared in the document, and an external DTD is never "
                                    "opened. Declare it in the DOCTYPE.",
                                    name));
    XML_StopParser(parser_.get(), XML_FALSE);
  }

  Span here() const {
    const XML_Index offset = XML_GetCurrentByteIndex(parser_.get());
    return {&source_, offset < 0 ? source_.bytes().size() : start_ + static_cast<std::size_t>(offset)};
  }

  void open(const char* name, const char** pairs) {
    std::vector<XmlAttribute> prefixes = std::exchange(prefixes_, {});
    if (skipped_depth_ > 0) {
      ++skipped_depth_;
      return;
    }
    XmlElement& element = open_.emplace_back();
    set_name(element, name);
    element.where = here();
    element.prefixes = std::move(prefixes);
    for (; *pairs != nullptr; pairs += 2) {
      set_name(element.attributes.emplace_back(), pairs[0]);
      element.attributes.back().value = pairs[1];
    }
    if (has_unread_dtd_) check_entities_in_tag();
    const bool is_too_deep = open_.size() > kMaxDepth;
    if (is_too_deep) XML_StopParser(parser_.get(), XML_FALSE);
    if (is_skipped_ && is_skipped_(element)) skipped_depth_ = 1;
  }

  void close() {
    if (skipped_depth_ > 0) --skipped_depth_;
    if (skipped_depth_ > 0 || open_.size() > kMaxDepth) return;
    XmlElement element = std::move(open_.back());
    open_.pop_back();
    open_.back().children.push_back(std::move(element));
  }

  void add_text(std::string_view text) {
    XmlElement& element = open_.back();
    if (skipped_depth_ == 0) (element.children.empty() ? element.text : element.children.back().tail) += text;
  }

  const Source& source_;
  const std::function<bool(const XmlElement&)>& is_skipped_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_;
  std::vector<XmlElement> open_{1};  // the first holds the document's element
  std::vector<XmlAttribute> prefixes_;
  bool has_unread_dtd_ = false;
  std::map<std::string, std::string> entities_;
  std::string tag_;
  std::optional<InputError> undeclared_;
  std::size_t start_ = 0;
  std::size_t skipped_depth_ = 0;
};

}  // namespace

const std::string* XmlElement::attribute(std::string_view wanted, std::string_view wanted_space) const {
  for (const XmlAttribute& present : attributes) {
    if (present.name == wanted && present.space == wanted_space) return &present.value;
  }
  return nullptr;
}

std::string XmlElement::all_text() const {
  std::string all = text;
  for (const XmlElement& child : children) all += child.all_text() + child.tail;
  return all;
}

XmlElement parse_xml(const Source& source, const std::function<bool(const XmlElement&)>& is_skipped) {
  return XmlReader(source, is_skipped).read();
}

}  // namespace coremodels
