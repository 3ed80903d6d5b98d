#pragma once

#include <string>

namespace coremodels {

// A shared library that is loaded when it is first needed, because linking it would slow every start. The static
// binary links it after all, and has packaging/static/library.cpp in place of library.cpp.
class Library {
 public:
  Library(const std::string& file, const std::string& package);

  template <class Function>
  Function* find(const char* name) const {
    return reinterpret_cast<Function*>(address_of(name));
  }

 private:
  void* address_of(const char* name) const;

  void* handle_;
  std::string advice_;
};

}  // namespace coremodels

// The function of that name, with the type that its header gives it. The static binary's table is made from the uses.
#define COREMODELS_LOAD(library, name) (library).find<decltype(name)>(#name)
