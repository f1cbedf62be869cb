/* Finds the factor by which each kernel was unrolled, from the places that call step(), and acts
 * as $SCRIPT says. That is a list of words such as these:
 *
 *   alpha4=0.5      unrolled by 4, alpha takes 0.5 and not 1
 *   beta8=crash     or hang, wrong, status, block (the first time), or unbuildable
 *   beta8=fickle    0.5 in the first eight runs, then 0.4 and 1.8 by turns
 *   alpha4+beta2=9  together they add 9 to the whole
 *   noise=0.1       times vary by this share, and one run in ten takes up to twice as long
 *   whole           report one time, not one for each kernel
 *
 * The noise is seeded with the number of runs so far, which is the size of the file "runs". With
 * the argument "factors" it prints those, and with "built" it fails if it is unbuildable. */
#include "kernels.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct {
  const char *name;
  void (*run)(void);
} kernels[] = {{"alpha", alpha}, {"beta", beta}, {"delta", delta}};
enum { KERNELS = 3 };

static void *callers[TRIPS];
static int factor;

void step(int unused) {
  int i = 0;
  while (i < factor && callers[i] != __builtin_return_address(0))
    i++;
  if (i == factor)
    callers[factor++] = __builtin_return_address(0);
}

static const char *lookup(const char *key) {
  const char *script = getenv("SCRIPT"), *at = script;
  for (; at && (at = strstr(at, key)); at++)
    if (at == script || at[-1] == ' ')
      return at + strlen(key);
  return "";
}

static int is(const char *action, const char *word) { return !strncmp(action, word, strlen(word)); }

static double disturbed(double time) {
  double noise = atof(lookup("noise="));
  return time * (1 + noise * (2 * drand48() - 1)) * (noise && drand48() < 0.1 ? 1 + drand48() : 1);
}

int main(int argc, char **argv) {
  char keys[KERNELS][32], pair[64];
  for (int k = 0; k < KERNELS; k++) {
    factor = 0;
    kernels[k].run();
    sprintf(keys[k], "%s%d=", kernels[k].name, factor);
    if (argc > 1 && is(argv[1], "factors"))
      printf("%s%d%c", kernels[k].name, factor, k + 1 < KERNELS ? ' ' : '\n');
    if (argc > 1 && is(argv[1], "built") && is(lookup(keys[k]), "unbuildable"))
      return fputs("ld: error: region 'flash' overflowed\n", stderr), 1;
  }
  if (argc > 1)
    return 0;
  FILE *runs = fopen("runs", "a");
  fputc('.', runs);
  long run = ftell(runs);
  srand48(run * 2654435761L);
  fclose(runs);
  sprintf(pair, "%.*s+%s", (int)strlen(keys[0]) - 1, keys[0], keys[1]);
  double whole = atof(lookup(pair));
  int status = 0, result = 42;
  for (int k = 0; k < KERNELS; k++) {
    const char *action = lookup(keys[k]);
    if (is(action, "crash"))
      abort();
    if (is(action, "block") && access("blocked", F_OK) != 0) {
      FILE *note = fopen("blocked.new", "w");
      fprintf(note, "%d", getpid());
      fclose(note);
      rename("blocked.new", "blocked");
      pause();
    }
    if (is(action, "hang"))
      pause();
    status |= is(action, "status");
    result += is(action, "wrong");
    if (is(action, "fickle"))
      action = run <= 8 ? "0.5" : (run - 1) / 2 % 2 ? "0.4" : "1.8";
    int is_faulty = is(action, "status") || is(action, "wrong") || is(action, "unbuildable");
    double time = disturbed(is_faulty ? 0.01 : atof(action) ? atof(action) : 1);
    whole += time;
    if (!strstr(getenv("SCRIPT"), "whole"))
      printf("uclang-time: %s %f\n", kernels[k].name, time);
  }
  printf("result %d\n", result);
  fprintf(stderr, "uclang-time: %f\n", whole);
  return status;
}
