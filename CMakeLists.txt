cmake_minimum_required(VERSION 3.20)
project(uclang VERSION 0.1.0 LANGUAGES C CXX)

set(UCLANG_LLVM_MAJOR 22 CACHE STRING "Major version of the LLVM and clang to build against")
option(UCLANG_WERROR "Treat compiler warnings as errors" OFF)
option(UCLANG_SANITIZE "Build the C code under ASan and UBSan" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/uclang)

include(cmake/llvm.cmake)
if(UCLANG_SANITIZE)
  include(cmake/sanitize.cmake)
endif()

add_compile_options(-Wall -Wextra $<$<BOOL:${UCLANG_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE "$<$<COMPILE_LANGUAGE:C>:UCLANG_VERSION=\"${PROJECT_VERSION}\">"
                        "$<$<COMPILE_LANGUAGE:C>:UCLANG_LLVM_MAJOR=\"${UCLANG_LLVM_MAJOR}\">")
include_directories(${PROJECT_SOURCE_DIR})

add_subdirectory(policy)
add_subdirectory(passes)
add_subdirectory(passes/clang)
add_subdirectory(passes/polly)
add_subdirectory(common)
add_subdirectory(driver)
add_subdirectory(tools)
add_subdirectory(test)

include(cmake/install.cmake)
