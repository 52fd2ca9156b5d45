! Granule for Fortran 2018: sorts, run, map and meters. See docs/c-and-fortran.md.
!
! `comm` and `operation` are either kind of MPI handle. An array may have any type without pointers
! or allocatables, and be a section. Its last dimension counts its items.
!
! Each procedure does what its namesake in granule.h does, and is collective where that is.
module granule
  use granule_c_interface
  implicit none
  private

  public :: granule_error_message, granule_error_rank, granule_error_item, granule_fail
  public :: granule_sort, granule_sort_by_key, granule_sort_records, granule_run, granule_map
  public :: granule_agent_index, granule_agent_count, granule_agent_offset
  public :: granule_agent_previous, granule_agent_next, granule_agent_comm
  public :: granule_send, granule_receive, granule_shift, granule_barrier, granule_broadcast
  public :: granule_all_reduce, granule_all_gather, granule_all_to_all
  public :: granule_start, granule_stop, granule_start_interaction, granule_stop_interaction
  public :: granule_meter_create, granule_meter_agent, granule_meter_report, granule_meter_free

  integer, parameter, public :: granule_success = 0, granule_error_usage = 1, &
    granule_error_callback = 2, granule_error_remote = 3, granule_error_system = 4
  integer, parameter, public :: granule_nobody = -1

  type, bind(c), public :: granule_agent
    type(c_ptr), private :: handle = c_null_ptr
  end type

  type, bind(c), public :: granule_meter
    type(c_ptr), private :: handle = c_null_ptr
  end type

  type, public :: granule_report
    integer :: ranks = 0, agents = 0
    real(c_double) :: all_time = 0, agent_time = 0, interaction_time = 0
    real(c_double) :: macro = 0, micro = 0, speedup = 0, efficiency = 0
    character(:), allocatable :: text, json
  end type

  interface
    integer(c_int) function granule_error_rank() bind(c)
      import
    end function

    subroutine granule_meter_create(comm, meter, ierror) bind(c, name='granule_fortran_meter_create')
      import
      type(*), intent(in) :: comm
      type(granule_meter), intent(out) :: meter
      integer(c_int), intent(out) :: ierror
    end subroutine

    subroutine granule_agent_comm(agent, comm) bind(c, name='granule_fortran_agent_comm')
      import
      type(granule_agent), intent(in) :: agent
      type(*) :: comm
    end subroutine

    subroutine granule_send(agent, to, data, ierror) bind(c, name='granule_fortran_send')
      import
      type(granule_agent), intent(in) :: agent
      integer(c_int), value :: to
      type(*), intent(in) :: data(..)
      integer(c_int), intent(out) :: ierror
    end subroutine

    subroutine granule_receive(agent, from, into, ierror) bind(c, name='granule_fortran_receive')
      import
      type(granule_agent), intent(in) :: agent
      integer(c_int), value :: from
      type(*), intent(inout) :: into(..)
      integer(c_int), intent(out) :: ierror
    end subroutine

    subroutine granule_shift(agent, to, data, from, into, ierror) &
        bind(c, name='granule_fortran_shift')
      import
      type(granule_agent), intent(in) :: agent
      integer(c_int), value :: to, from
      type(*), intent(in) :: data(..)
      type(*), intent(inout) :: into(..)
      integer(c_int), intent(out) :: ierror
    end subroutine

    subroutine granule_broadcast(agent, data, root, ierror) bind(c, name='granule_fortran_broadcast')
      import
      type(granule_agent), intent(in) :: agent
      type(*), intent(inout) :: data(..)
      integer(c_int), value :: root
      integer(c_int), intent(out) :: ierror
    end subroutine

    subroutine granule_all_reduce(agent, values, operation, ierror) &
        bind(c, name='granule_fortran_all_reduce')
      import
      type(granule_agent), intent(in) :: agent
      type(*), intent(inout) :: values(..)
      type(*), intent(in) :: operation
      integer(c_int), intent(out) :: ierror
    end subroutine

    subroutine granule_all_gather(agent, data, into, ierror) &
        bind(c, name='granule_fortran_all_gather')
      import
      type(granule_agent), intent(in) :: agent
      type(*), intent(in) :: data(..)
      type(*), intent(inout) :: into(..)
      integer(c_int), intent(out) :: ierror
    end subroutine

    subroutine granule_all_to_all(agent, data, into, ierror) &
        bind(c, name='granule_fortran_all_to_all')
      import
      type(granule_agent), intent(in) :: agent
      type(*), intent(in) :: data(..)
      type(*), intent(inout) :: into(..)
      integer(c_int), intent(out) :: ierror
    end subroutine
  end interface

