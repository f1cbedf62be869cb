find_path(UCLANG_JANSSON_INCLUDE_DIR jansson.h REQUIRED)
find_library(UCLANG_JANSSON_LIBRARY jansson REQUIRED)

add_executable(uclang-policy main.c check.c database.c explain.c init.c print.c)
target_include_directories(uclang-policy SYSTEM PRIVATE ${UCLANG_JANSSON_INCLUDE_DIR})
target_link_libraries(uclang-policy PRIVATE uclang-driver-lib uclang-policy-lib
                      ${UCLANG_JANSSON_LIBRARY})
