/* Sorts the particles of all ranks by cell, and then has a map follow some orbits. */

#include <granule/granule.h>
#include <stdio.h>

enum { particles = 1000, orbits = 100 };

static void check(int status) {
  if (status == GRANULE_SUCCESS) return;
  fprintf(stderr, "%s\n", granule_error_message());
  MPI_Abort(MPI_COMM_WORLD, 1);
}

static int count_steps(const void* item, void* result, void* context) {
  long number = *(const int*)item;
  int steps = 0;
  (void)context;
  if (number < 1) return granule_fail("an orbit starts at 1 or more");
  for (; number != 1; ++steps) number = number % 2 == 0 ? number / 2 : 3 * number + 1;
  *(int*)result = steps;
  return 0;
}

int main(int argc, char** argv) {
  int rank = 0;
  int level = 0;
  int cells[particles];
  double positions[particles][3];
  int starts[orbits];
  int steps[orbits];
  granule_report report;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  for (int i = 0; i < particles; ++i) {
    cells[i] = (i * 37 + rank * 11 + 5) % particles;
    positions[i][0] = positions[i][1] = positions[i][2] = cells[i] + 0.5;
  }
  check(granule_sort_by_key(MPI_COMM_WORLD, cells, particles, MPI_INT, GRANULE_ASCENDING, positions,
                            sizeof positions[0]));
  if (rank == 0) printf("The first particle is in cell %d, at %.2f.\n", cells[0], positions[0][0]);

  for (int i = 0; i < orbits; ++i) starts[i] = i + 1;
  check(granule_map(MPI_COMM_WORLD, starts, orbits, sizeof(int), steps, sizeof(int), count_steps,
                    NULL, NULL, &report));
  if (rank == 0) printf("27 takes %d steps.\n%s\n", steps[26], report.text);

  granule_report_free(&report);
  return MPI_Finalize();
}
