/* Robotics: the tool position of an arm described by a table of joints.
 * Unroll-sensitive. */
#include "kernel.h"

enum kind { ABOUT_X, ABOUT_Y, ABOUT_Z, SLIDE_Z, FIXED };
enum { JOINTS = 11 };
static const struct { enum kind kind; float offset[3]; } arm[JOINTS] = {
    {SLIDE_Z, {0, 0, 0.1f}},  {ABOUT_Z, {0, 0, 0.33f}},   {ABOUT_Y, {0, 0, 0}},
    {ABOUT_Z, {0, 0, 0.32f}}, {ABOUT_Y, {0.08f, 0, 0}},   {FIXED, {-0.08f, 0, 0.38f}},
    {ABOUT_Z, {0, 0, 0}},     {ABOUT_Y, {0, 0.02f, 0}},   {ABOUT_X, {0.09f, 0, 0}},
    {FIXED, {0, 0, 0.11f}},   {SLIDE_Z, {0, 0, 0.05f}},
};

/* Joint positions are tangents of half the angle. */
static void rotate(float *p, int axis, float t) {
  float scale = 1 / (1 + t * t), c = (1 - t * t) * scale, s = 2 * t * scale;
  int u = (axis + 1) % 3, v = (axis + 2) % 3;
  float pu = p[u], pv = p[v];
  p[u] = c * pu - s * pv;
  p[v] = s * pu + c * pv;
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  float *tool = out;
  int poses = 8 * n;
  for (int pose = 0; pose < poses; pose++) {
    float p[3] = {0, 0, 0.1f};
    for (int j = JOINTS - 1; j >= 0; j--) {
      float q = floats[j * poses + pose];
      switch (arm[j].kind) {
      case SLIDE_Z: p[2] += q; break;
      case FIXED: break;
      default: rotate(p, arm[j].kind, q);
      }
      for (int d = 0; d < 3; d++)
        p[d] += arm[j].offset[d];
    }
    for (int d = 0; d < 3; d++)
      tool[d * poses + pose] = p[d];
  }
}
