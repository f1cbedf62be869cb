void tick(int i);
void work(int n);

static inline void repeat(int n) {
  for (int i = 0; i < n; i++)
    tick(-i);
}
