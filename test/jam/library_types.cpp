// Nests over the standard library's types, beside exceptions and threads, also under sanitizers.
// RUN: uclang++ -O2 -std=c++20 %explain %s 2>&1 | FileCheck %s
// RUN: TARGETS='x86-64-v3 aarch64' %same_results -O2 -std=c++20 -ffp-contract=off %s
// RUN: for sanitizer in address thread; do \
// RUN:   uclang++ -O2 -std=c++20 -ffp-contract=off -fsanitize=$sanitizer -Rpass=uclang %s -o %t.checked 2> %t.log && \
// RUN:   grep -q 'and jammed' %t.log && setarch -R %t.checked | diff - %t.clang++.out || exit 1; done
#include <cstdio>
#include <span>
#include <thread>
#include <vector>

class Filter {
public:
  explicit Filter(std::vector<float> taps) : taps(static_cast<std::vector<float> &&>(taps)) {}

  [[gnu::noinline]] void run(std::span<float> out, std::span<const float> in) const {
    if (in.size() + 1 < out.size() + taps.size())
      throw in.size();
    // CHECK-DAG: library_types.cpp:[[@LINE+1]]:5: remark: unrolled by {{[0-9]+}} and jammed, in vector lanes
    for (size_t i = 0; i < out.size(); i++) {
      float sum = 0;
      for (size_t k = 0; k < taps.size(); k++)
        sum += taps[k] * in[i + k];
      out[i] = sum;
    }
  }

private:
  std::vector<float> taps;
};

[[gnu::noinline]] std::vector<double> product(const std::vector<std::vector<double>> &matrix,
                                              const std::vector<double> &vector) {
  std::vector<double> result(matrix.size());
  // CHECK-DAG: library_types.cpp:[[@LINE+1]]:3: remark: unrolled by {{[0-9]+}} and jammed
  for (size_t row = 0; row < matrix.size(); row++)
    for (size_t k = 0; k < vector.size(); k++)
      result[row] += matrix[row][k] * vector[k];
  return result;
}

int main() {
  std::vector<float> in(300), out(262);
  std::vector<std::vector<double>> matrix(27, std::vector<double>(39));
  for (size_t i = 0; i < 27 * 39; i++)
    matrix[i / 39][i % 39] = in[i % 300] = 1.0f / float(i % 31 + 3);
  const Filter filter({in.begin(), in.begin() + 39});
  // Each thread's last block ends where the other's first one starts.
  std::thread other([&] { filter.run(std::span(out).first(131), in); });
  filter.run(std::span(out).subspan(131), std::span(in).subspan(131));
  other.join();
  try {
    filter.run(out, std::span(in).first(9));
  } catch (size_t size) {
    std::printf("%zu\n", size);
  }
  for (float each : out)
    std::printf("%a\n", each);
  for (double each : product(matrix, matrix[3]))
    std::printf("%a\n", each);
}
