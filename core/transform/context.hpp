#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <typeindex>
#include <vector>

#include "core/text/source.hpp"

namespace coremodels {

struct Schema;

enum class Style : std::uint8_t { Exact, Portable };

// How names are spelled: as the source does, in snake case, or as the target's style guide asks.
enum class Naming : std::uint8_t { Source, Snake, Idiomatic };

// What a nested record becomes in a flat target. `Native` is the target's own way, or else tables.
enum class Nested : std::uint8_t { Native, Tables, Flatten, Json };

// Under what a registry is to know the output. Each part may be empty, and a format with no registry ignores all.
struct Registration {
  std::string organisation;
  std::string name;
  std::string version;
};

struct EncodeOptions {
  Style style = Style::Exact;
  std::string vendor;   // one of the format's; empty if it has none
  std::string version;  // one of the format's; empty for the default
  Registration registration{};
  std::string package{};  // the namespace of the output; empty for the source's
  Naming naming = Naming::Source;
  Nested nested = Nested::Native;
  const Schema* previous = nullptr;  // the last output, for a format that follows it
};

// The files that the inputs of one thread import, each read and parsed once however many import it.
class Imports {
 public:
  // Null for a file that is not there. `read` is asked the first time.
  const Source* open(const std::filesystem::path& file, const std::string& encoding,
                     const std::function<std::optional<std::string>()>& read);

  // What a format has worked out of them so far: one of each type.
  template <class Memory>
  Memory& remembered() {
    std::shared_ptr<void>& memory = memories_[std::type_index(typeid(Memory))];
    if (!memory) memory = std::make_shared<Memory>();
    return *static_cast<Memory*>(memory.get());
  }

 private:
  std::map<std::filesystem::path, std::unique_ptr<Source>> sources_;
  std::map<std::type_index, std::shared_ptr<void>> memories_;
};

// All that a decoder may know beyond its text, and its only way to another file. It owns the files that it opens,
// so it outlives the schema.
class DecodeContext {
 public:
  using ReadFile = std::function<std::optional<std::string>(const std::filesystem::path&)>;

  Style style = Style::Exact;
  std::string vendor;
  std::string encoding;  // of imports with no byte-order mark; empty for UTF-8
  // Where imports are looked for. With none, no file is ever opened.
  std::vector<std::filesystem::path> folders;
  // Where it is set, an import is read through it and not from the disk. It gives none for a file that is not there.
  ReadFile read_file;
  // Contexts that read files in the same way may share it.
  std::shared_ptr<Imports> imports = std::make_shared<Imports>();

  // `input` is the file being decoded: an import of it then gives the same source, not a second one.
  void start_from(const Source& input);
  // The file at a relative path from the folder of `beside` if given, else from one of `folders`; or null.
  const Source* open_import(const std::string& path, const Source* beside = nullptr);

 private:
  std::map<std::filesystem::path, const Source*> by_path_;
};

// The file's name without folders and extensions: what a schema with no name of its own is called.
std::string stem_of(const std::string& path);

}  // namespace coremodels
