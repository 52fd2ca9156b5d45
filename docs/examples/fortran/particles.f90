! Sorts the particles of all ranks by cell, and then has a map follow some orbits.

module orbits
  use granule
  implicit none
contains
  subroutine count_steps(start, steps, ierror)
    integer, intent(in) :: start
    integer, intent(out) :: steps, ierror
    integer :: number
    number = start
    steps = 0
    ierror = 0
    if (start < 1) ierror = granule_fail('an orbit starts at 1 or more')
    do while (number > 1)
      number = merge(number / 2, 3 * number + 1, mod(number, 2) == 0)
      steps = steps + 1
    end do
  end subroutine
end module

program particles
  use mpi_f08
  use granule
  use orbits
  implicit none
  integer :: cells(1000), steps(100), rank, level, ierror, i
  real :: positions(3, 1000)
  type(granule_report) :: report

  call MPI_Init_thread(MPI_THREAD_MULTIPLE, level)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)

  cells = [(mod(i * 37 + rank * 11 + 5, 1000), i = 1, 1000)]
  positions = spread(cells + 0.5, 1, 3)
  call granule_sort_by_key(MPI_COMM_WORLD, cells, positions, ierror)
  if (ierror /= granule_success) error stop granule_error_message()
  if (rank == 0) print '(a, i0, a, f4.2, a)', &
    'The first particle is in cell ', cells(1), ', at ', positions(1, 1), '.'

  call granule_map(MPI_COMM_WORLD, [(i, i = 1, 100)], steps, count_steps, ierror, report)
  if (ierror /= granule_success) error stop granule_error_message()
  if (rank == 0) print '(a, i0, a, /, a)', '27 takes ', steps(27), ' steps.', report%text

  call MPI_Finalize()
end program
