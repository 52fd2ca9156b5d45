! The Fortran contenders. Each takes a communicator, and two arrays of a length.
module calls
  use, intrinsic :: iso_c_binding
  use granule
  implicit none
contains
  subroutine fortran_sort(comm, n, values, others, ierror) bind(c)
    integer(c_int) :: comm, n, ierror
    real(c_double) :: values(n), others(0)
    call granule_sort(comm, values, ierror)
    others = 0
  end subroutine

  subroutine fortran_sort_by_key(comm, n, values, others, ierror) bind(c)
    integer(c_int) :: comm, n, ierror
    real(c_double) :: values(n), others(n)
    call granule_sort_by_key(comm, values, others, ierror)
  end subroutine

  logical function less(a, b)
    real(c_double), intent(in) :: a(2), b(2)
    less = a(1) < b(1)
  end function

  subroutine fortran_sort_records(comm, n, values, others, ierror) bind(c)
    integer(c_int) :: comm, n, ierror
    real(c_double) :: values(2, n / 2), others(0)
    call granule_sort_records(comm, values, less, ierror)
    others = 0
  end subroutine

  subroutine double_block(agent, n, block, results, ierror)
    type(granule_agent), intent(in) :: agent
    integer(c_int64_t), intent(in) :: n
    real(c_double), intent(in) :: block(n)
    real(c_double), intent(out) :: results(n)
    integer, intent(out) :: ierror
    results = 2 * block
    call granule_barrier(agent, ierror)
  end subroutine

  subroutine fortran_run(comm, n, values, others, ierror) bind(c)
    integer(c_int) :: comm, n, ierror
    real(c_double) :: values(n), others(n)
    call granule_run(comm, values, others, double_block, ierror)
  end subroutine

  subroutine iterate(item, result, ierror)
    real(c_double), intent(in) :: item
    real(c_double), intent(out) :: result
    integer, intent(out) :: ierror
    integer :: step
    result = item
    do step = 1, 500
      result = result * 0.999_c_double + 1
    end do
    ierror = 0
  end subroutine

  subroutine fortran_map(comm, n, values, others, ierror) bind(c)
    integer(c_int) :: comm, n, ierror
    real(c_double) :: values(n), others(n)
    call granule_map(comm, values, others, iterate, ierror)
  end subroutine
end module
