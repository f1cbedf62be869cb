/* Finite elements: the volume of hexahedra by quadrature over constant shape gradients.
 * Unroll-sensitive. */
#include "kernel.h"

static const int corner[8][3] = {{-1, -1, -1}, {1, -1, -1}, {1, 1, -1}, {-1, 1, -1},
                                 {-1, -1, 1},  {1, -1, 1},  {1, 1, 1},  {-1, 1, 1}};

static float shape_gradient(int node, int point, int axis) {
  float g = corner[node][axis] / 8.f;
  for (int d = 0; d < 3; d++)
    if (d != axis)
      g *= 1 + 0.57735027f * corner[node][d] * corner[point][d];
  return g;
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  float *volume = out;
  for (int element = 0; element < n; element++) {
    const float *xyz = floats + 24 * element;
    float sum = 0;
    for (int point = 0; point < 8; point++) {
      float j[3][3] = {{0}};
      for (int node = 0; node < 8; node++)
        for (int a = 0; a < 3; a++)
          for (int b = 0; b < 3; b++)
            j[a][b] += shape_gradient(node, point, a) * xyz[3 * node + b];
      for (int a = 0; a < 3; a++)
        sum += j[0][a] * (j[1][(a + 1) % 3] * j[2][(a + 2) % 3] -
                          j[1][(a + 2) % 3] * j[2][(a + 1) % 3]);
    }
    volume[element] = sum;
  }
}
