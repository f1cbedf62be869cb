find_path(UCLANG_LIBCONFIG_INCLUDE_DIR libconfig.h REQUIRED)
find_library(UCLANG_LIBCONFIG_LIBRARY config REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(uclang-policy-lib STATIC ${sources})
target_include_directories(uclang-policy-lib SYSTEM PRIVATE ${UCLANG_LIBCONFIG_INCLUDE_DIR})
target_link_libraries(uclang-policy-lib PUBLIC ${UCLANG_LIBCONFIG_LIBRARY})
# Each plugin has its own copy, and exporting it would only slow their loading.
set_target_properties(uclang-policy-lib PROPERTIES C_VISIBILITY_PRESET hidden)
