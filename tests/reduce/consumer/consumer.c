#include <lockstep/reduce/reduce.h>
#include <stdio.h>

int main(void) {
  const double x[] = {0x3p1000, 0x4p1000};
  double norm = 0;
  const int status = lockstep_reduce_nrm2(NULL, LOCKSTEP_REDUCE_DOUBLE, 2, x, 1, &norm);
  printf("%s: %g\n", lockstep_reduce_status_text(status), norm);
  return status == LOCKSTEP_REDUCE_OK && norm == 0x5p1000 ? 0 : 1;
}
