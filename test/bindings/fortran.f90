module cases
  use, intrinsic :: iso_fortran_env
  use mpi_f08
  use granule
  implicit none

  type :: particle
    integer :: cell
    real(real32) :: mass
    character(8) :: name
  end type

  integer :: rank, ranks, calls = 0
  integer(int64) :: last_done = 0

contains

  subroutine check(condition, what)
    logical, intent(in) :: condition
    character(*), intent(in) :: what
    if (condition) return
    write (error_unit, '(a, i0, 4a)') 'rank ', rank, ' failed: ', what, '; ', granule_error_message()
    call MPI_Abort(MPI_COMM_WORLD, 1)
  end subroutine

  subroutine check_refused(ierror, message)
    integer, intent(in) :: ierror
    character(*), intent(in) :: message
    call check(ierror /= granule_success, message)
    call check(index(granule_error_message(), message) > 0, message)
  end subroutine

  ! The numbers from 0 to 100 * ranks - 1, out of order, and this rank's part of them in order.
  pure function dealt()
    integer :: dealt(100), i
    dealt = [((100 - i) * ranks + rank, i = 1, 100)]
  end function

  pure function sorted()
    integer :: sorted(100), i
    sorted = [(100 * rank + i, i = 0, 99)]
  end function

  logical function lighter(a, b)
    type(particle), intent(in) :: a, b
    lighter = a%mass < b%mass
  end function

  subroutine sort_assumed_size(keys, ierror)
    integer, intent(inout) :: keys(*)
    integer, intent(out) :: ierror
    call granule_sort(MPI_COMM_WORLD, keys, ierror)
  end subroutine

  subroutine sorts()
    integer(int32) :: small(100), table(2, 100)
    integer(int64) :: wide(100)
    real(real32) :: singles(100)
    real(real64) :: doubles(100), columns(3, 100)
    type(particle) :: particles(100)
    integer :: ierror, i

    small = dealt()
    call granule_sort(MPI_COMM_WORLD, small, ierror)
    call check(ierror == 0 .and. all(small == sorted()), 'int32')
    wide = -dealt()
    call granule_sort(MPI_COMM_WORLD%MPI_VAL, wide, ierror, descending=.true.)
    call check(ierror == 0 .and. all(-wide == sorted()), 'int64, by an integer handle')
    singles = real(dealt() - 50)
    call granule_sort(MPI_COMM_WORLD, singles, ierror)
    call check(ierror == 0 .and. all(nint(singles) + 50 == sorted()), 'real32')
    table = spread(dealt(), 1, 2)
    call granule_sort(MPI_COMM_WORLD, table(2, 100:1:-1), ierror)
    call check(all(table(2, 100:1:-1) == sorted()) .and. all(table(1, :) == dealt()), 'a section')

    doubles = dealt() - 50
    columns = spread(dealt(), 1, 3)
    call granule_sort_by_key(MPI_COMM_WORLD, doubles, columns(1:2, :), ierror)
    call check(ierror == 0 .and. all(nint(doubles) + 50 == sorted()), 'real64 keys')
    call check(all(nint(columns(2, :)) == sorted() .and. nint(columns(3, :)) == dealt()), 'payload')

    small = dealt()
    particles = [(particle(small(i), real(small(i)), 'proton'), i = 1, 100)]
    call granule_sort(MPI_COMM_WORLD, particles%cell, ierror, descending=.true.)
    call check(ierror == 0 .and. all(100 * ranks - 1 - particles%cell == sorted()), 'a component')
    particles%cell = small
    call granule_sort_records(MPI_COMM_WORLD, particles, lighter, ierror)
    call check(ierror == 0 .and. all(particles%cell == sorted()), 'records')

    small = dealt()
    call granule_sort(MPI_COMM_WORLD, small(10:merge(100, 1, rank == 0)), ierror)
    call check(ierror == 0 .and. (rank > 0 .eqv. small(10) > small(100)), 'empty sections')
    call sort_assumed_size(small, ierror)
    call check_refused(ierror, 'length is not known')

    call granule_sort(MPI_COMM_WORLD, particles, ierror)
    call check_refused(ierror, 'keys must be integers or reals')
    call granule_sort_by_key(MPI_COMM_WORLD, small, wide(:merge(99, 100, rank == 0)), ierror)
    call check_refused(ierror, '`payload` has length 99, and needs 100')
    call check(ierror == merge(granule_error_usage, granule_error_remote, rank == 0), 'codes')
    call check(granule_error_rank() == merge(-1, 0, rank == 0), 'the rank that failed')
  end subroutine

  subroutine talk(agent, n, block, results, ierror)
    type(granule_agent), intent(in) :: agent
    integer(int64), intent(in) :: n
    integer, intent(in) :: block(n)
    real(real64), intent(out) :: results(n)
    integer, intent(out) :: ierror
    integer :: own, agents, heard, total, i
    integer, allocatable :: each(:), turned(:)
    type(MPI_Comm) :: comm
    logical :: truths(2)

    own = granule_agent_index(agent)
    agents = granule_agent_count(agent)
    call check(block(1) == granule_agent_offset(agent) + 1 .and. mod(n, 5_int64) == 0, 'the block')
    heard = -1
    call granule_shift(agent, granule_agent_next(agent), own, &
      granule_agent_previous(agent), heard, ierror)
    call check(heard == own - 1, 'shift')
    call granule_send(agent, mod(own + 1, agents), own, ierror)
    call granule_receive(agent, modulo(own - 1, agents), heard, ierror)
    call check(heard == modulo(own - 1, agents), 'a ring')
    heard = own
    call granule_broadcast(agent, heard, agents - 1, ierror)
    call check(heard == agents - 1, 'broadcast')
    allocate (each(agents), turned(agents))
    call granule_all_gather(agent, own, each, ierror)
    call check(all(each == [(i, i = 0, agents - 1)]), 'all_gather')
    call granule_all_to_all(agent, each, turned, ierror)
    call check(all(turned == own), 'all_to_all')
    call granule_agent_comm(agent, comm)
    call MPI_Comm_size(comm, heard)
    call check(heard == agents, 'the communicator')

    truths = [.true., own > 0]
    call granule_all_reduce(agent, truths, MPI_LAND, ierror)
    call check(ierror == 0 .and. truths(1) .and. .not. truths(2), 'logicals')
    total = sum(block)
    call granule_all_reduce(agent, total, MPI_SUM, ierror)
    results = block / real(total, real64)
  end subroutine

  subroutine give_up(agent, n, block, results, ierror)
    type(granule_agent), intent(in) :: agent
    integer(int64), intent(in) :: n
    integer, intent(in) :: block(n)
    real(real64), intent(out) :: results(n)
    integer, intent(out) :: ierror
    results = block
    if (granule_agent_index(agent) == 0) then
      ierror = granule_fail('unlucky agent')
    else
      call granule_barrier(agent, ierror)
    end if
  end subroutine

  subroutine runs()
    integer, allocatable :: items(:)
    real(real64), allocatable :: shares(:)
    type(granule_report) :: report
    integer :: ierror, i

    allocate (items(merge(100, 0, rank == 0)))
    allocate (shares(size(items)))
    items(:) = [(i, i = 1, size(items))]
    call granule_run(MPI_COMM_WORLD, items, shares, talk, ierror, report, unit=5, &
      dedicated_host=ranks > 2)
    call check(ierror == 0 .and. all(nint(shares * 5050) == items), 'run')
    call check(report%agents == merge(ranks - 1, ranks, ranks > 2), 'agents')
    call check(index(report%text, 'efficiency') > 0 .and. report%json(1:1) == '{', 'the report')

    call granule_run(MPI_COMM_WORLD, items, shares(:0), talk, ierror)
    call check_refused(ierror, '`results` has length 0, and needs 100')
    call granule_run(MPI_COMM_WORLD, items, shares, give_up, ierror)
    call check_refused(ierror, 'unlucky agent')
  end subroutine

  subroutine add_up(item, result, ierror)
    integer, intent(in) :: item(2)
    integer(int64), intent(out) :: result
    integer, intent(out) :: ierror
    calls = calls + 1
    result = sum(item)
    ierror = 0
    if (item(1) == 13) ierror = granule_fail('unlucky item')
  end subroutine

  subroutine note_progress(done, total)
    integer(int64), intent(in) :: done, total
    if (total == 500) last_done = done
  end subroutine

  subroutine maps()
    integer :: pairs(2, 500), ierror, i
    integer(int64) :: sums(500)
    logical :: failed(500)
    character(40) :: journal

    pairs = spread([(i, i = 1, 500)], 1, 2)
    call granule_map(MPI_COMM_WORLD, pairs, sums, add_up, ierror)
    call check_refused(ierror, 'item 13: unlucky item')
    call check(granule_error_item() == 13 .and. ierror == granule_error_callback, 'the item')

    write (journal, '(a, i0)') 'fortran-journal-', ranks
    do i = 1, 2
      calls = 0
      sums = -1
      call granule_map(MPI_COMM_WORLD, pairs, sums, add_up, ierror, keep_going=.true., &
        failed=failed, journal=journal, progress=note_progress)
      call check(ierror == 0, 'keep_going')
      if (rank /= 0) cycle
      call check(all(failed .eqv. pairs(1, :) == 13), 'failed')
      call check(all(sums == merge(0, 2 * pairs(1, :), failed)) .and. last_done == 500, 'map')
    end do
    call check(calls == 0, 'the journal')
    if (rank == 0) open (10, file=journal)
    if (rank == 0) close (10, status='delete')
  end subroutine

  subroutine meters()
    type(granule_meter) :: meter
    type(granule_agent) :: agent
    type(granule_report) :: report
    integer :: ierror

    call granule_meter_create(MPI_COMM_WORLD%MPI_VAL, meter, ierror)
    agent = granule_meter_agent(meter)
    call granule_start(agent, 'step  ', ierror)
    call granule_start_interaction(agent, ierror)
    call MPI_Barrier(MPI_COMM_WORLD)
    call granule_stop_interaction(agent, ierror)
    call granule_stop(agent, 'step', ierror)
    call granule_meter_report(meter, report, ierror)
    call check(ierror == 0 .and. report%interaction_time > 0, 'interaction')
    call check(rank > 0 .or. index(report%json, '"step"') > 0, 'a region')
    call granule_meter_free(meter)
  end subroutine
end module

program fortran
  use cases
  implicit none
  integer :: ierror, keys(1)

  call granule_sort(MPI_COMM_WORLD, keys, ierror)
  if (ierror /= granule_error_usage) error stop 'A call before MPI_Init was not refused.'
  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks)
  call sorts()
  call runs()
  call maps()
  call meters()
  call MPI_Finalize()
end program
