add_executable(uclang-policy main.c check.c command_words.c database.c explain.c init.c print.c)
target_link_libraries(uclang-policy PRIVATE uclang-tools-lib)
