cmake_minimum_required(VERSION 3.22)
project(coremodels VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

option(COREMODELS_TESTS "Build the unit tests" OFF)
option(COREMODELS_WERROR "Treat warnings as errors" OFF)
option(COREMODELS_SANITIZE "With clang: AddressSanitizer, UndefinedBehaviorSanitizer and the fuzzer" OFF)
if(COREMODELS_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS")
  add_compile_options(-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()
# g++ 12 reports -Wrestrict falsely inside std::string's operator+.
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-missing-field-initializers
                    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict> $<$<BOOL:${COREMODELS_WERROR}>:-Werror>)

find_program(ccache_program ccache)
if(ccache_program AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # With paths from the root, checkouts share one cache. The sloppiness is what a precompiled header needs.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_DEPEND=1
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${ccache_program})
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-fpch-preprocess>)
endif()

find_package(Boost 1.81 REQUIRED)  # the headers of Beast and Asio
find_package(CLI11 REQUIRED)
find_package(CURL REQUIRED)  # its header only: core/net/http.cpp loads it when it is needed
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_path(cjose_headers cjose/cjose.h REQUIRED)  # loaded as libcurl is
pkg_check_modules(core_libraries REQUIRED expat libpcre2-8 libutf8proc libxxhash sqlite3 yaml-0.1)
pkg_check_modules(serd REQUIRED serd-0)
include(packaging/libraries.cmake)  # the form in which each is linked

# Parsing these again for each file would be a third of the build.
set(common_headers <algorithm> <array> <charconv> <deque> <filesystem> <functional> <map> <memory> <optional> <set>
                   <span> <string> <unordered_map> <unordered_set> <vector> <fmt/core.h>)
list(JOIN common_headers "\n#include " common_includes)
file(GENERATE OUTPUT common.hpp CONTENT "#include ${common_includes}\n")  # for scripts/lint

# A folder's files are compiled twelve at a time, as one, since they instantiate the same templates. Names in their
# unnamed namespaces must therefore differ. scripts/lint takes the same groups.
function(compile_in_groups target)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    # The enumerators of a file's `using enum` would reach the files after it, and rows are alike by design.
    file(STRINGS ${source} opens_enum REGEX "^using enum" LIMIT_COUNT 1)
    if(opens_enum OR source MATCHES "/(sql/dialects/.*|snowflake/(columns|dependencies).cpp|unit/main.cpp)$")
      continue()
    endif()
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${source})
    cmake_path(GET folder PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER ${folder} folder)
    list(LENGTH ${folder}_sources before)
    list(APPEND ${folder}_sources ${source})
    math(EXPR group "${before} / 12")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder}_${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  target_precompile_headers(${target} PRIVATE ${common_headers})
endfunction()

# One library a layer, so that a call against the grain (cli → connectors → formats → core) does not link.
function(add_layer folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(coremodels_${folder} STATIC ${sources})
  target_include_directories(coremodels_${folder} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(coremodels_${folder} PUBLIC ${ARGN})
  compile_in_groups(coremodels_${folder})
endfunction()

add_layer(core nlohmann_json::nlohmann_json ${libraries})
target_compile_definitions(coremodels_core PUBLIC $<TARGET_PROPERTY:fmt::fmt,INTERFACE_COMPILE_DEFINITIONS>)
target_compile_options(coremodels_core PUBLIC ${core_libraries_CFLAGS_OTHER})
add_dependencies(coremodels_core charsets)
set_source_files_properties(core/net/library.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)  # the archive has its own
target_include_directories(coremodels_core SYSTEM PRIVATE ${CURL_INCLUDE_DIRS} ${cjose_headers})
add_layer(formats coremodels_core)
target_include_directories(coremodels_formats SYSTEM PUBLIC ${serd_INCLUDE_DIRS})
add_layer(connectors coremodels_formats)

file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(coremodels ${cli_sources})
target_link_libraries(coremodels PRIVATE coremodels_connectors Boost::headers CLI11::CLI11 Threads::Threads ${allocator})
target_link_options(coremodels PRIVATE ${quick_start_options} ${runtime_options})
compile_in_groups(coremodels)
target_compile_definitions(coremodels PRIVATE COREMODELS_VERSION="${PROJECT_VERSION}")

if(COREMODELS_TESTS)
  find_package(doctest REQUIRED)
  file(GLOB unit_sources CONFIGURE_DEPENDS tests/unit/*.cpp)
  add_executable(unit_tests ${unit_sources})
  target_compile_options(unit_tests PRIVATE -O0)
  compile_in_groups(unit_tests)
  target_link_libraries(unit_tests PRIVATE coremodels_connectors doctest::doctest)

  # An object of its own, so that it is compiled and linted without clang too.
  add_library(fuzz_targets OBJECT tests/fuzz/parsers.cpp)
  target_link_libraries(fuzz_targets PUBLIC coremodels_connectors)
  if(COREMODELS_SANITIZE)
    add_executable(fuzzer)
    target_link_libraries(fuzzer PRIVATE fuzz_targets)
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
  endif()
endif()

include(packaging/install.cmake)
include(packaging/static/program.cmake)
