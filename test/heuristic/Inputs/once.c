/* The benchmark harness, made to call its kernel once and print the checksum. */
#define main harness_main
#include "harness.c"
#undef main

int main(void) { return harness_main(2, NULL); }
