// Loops as C++ has them: in templates, lambdas and the standard library, among exceptions.
#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <string>
#include <vector>

template <typename T, int N> T dot(const std::array<T, N> &a, const std::array<T, N> &b) {
  T sum = 0;
  for (int i = 0; i < N; i++)
    sum += a[i] * b[i];
  return sum;
}
template int dot<int, 4>(const std::array<int, 4> &, const std::array<int, 4> &);
template int dot<int, 300>(const std::array<int, 300> &, const std::array<int, 300> &);
template float dot<float, 64>(const std::array<float, 64> &, const std::array<float, 64> &);

long median_gap(std::vector<int> values) {
  std::sort(values.begin(), values.end());
  std::adjacent_difference(values.begin(), values.end(), values.begin());
  return std::accumulate(values.begin(), values.end(), 0L, [](long a, int b) { return a + b * b; });
}

std::map<std::string, int> count_words(const std::string &text) {
  std::map<std::string, int> counts;
  for (size_t start = 0; start < text.size();) {
    std::string word;
    for (char c : text.substr(start, 16)) {
      if (c == ' ')
        break;
      word += c;
    }
    start += word.size() + 1;
    counts[word]++;
  }
  return counts;
}