contains

  function granule_error_message() result(message)
    character(:), allocatable :: message
    character(25) :: item
    call copy_text(c_error_message(), message)
    if (granule_error_item() == 0) return
    write (item, '(a, i0)') 'item ', granule_error_item()  ! C counts from 0.
    message = trim(item) // message(index(message, ':'):)
  end function

  ! The item of a map that failed, from 1. Else 0.
  integer(c_int64_t) function granule_error_item()
    granule_error_item = c_error_item() + 1
  end function

  ! Gives a callback's failure a message: `ierror = granule_fail('no convergence')`
  integer function granule_fail(message)
    character(*), intent(in) :: message
    granule_fail = c_fail(trim(message) // c_null_char)
  end function

  subroutine granule_sort(comm, keys, ierror, descending)
    type(*), intent(in) :: comm
    type(*), intent(inout) :: keys(..)
    integer, intent(out) :: ierror
    logical, intent(in), optional :: descending
    ierror = c_sort(comm, keys, flag(descending))
  end subroutine

  subroutine granule_sort_by_key(comm, keys, payload, ierror, descending)
    type(*), intent(in) :: comm
    type(*), intent(inout) :: keys(..), payload(..)
    integer, intent(out) :: ierror
    logical, intent(in), optional :: descending
    ierror = c_sort_by_key(comm, keys, flag(descending), payload)
  end subroutine

  ! logical function less(a, b)
  subroutine granule_sort_records(comm, records, less, ierror)
    type(*), intent(in) :: comm
    type(*), intent(inout) :: records(..)
    logical, external :: less
    integer, intent(out) :: ierror
    ierror = c_sort_records(comm, records, c_funloc(less))
  end subroutine

  ! subroutine kernel(agent, n, block, results, ierror), with integer(int64) :: n
  subroutine granule_run(comm, items, results, kernel, ierror, report, unit, dedicated_host)
    type(*), intent(in) :: comm, items(..)
    type(*), intent(inout) :: results(..)
    external :: kernel
    integer, intent(out) :: ierror
    type(granule_report), intent(out), optional :: report
    integer, intent(in), optional :: unit
    logical, intent(in), optional :: dedicated_host
    type(c_run_options) :: options
    type(c_report), allocatable :: measured

    options%dedicated_host = flag(dedicated_host)
    if (present(unit)) options%unit = unit
    if (present(report)) allocate (measured)
    ierror = c_run(comm, items, results, c_funloc(kernel), options, measured)
    if (present(report)) call take_report(measured, report)
  end subroutine

  ! subroutine function(item, result, ierror)
  ! subroutine progress(done, total), with integer(int64) :: done, total
  subroutine granule_map(comm, items, results, function, ierror, report, keep_going, failed, &
      journal, progress, dedicated_host)
    type(*), intent(in) :: comm, items(..)
    type(*), intent(inout) :: results(..)
    external :: function, progress
    integer, intent(out) :: ierror
    type(granule_report), intent(out), optional :: report
    logical, intent(in), optional :: keep_going, dedicated_host
    logical, intent(out), optional :: failed(:)
    character(*), intent(in), optional :: journal
    optional :: progress
    type(c_map_callbacks) :: callbacks
    type(c_report), allocatable :: measured
    logical(c_bool), allocatable, target :: marks(:)
    integer(c_size_t) :: mark_count
    character(:), allocatable :: path

    callbacks%function = c_funloc(function)
    if (present(progress)) callbacks%progress = c_funloc(progress)
    mark_count = 0
    if (present(failed)) mark_count = size(failed, kind=c_size_t)
    allocate (marks(0:mark_count), source=.false._c_bool)  ! An empty array has no address.
    if (present(failed)) callbacks%failed = c_loc(marks)
    path = ''
    if (present(journal)) path = trim(journal)
    if (present(report)) allocate (measured)
    ierror = c_map(comm, items, results, callbacks, mark_count, flag(keep_going), &
      path // c_null_char, flag(dedicated_host), measured)
    if (present(failed)) failed = marks(:mark_count - 1)
    if (present(report)) call take_report(measured, report)
  end subroutine

  pure integer function granule_agent_index(agent)
    type(granule_agent), intent(in) :: agent
    granule_agent_index = c_agent_index(agent%handle)
  end function

  pure integer function granule_agent_count(agent)
    type(granule_agent), intent(in) :: agent
    granule_agent_count = c_agent_count(agent%handle)
  end function

  pure integer(c_int64_t) function granule_agent_offset(agent)
    type(granule_agent), intent(in) :: agent
    granule_agent_offset = c_agent_offset(agent%handle)
  end function

  pure integer function granule_agent_previous(agent)
    type(granule_agent), intent(in) :: agent
    granule_agent_previous = c_agent_previous(agent%handle)
  end function

  pure integer function granule_agent_next(agent)
    type(granule_agent), intent(in) :: agent
    granule_agent_next = c_agent_next(agent%handle)
  end function

  subroutine granule_barrier(agent, ierror)
    type(granule_agent), intent(in) :: agent
    integer, intent(out) :: ierror
    ierror = c_barrier(agent%handle)
  end subroutine

  subroutine granule_start(agent, region, ierror)
    type(granule_agent), intent(in) :: agent
    character(*), intent(in) :: region
    integer, intent(out) :: ierror
    ierror = c_start(agent%handle, trim(region) // c_null_char)
  end subroutine

  subroutine granule_stop(agent, region, ierror)
    type(granule_agent), intent(in) :: agent
    character(*), intent(in) :: region
    integer, intent(out) :: ierror
    ierror = c_stop(agent%handle, trim(region) // c_null_char)
  end subroutine

  subroutine granule_start_interaction(agent, ierror)
    type(granule_agent), intent(in) :: agent
    integer, intent(out) :: ierror
    ierror = c_start_interaction(agent%handle)
  end subroutine

  subroutine granule_stop_interaction(agent, ierror)
    type(granule_agent), intent(in) :: agent
    integer, intent(out) :: ierror
    ierror = c_stop_interaction(agent%handle)
  end subroutine

  type(granule_agent) function granule_meter_agent(meter)
    type(granule_meter), intent(in) :: meter
    granule_meter_agent%handle = c_meter_agent(meter%handle)
  end function

  subroutine granule_meter_report(meter, report, ierror)
    type(granule_meter), intent(in) :: meter
    type(granule_report), intent(out) :: report
    integer, intent(out) :: ierror
    type(c_report) :: measured
    ierror = c_meter_report(meter%handle, measured)
    call take_report(measured, report)
  end subroutine

  subroutine granule_meter_free(meter)
    type(granule_meter), intent(inout) :: meter
    call c_meter_free(meter%handle)
    meter%handle = c_null_ptr
  end subroutine

  integer(c_int) function flag(option)
    logical, intent(in), optional :: option
    flag = 0
    if (present(option)) flag = merge(1, 0, option)
  end function

  subroutine copy_text(address, text)
    type(c_ptr), intent(in) :: address
    character(:), allocatable, intent(out) :: text
    character(kind=c_char), pointer :: letters(:)
    if (.not. c_associated(address)) then
      text = ''
      return
    end if
    call c_f_pointer(address, letters, [c_strlen(address)])
    allocate (character(size(letters)) :: text)
    text = transfer(letters, text)
  end subroutine

  subroutine take_report(from, report)
    type(c_report), intent(inout) :: from
    type(granule_report), intent(out) :: report
    report = granule_report(from%ranks, from%agents, from%all_time, from%agent_time, &
      from%interaction_time, from%macro, from%micro, from%speedup, from%efficiency)
    call copy_text(from%text, report%text)
    call copy_text(from%json, report%json)
    call c_report_free(from)
  end subroutine
end module
