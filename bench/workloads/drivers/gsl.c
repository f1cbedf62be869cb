/* GSL with its own BLAS: a covariance matrix, its factorizations, and Fourier transforms. */
#include "workload.h"
#include <gsl/gsl_blas.h>
#include <gsl/gsl_eigen.h>
#include <gsl/gsl_fft_real.h>
#include <gsl/gsl_linalg.h>

enum { ROWS = 400, COLUMNS = 180 };

static void add_matrix(const gsl_matrix *m) {
  add_to_checksum(m->data, sizeof(double) * m->size1 * m->size2);
}

static gsl_matrix *copy(const gsl_matrix *m) {
  gsl_matrix *result = gsl_matrix_alloc(m->size1, m->size2);
  gsl_matrix_memcpy(result, m);
  return result;
}

static void factorize(const gsl_matrix *table) {
  gsl_matrix *covariance = gsl_matrix_calloc(COLUMNS, COLUMNS);
  gsl_blas_dgemm(CblasTrans, CblasNoTrans, 1.0 / ROWS, table, table, 0, covariance);

  gsl_matrix *inverse = copy(covariance);
  gsl_linalg_cholesky_decomp1(inverse);
  gsl_linalg_cholesky_invert(inverse);
  add_matrix(inverse);

  gsl_matrix *lu = copy(covariance);
  gsl_linalg_LU_decomp(lu, gsl_permutation_alloc(COLUMNS), &(int){0});
  add_matrix(lu);

  gsl_vector *values = gsl_vector_alloc(COLUMNS);
  gsl_matrix *qr = copy(table);
  gsl_linalg_QR_decomp(qr, values);
  add_matrix(qr);

  gsl_matrix *vectors = gsl_matrix_alloc(COLUMNS, COLUMNS);
  gsl_eigen_symmv(covariance, values, vectors, gsl_eigen_symmv_alloc(COLUMNS));
  add_matrix(vectors);
}

static void transform(const int16_t *samples, int frames) {
  enum { LENGTH = 960 };
  gsl_fft_real_wavetable *table = gsl_fft_real_wavetable_alloc(LENGTH);
  gsl_fft_real_workspace *workspace = gsl_fft_real_workspace_alloc(LENGTH);
  for (int frame = 0; frame < frames; frame++) {
    double data[LENGTH];
    for (int i = 0; i < LENGTH; i++)
      data[i] = samples[2 * (frame * LENGTH + i)];
    gsl_fft_real_transform(data, 1, LENGTH, table, workspace);
    add_to_checksum(data, sizeof data);
  }
}

void workload(void) {
  const unsigned char *photo = read_input("photo.rgb", NULL);
  gsl_matrix *table = gsl_matrix_alloc(ROWS, COLUMNS);
  for (int channel = 0; channel < 3; channel++) {
    for (int i = 0; i < ROWS; i++)
      for (int j = 0; j < COLUMNS; j++)
        gsl_matrix_set(table, i, j, photo[3 * (2 * i * PHOTO_WIDTH + 8 * j) + channel] - 100.0);
    factorize(table);
  }
  transform(read_input("music.pcm", NULL), 1500);
}
