// The time goes to a template's member and to a lambda, neither of them inlined.
#include <stdio.h>

static volatile unsigned count = 10000000;

namespace dsp {
template <int Shift> struct Mixer {
  __attribute__((noinline)) unsigned operator*(unsigned n) const {
    unsigned x = 1;
    for (unsigned i = 0; i < n; i++)
      x = x * x + (i >> Shift);
    return x;
  }
};

unsigned apply(unsigned seed) {
  auto work = [seed](unsigned n) __attribute__((noinline)) {
    unsigned x = seed;
    for (unsigned i = 0; i < n; i++)
      x = (x ^ i) * (x | 1);
    return x;
  };
  return work(count);
}
} // namespace dsp

int main() { printf("%u %u\n", dsp::Mixer<2>() * count, dsp::apply(count)); }
