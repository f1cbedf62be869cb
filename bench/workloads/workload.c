/* The main program of each yardstick workload. It takes the directory of inputs, and prints a
 * checksum of the results. */
#include "workload.h"
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static uint64_t checksum;

void require(int holds, const char *text, const char *file, int line) {
  if (!holds) {
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, text);
    exit(1);
  }
}

void *read_input(const char *name, size_t *size) {
  struct stat status;
  int file = open(name, O_RDONLY);
  if (file < 0 || fstat(file, &status) != 0) {
    perror(name);
    exit(1);
  }
  void *data = mmap(NULL, status.st_size, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0);
  REQUIRE(data != MAP_FAILED);
  close(file);
  if (size)
    *size = status.st_size;
  return data;
}

/* The shift brings a word's high bits down, so that changes to two signs do not cancel. */
static void add_word(uint64_t word) {
  checksum = (checksum ^ word) * 0x9e3779b97f4a7c15U;
  checksum ^= checksum >> 29;
}

void add_to_checksum(const void *data, size_t size) {
  const unsigned char *bytes = data;
  for (uint64_t word; size >= sizeof word; bytes += sizeof word, size -= sizeof word) {
    memcpy(&word, bytes, sizeof word);
    add_word(word);
  }
  while (size--)
    add_word(*bytes++);
}

int main(int argc, char **argv) {
  REQUIRE(argc == 2 && chdir(argv[1]) == 0);
  workload();
  return printf("%016llx\n", (unsigned long long)checksum) < 0;
}
