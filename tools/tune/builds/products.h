/* The files in the user's tree that the tuner may replace. */
#ifndef UCLANG_TOOLS_TUNE_BUILDS_PRODUCTS_H
#define UCLANG_TOOLS_TUNE_BUILDS_PRODUCTS_H

#include "tools/tune/builds/jobs.h"
#include "tools/tune/core/tuner.h"

/* Lists the products of the first build, which began at `start` by the file system's clock. */
void uc_find_products(struct uc_tuner *tuner, const struct uc_jobs *jobs, struct timespec start);

/* The index of a product, or -1. */
ptrdiff_t uc_product_number(const struct uc_tuner *tuner, const char *path);

/* False if a product's place has been taken by a file that no build of the tuner's made. */
bool uc_may_replace(const struct uc_tuner *tuner, const char *path);

#endif
