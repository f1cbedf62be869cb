/* Networking: the first matching rule of a fixed classifier with wildcard fields.
 * Unroll-sensitive. */
#include "kernel.h"

struct header { uint32_t source, destination; uint16_t port; uint8_t protocol, flags; };
static const struct rule { struct header value, mask; uint8_t queue; } rules[] = {
    {{0x0a000000, 0, 0, 0, 0}, {0xff000000, 0, 0, 0, 0}, 1},
    {{0, 0xe0000000, 0, 0, 0}, {0, 0xf0000000, 0, 0, 0}, 2},
    {{0, 0, 22, 6, 0}, {0, 0, 0xffff, 0xff, 0}, 3},
    {{0, 0, 53, 17, 0}, {0, 0, 0xffff, 0xff, 0}, 3},
    {{0, 0, 443, 0, 0}, {0, 0, 0xffff, 0, 0}, 4},
    {{0xc0a80000, 0xc0a80000, 0, 0, 0}, {0xffff0000, 0xffff0000, 0, 0, 0}, 1},
    {{0, 0, 0, 1, 0}, {0, 0, 0, 0xff, 0}, 5},
    {{0, 0, 0, 6, 0x02}, {0, 0, 0, 0xff, 0x12}, 6},
    {{0x7f000000, 0, 0, 0, 0}, {0xff000000, 0, 0, 0, 0}, 7},
    {{0, 0, 0, 0, 0}, {0, 0, 0xfc00, 0, 0}, 4},
    {{0, 0, 0, 0, 0x3f}, {0, 0, 0, 0, 0x3f}, 7},
    {{0, 0x64400000, 0, 0, 0}, {0, 0xffc00000, 0, 0, 0}, 2},
};

static int classify(const struct header *h) {
  for (const struct rule *r = rules; r < rules + sizeof rules / sizeof *rules; r++)
    if ((h->source & r->mask.source) == r->value.source &&
        (h->destination & r->mask.destination) == r->value.destination &&
        (h->port & r->mask.port) == r->value.port &&
        (h->protocol & r->mask.protocol) == r->value.protocol &&
        (h->flags & r->mask.flags) == r->value.flags)
      return r->queue;
  return 0;
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const struct header *packets = bytes;
  uint8_t *queue = out;
  for (int i = 0; i < 16 * n; i++)
    queue[i] = classify(&packets[i]);
}
