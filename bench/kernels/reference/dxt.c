/* stb's DXT5 texture compressor. */
#include "kernel.h"

#define STB_DXT_IMPLEMENTATION
#include <string.h>
#include <stb_dxt.h>

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  for (int block = 0; block < n; block++)
    stb_compress_dxt_block((unsigned char *)out + 16 * block,
                           (const unsigned char *)bytes + 64 * block, 1, STB_DXT_HIGHQUAL);
}
