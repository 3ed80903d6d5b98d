# Sets `libraries`, `allocator` and the options of the link. Loading shared libraries was half the time of a small
# conversion, so each is linked statically where it has that form, in Debian or from packaging/static-libraries.
set(built_libraries ${PROJECT_BINARY_DIR}/static-libraries)
set(shared_libraries "")
foreach(name IN ITEMS boost_url csv expat fmt icuuc md pcre2-8 serd-0 simdjson sqlite3 utf8proc xxhash yaml)
  unset(path)
  find_library(path NAMES lib${name}.a ${name} HINTS ${built_libraries} NO_CACHE REQUIRED)
  list(APPEND libraries ${path})
  if(NOT path MATCHES "\\.a$")
    list(APPEND shared_libraries ${name})
  endif()
endforeach()

find_library(icu_data libicudata.a REQUIRED)
set(charsets ${PROJECT_BINARY_DIR}/charsets.o)
add_custom_command(OUTPUT ${charsets} COMMAND ${PROJECT_SOURCE_DIR}/packaging/charsets ${icu_data} ${charsets}
                   DEPENDS packaging/charsets ${icu_data})
add_custom_target(charsets DEPENDS ${charsets})
list(APPEND libraries ${charsets} ${CMAKE_DL_LIBS})

if(NOT COREMODELS_SANITIZE)
  find_library(allocator NAMES libjemalloc.a jemalloc REQUIRED)  # large inputs take a third less time than with glibc's
  set(quick_start_options LINKER:--gc-sections,-z,pack-relative-relocs)
  # A shared library in C++ would bring a second copy of the runtime.
  if(NOT shared_libraries)
    set(runtime_options -static-libstdc++ -static-libgcc)  # beside -static-pie these would link the C library dynamically
  endif()
endif()
