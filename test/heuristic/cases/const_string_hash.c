// Both hashes fold to a constant.
// RUN: uclang -O2 %x86 -c %s -o %t.o && %sizes %t.o short_tag=6 long_tag=6
static inline unsigned tag(const char *s) {
  unsigned h = 77;
  while (*s) h = (h ^ (unsigned char)*s++) * 16777619u;
  return h;
}
unsigned short_tag(void) { return tag("gain"); }
unsigned long_tag(void) { return tag("audio/pipeline/stage-three/resampler/polyphase/left-channel/coefficient-bank/gain-in-decibels/maximum-allowed-value"); }
