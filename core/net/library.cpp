#include "core/net/library.hpp"

#include <dlfcn.h>

#include "core/text/error.hpp"

namespace coremodels {

Library::Library(const std::string& file, const std::string& package)
    : handle_(dlopen(file.c_str(), RTLD_NOW)),
      advice_(file + " could not be loaded. Install the package " + package + ".") {}

void* Library::address_of(const char* name) const {
  void* const address = handle_ != nullptr ? dlsym(handle_, name) : nullptr;
  if (address == nullptr) throw InputError(advice_);
  return address;
}

}  // namespace coremodels
