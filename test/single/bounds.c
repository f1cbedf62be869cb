// No transformation touches memory that the source would not: each array ends at a guard page.
// RUN: uclang -O3 %x86 %s -o %t && %t
// RUN: uclang -O3 %a64 -static %s -o %t.a64 && qemu-aarch64 %t.a64
#include <sys/mman.h>

enum { PAGE = 1 << 16 };
typedef unsigned char u8;
#define KERNEL __attribute__((noinline))

KERNEL long find(const u8 *text, long bound, u8 key) {
  for (long i = 0; i < bound; i++)
    if (text[i] == key)
      return i;
  return -1;
}

KERNEL void row(u8 *to, const u8 *from) {
  for (int x = 0; x < 12; x++)
    to[x] ^= from[x];
}

KERNEL void mask(u8 *to, const u8 *key, unsigned long count) {
  for (unsigned long i = 0; i < count; i++)
    to[i] ^= key[i % 3];
}

KERNEL unsigned hash(const u8 *text, int length) {
  unsigned h = 0;
  for (int i = 0; i < length; i++)
    h = h * 31 + text[i];
  return h;
}

static u8 *guarded_end(void) {
  u8 *pages = mmap(0, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return mprotect(pages + PAGE, PAGE, PROT_NONE) ? 0 : pages + PAGE;
}

int main(void) {
  u8 *one = guarded_end(), *other = guarded_end();
  row(one - 12, other - 12);
  for (int length = 1; length < 200; length++) {
    mask(one - length, other - (length < 3 ? length : 3), length);
    one[-1] = 1;
    if (find(one - length, 1000, 1) != length - 1 || hash(one - length, length) != 1)
      return 1;
  }
}
