#include "cli/mcp/entities/download.hpp"

#include <fmt/core.h>

#include <array>
#include <random>

#include "core/model/naming.hpp"
#include "core/text/base64.hpp"
#include "core/text/files.hpp"
#include "core/text/json.hpp"
#include "core/text/output.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::mcp {
namespace {

namespace fs = std::filesystem;

struct FileKind {
  std::string_view extension;
  std::string_view media_type;  // a part of it
  std::string_view mark{};
  std::size_t mark_at = 0;
};

// Office files are zip archives, so their media types come first.
constexpr auto kFileKinds = std::to_array<FileKind>({
    {".docx", "wordprocessingml"},
    {".xlsx", "spreadsheetml"},
    {".pptx", "presentationml"},
    {".pdf", "/pdf", "%PDF-"},
    {".png", "/png", "\x89PNG"},
    {".jpg", "/jpeg", "\xFF\xD8\xFF"},
    {".gif", "/gif", "GIF8"},
    {".webp", "/webp", "WEBP", 8},
    {".wav", "wav", "WAVE", 8},
    {".mp3", "audio/mpeg", "ID3"},
    {".mp4", "/mp4", "ftyp", 4},
    {".ogg", "/ogg", "OggS"},
    {".zip", "/zip", "PK\x03\x04"},
    {".gz", "gzip", "\x1F\x8B"},
    {".svg", "/svg"},
    {".json", "json"},
    {".csv", "/csv"},
    {".html", "/html"},
    {".xml", "xml", "<?xml"},
    {".txt", "text/plain"},
});

fs::path new_file(const std::string& entity, const std::string& extension) {
  const fs::path folder = user_folder("XDG_DATA_HOME", ".local/share") / "coremodels/downloads";
  fs::create_directories(folder);
  std::random_device entropy;
  constexpr std::uint64_t kTwelveHexDigits = 0xFFFF'FFFF'FFFF;
  return folder / fmt::format("{}_{:012x}{}", to_word(entity),
                              std::uniform_int_distribution<std::uint64_t>(0, kTwelveHexDigits)(entropy), extension);
}

std::string in_thousands(std::size_t number) {
  return number < 1000 ? std::to_string(number) : fmt::format("{},{:03}", in_thousands(number / 1000), number % 1000);
}

Value saved(const std::string& bytes, const std::string& extension, const std::string& entity) {
  const std::string path = new_file(entity, extension).string();
  write_atomically(path, bytes);
  return Value::object(
      {{"file_path", path},
       {"size_bytes", bytes.size()},
       {"entity", entity},
       {"message", fmt::format("File downloaded and saved to: {} ({} bytes).", path, in_thousands(bytes.size()))}});
}

// Whole or not at all, since a part would not be valid.
Value handed_over(const std::string& bytes, const Execution& execution) {
  constexpr std::size_t kRoomForTheRest = 3000;
  const bool is_text = is_utf8(bytes);
  const std::string content = bytes.size() > execution.call.window.bytes() ? "" : is_text ? bytes : to_base64(bytes);
  const bool fits =
      content.size() >= bytes.size() && compact_json(content).size() + kRoomForTheRest <= execution.call.window.bytes();
  Value download = Value::object(
      {{"size_bytes", bytes.size()},
       {"entity", execution.entity},
       {"message", fmt::format("The file has {} bytes, and {}.", in_thousands(bytes.size()),
                               fits ? "is in `content`" : "is left out. Ask for less, or raise `maxBytes`")}});
  if (fits) download.add("content", content);
  if (fits && !is_text) download.add("encoding", "base64");
  return download;
}

}  // namespace

Value deliver(const std::string& bytes, const std::string& extension, const Execution& execution) {
  return Value::object({{"download", execution.call.host.is_remote() ? handed_over(bytes, execution)
                                                                     : saved(bytes, extension, execution.entity)}});
}

std::string extension_of(std::string_view bytes, std::string_view media_type) {
  const FileKind* marked = find_where(kFileKinds, [&](const FileKind& kind) {
    return !kind.mark.empty() && bytes.size() > kind.mark_at && bytes.substr(kind.mark_at).starts_with(kind.mark);
  });
  const FileKind* named = find_where(
      kFileKinds, [&](const FileKind& kind) { return media_type.find(kind.media_type) != std::string_view::npos; });
  const bool is_container = marked != nullptr && marked->extension == ".zip" && named != nullptr && named < marked;
  const FileKind* kind = marked == nullptr || is_container ? named : marked;
  return kind != nullptr ? std::string(kind->extension) : "";
}

}  // namespace coremodels::mcp
