# Finds one LLVM by its major version, whatever else is installed. Defines UCLANG_LLVM_BINDIR,
# UCLANG_CLANG_SONAME and the target uclang::llvm.
find_program(UCLANG_LLVM_CONFIG llvm-config-${UCLANG_LLVM_MAJOR})
if(NOT UCLANG_LLVM_CONFIG)
  message(FATAL_ERROR "llvm-config-${UCLANG_LLVM_MAJOR} not found: install "
                      "llvm-${UCLANG_LLVM_MAJOR}-dev, or set UCLANG_LLVM_CONFIG to its path")
endif()

function(ask_llvm_config variable)
  execute_process(COMMAND ${UCLANG_LLVM_CONFIG} ${ARGN} OUTPUT_VARIABLE answer
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(${variable} "${answer}" PARENT_SCOPE)
endfunction()

ask_llvm_config(UCLANG_LLVM_BINDIR --bindir)
ask_llvm_config(llvm_includedir --includedir)
ask_llvm_config(llvm_library --link-shared --libfiles)

ask_llvm_config(llvm_version --version)
if(NOT llvm_version MATCHES "^${UCLANG_LLVM_MAJOR}\\.[0-9]+")
  message(FATAL_ERROR "${UCLANG_LLVM_CONFIG} is of LLVM ${llvm_version}, but UCLANG_LLVM_MAJOR is "
                      "${UCLANG_LLVM_MAJOR}: use a new build directory for another version")
endif()
set(UCLANG_CLANG_SONAME libclang-cpp.so.${CMAKE_MATCH_0})
if(NOT EXISTS ${UCLANG_LLVM_BINDIR}/clang)
  message(FATAL_ERROR "${UCLANG_LLVM_BINDIR}/clang not found: install clang-${UCLANG_LLVM_MAJOR}")
endif()

add_library(uclang::llvm INTERFACE IMPORTED)
target_include_directories(uclang::llvm INTERFACE ${llvm_includedir})
target_link_libraries(uclang::llvm INTERFACE ${llvm_library})
