# Finds one LLVM by its major version, whatever else is installed. Defines UCLANG_LLVM_BINDIR,
# UCLANG_CLANG_SONAME and the target uclang::llvm.
find_program(UCLANG_LLVM_CONFIG NAMES llvm-config-${UCLANG_LLVM_MAJOR} llvm-config)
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
ask_llvm_config(llvm_has_rtti --has-rtti)
ask_llvm_config(llvm_library --link-shared --libfiles)

ask_llvm_config(llvm_version --version)
if(NOT llvm_version MATCHES "^${UCLANG_LLVM_MAJOR}\\.[0-9]+")
  message(FATAL_ERROR "${UCLANG_LLVM_CONFIG} is of LLVM ${llvm_version}, but UCLANG_LLVM_MAJOR is "
                      "${UCLANG_LLVM_MAJOR}: set UCLANG_LLVM_CONFIG, and use a new build "
                      "directory for each version")
endif()
set(UCLANG_CLANG_SONAME libclang-cpp.so.${CMAKE_MATCH_0})
if(NOT EXISTS ${UCLANG_LLVM_BINDIR}/clang)
  message(FATAL_ERROR "${UCLANG_LLVM_BINDIR}/clang not found: install clang-${UCLANG_LLVM_MAJOR}")
endif()

add_library(uclang::llvm INTERFACE IMPORTED)
target_include_directories(uclang::llvm INTERFACE ${llvm_includedir})
target_link_libraries(uclang::llvm INTERFACE ${llvm_library})
if(NOT llvm_has_rtti)
  target_compile_options(uclang::llvm INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>)
endif()
# An LLVM outside the system's directories may bring its own, newer C++ library.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
target_link_options(uclang::llvm INTERFACE LINKER:--allow-shlib-undefined)
