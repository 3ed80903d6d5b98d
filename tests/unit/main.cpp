#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <cstdlib>

int main(int count, char** arguments) {
  setenv("COREMODELS_VERIFY", "1", 1);  // the model's invariants, after each decoder and pass
  return doctest::Context(count, arguments).run();
}
