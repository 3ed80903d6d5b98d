# The target `archive`: the objects of `coremodels`, linked so that they need no other file. It is there once
# scripts/package has built the libraries for it.
if(COREMODELS_SANITIZE OR shared_libraries OR NOT EXISTS ${built_libraries}/libcurl.a)
  return()
endif()

file(GLOB loading_sources CONFIGURE_DEPENDS core/net/*.cpp)
set(loaded_functions ${PROJECT_BINARY_DIR}/static/loaded_functions.inc)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/static)
add_custom_command(OUTPUT ${loaded_functions}
                   COMMAND grep -ohE "COREMODELS_LOAD\\(\\w+, \\w+\\)" ${loading_sources} > ${loaded_functions}
                   DEPENDS ${loading_sources} VERBATIM)

add_executable(static_program EXCLUDE_FROM_ALL packaging/static/library.cpp ${loaded_functions}
               $<TARGET_OBJECTS:coremodels>)
set_target_properties(static_program PROPERTIES OUTPUT_NAME coremodels RUNTIME_OUTPUT_DIRECTORY static)
target_include_directories(static_program PRIVATE ${PROJECT_BINARY_DIR})
target_link_libraries(static_program PRIVATE coremodels_connectors ${allocator} ${built_libraries}/libcurl.a cjose
                      jansson ssl crypto z)
target_link_options(static_program PRIVATE -static-pie -s ${quick_start_options})

set(archive ${PROJECT_BINARY_DIR}/coremodels-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
add_custom_command(OUTPUT ${archive}.tar.gz ${archive}.tar.gz.sha256
                   COMMAND ${CMAKE_CURRENT_LIST_DIR}/archive $<TARGET_FILE:static_program> ${archive}
                   DEPENDS static_program ${CMAKE_CURRENT_LIST_DIR}/archive packaging/licences)
add_custom_target(archive ALL DEPENDS ${archive}.tar.gz)
