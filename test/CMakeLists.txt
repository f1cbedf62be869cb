configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

# A driver whose clang a test can take away or replace.
add_driver(uclang-elsewhere llvm)
set_target_properties(uclang-elsewhere PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# Each unit/NAME.c becomes the program test/unit/NAME, built with a copy of the policy library under
# ASan and UBSan, and with assertions on.
set(sanitize -fsanitize=address,undefined -fno-sanitize-recover=all)
get_target_property(policy_sources uclang-policy-lib SOURCES)
add_library(uclang-policy-sanitized STATIC ${policy_sources})
target_include_directories(uclang-policy-sanitized SYSTEM PRIVATE ${UCLANG_LIBCONFIG_INCLUDE_DIR})
target_link_libraries(uclang-policy-sanitized PUBLIC ${UCLANG_LIBCONFIG_LIBRARY})
target_compile_options(uclang-policy-sanitized PUBLIC ${sanitize} -O1 -g -UNDEBUG)
target_link_options(uclang-policy-sanitized PUBLIC ${sanitize})

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*.c)
foreach(source IN LISTS unit_tests)
  cmake_path(GET source STEM name)
  add_executable(unit-${name} ${source})
  target_link_libraries(unit-${name} PRIVATE uclang-policy-sanitized)
  set_target_properties(unit-${name} PROPERTIES OUTPUT_NAME ${name}
                        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/unit)
endforeach()

# clang-tidy would go through these sources twice.
set_target_properties(uclang-elsewhere uclang-policy-sanitized PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
