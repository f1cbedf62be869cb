/* Each copy of a body is one multiplication, of vectors or of scalars.
 * COUNT: mulps|fmul\s+v
 * COUNT: mulss|fmul\s+s
 */
extern float x[], y[];

LOOP void scale(int n) {
  for (int i = 0; i < n; i++)
    y[i] = x[i] * 3;
}

LOOP void scale8(int n) {
  for (int i = 0; i < 8; i++)
    y[i] = x[i] * n;
}

LOOP void scale64(int n) {
  for (int i = 0; i < 64; i++)
    y[i] = x[i] * n;
}

/* The order of this sum keeps it scalar. An iteration has two loads. */
LOOP void chain12(int n) {
  float sum = n;
  for (int i = 0; i < 12; i++)
    sum = (x[i] - sum) * x[i + 20] / 9;
  y[0] = sum;
}

/* Unrolled, the inner loop would hold its twelve taps in registers. */
LOOP void filter12(int n) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < 12; i++)
      y[j] = (y[j] - x[j + i]) * x[200 + i] / 9;
}
