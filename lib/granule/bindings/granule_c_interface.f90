! The C functions that the module granule is written on.
module granule_c_interface
  use, intrinsic :: iso_c_binding
  implicit none

  type, bind(c) :: c_report
    integer(c_int) :: ranks = 0, agents = 0
    real(c_double) :: all_time = 0, agent_time = 0, interaction_time = 0
    real(c_double) :: macro = 0, micro = 0, speedup = 0, efficiency = 0
    type(c_ptr) :: text = c_null_ptr, json = c_null_ptr
  end type

  type, bind(c) :: c_run_options
    integer(c_int) :: dedicated_host = 0
    integer(c_size_t) :: unit = 0
  end type

  type, bind(c) :: c_map_callbacks
    type(c_funptr) :: function = c_null_funptr, progress = c_null_funptr
    type(c_ptr) :: failed = c_null_ptr
  end type

  abstract interface
    pure integer(c_int) function c_query(agent) bind(c)
      import
      type(c_ptr), value :: agent
    end function

    integer(c_int) function c_action(agent) bind(c)
      import
      type(c_ptr), value :: agent
    end function

    integer(c_int) function c_timer(agent, region) bind(c)
      import
      type(c_ptr), value :: agent
      character(kind=c_char), intent(in) :: region(*)
    end function
  end interface

  procedure(c_query), bind(c, name='granule_agent_index') :: c_agent_index
  procedure(c_query), bind(c, name='granule_agent_count') :: c_agent_count
  procedure(c_query), bind(c, name='granule_agent_previous') :: c_agent_previous
  procedure(c_query), bind(c, name='granule_agent_next') :: c_agent_next
  procedure(c_action), bind(c, name='granule_barrier') :: c_barrier
  procedure(c_action), bind(c, name='granule_start_interaction') :: c_start_interaction
  procedure(c_action), bind(c, name='granule_stop_interaction') :: c_stop_interaction
  procedure(c_timer), bind(c, name='granule_start') :: c_start
  procedure(c_timer), bind(c, name='granule_stop') :: c_stop

  interface
    pure integer(c_size_t) function c_agent_offset(agent) bind(c, name='granule_agent_offset')
      import
      type(c_ptr), value :: agent
    end function

    integer(c_size_t) function c_strlen(text) bind(c, name='strlen')
      import
      type(c_ptr), value :: text
    end function

    type(c_ptr) function c_error_message() bind(c, name='granule_error_message')
      import
    end function

    integer(c_intptr_t) function c_error_item() bind(c, name='granule_error_item')
      import
    end function

    integer(c_int) function c_fail(message) bind(c, name='granule_fail')
      import
      character(kind=c_char), intent(in) :: message(*)
    end function

    subroutine c_report_free(report) bind(c, name='granule_report_free')
      import
      type(c_report), intent(inout) :: report
    end subroutine

    type(c_ptr) function c_meter_agent(meter) bind(c, name='granule_meter_agent')
      import
      type(c_ptr), value :: meter
    end function

    integer(c_int) function c_meter_report(meter, report) bind(c, name='granule_meter_report')
      import
      type(c_ptr), value :: meter
      type(c_report), intent(inout) :: report
    end function

    subroutine c_meter_free(meter) bind(c, name='granule_meter_free')
      import
      type(c_ptr), value :: meter
    end subroutine

    integer(c_int) function c_sort(comm, keys, order) bind(c, name='granule_fortran_sort')
      import
      type(*), intent(in) :: comm
      type(*), intent(inout) :: keys(..)
      integer(c_int), value :: order
    end function

    integer(c_int) function c_sort_by_key(comm, keys, order, payload) &
        bind(c, name='granule_fortran_sort_by_key')
      import
      type(*), intent(in) :: comm
      type(*), intent(inout) :: keys(..), payload(..)
      integer(c_int), value :: order
    end function

    integer(c_int) function c_sort_records(comm, records, less) &
        bind(c, name='granule_fortran_sort_records')
      import
      type(*), intent(in) :: comm
      type(*), intent(inout) :: records(..)
      type(c_funptr), value :: less
    end function

    integer(c_int) function c_run(comm, items, results, kernel, options, report) &
        bind(c, name='granule_fortran_run')
      import
      type(*), intent(in) :: comm, items(..)
      type(*), intent(inout) :: results(..)
      type(c_funptr), value :: kernel
      type(c_run_options), intent(in) :: options
      type(c_report), intent(inout), optional :: report
    end function

    integer(c_int) function c_map(comm, items, results, callbacks, failed_count, keep_going, &
        journal, dedicated_host, report) bind(c, name='granule_fortran_map')
      import
      type(*), intent(in) :: comm, items(..)
      type(*), intent(inout) :: results(..)
      type(c_map_callbacks), intent(inout) :: callbacks
      integer(c_size_t), value :: failed_count
      integer(c_int), value :: keep_going, dedicated_host
      character(kind=c_char), intent(in) :: journal(*)
      type(c_report), intent(inout), optional :: report
    end function
  end interface
end module
