#pragma once

#include <dlfcn.h>

#include <string>

#include "core/text/error.hpp"

namespace coremodels {

// A shared library that is loaded when it is first needed, because linking it would slow every start.
class Library {
 public:
  Library(const std::string& file, const std::string& package)
      : handle_(dlopen(file.c_str(), RTLD_NOW)),
        advice_(file + " could not be loaded. Install the package " + package + ".") {}

  template <class Function>
  Function* find(const char* name) const {
    void* const address = handle_ != nullptr ? dlsym(handle_, name) : nullptr;
    if (address == nullptr) throw InputError(advice_);
    return reinterpret_cast<Function*>(address);
  }

 private:
  void* handle_;
  std::string advice_;
};

}  // namespace coremodels

// The function of that name, with the type that its header gives it.
#define COREMODELS_LOAD(library, name) (library).find<decltype(name)>(#name)
