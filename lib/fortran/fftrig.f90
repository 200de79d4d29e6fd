! fftrig for Fortran 2018, over <fftrig/fftrig.h>. docs/c-and-fortran.md introduces it.
!
! Shapes and strides are in Fortran's order, with the first axis fastest, and axes count from 1.
! A real transform halves the first Fourier axis named. Each function returns a status.
module fftrig
  use, intrinsic :: iso_c_binding
  implicit none
  private

  public :: fftrig_device, fftrig_plan, fftrig_last_error, fftrig_version
  public :: fftrig_device_open, fftrig_device_wrap, fftrig_device_close, fftrig_device_name
  public :: fftrig_device_add_bundle, fftrig_device_add_cache, fftrig_device_set_tuning
  public :: fftrig_allocate, fftrig_free, fftrig_upload, fftrig_download, fftrig_finish
  public :: fftrig_plan_create, fftrig_plan_parse, fftrig_plan_destroy
  public :: fftrig_plan_descriptor, fftrig_plan_passes
  public :: fftrig_plan_workspace_bytes, fftrig_plan_table_bytes
  public :: fftrig_execute, fftrig_execute_host

  integer(c_int), parameter, public :: &
    FFTRIG_SUCCESS = 0, FFTRIG_BAD_TRANSFORM = 1, FFTRIG_BAD_ARGUMENT = 2, FFTRIG_NO_DEVICE = 3, &
    FFTRIG_OUT_OF_MEMORY = 4, FFTRIG_FORKED = 5, FFTRIG_FAILURE = 6, &
    FFTRIG_FLOAT32 = 1, FFTRIG_FLOAT64 = 2, FFTRIG_FLOAT16 = 3, FFTRIG_BFLOAT16 = 4, &
    FFTRIG_INT8 = 5, FFTRIG_UINT8 = 6, FFTRIG_INT16 = 7, FFTRIG_UINT16 = 8, &
    FFTRIG_COMPLEX64 = 9, FFTRIG_COMPLEX128 = 10, FFTRIG_COMPLEX32 = 11, &
    FFTRIG_COMPLEX_BFLOAT16 = 12, FFTRIG_COMPLEX_INT8 = 13, FFTRIG_COMPLEX_UINT8 = 14, &
    FFTRIG_COMPLEX_INT16 = 15, FFTRIG_COMPLEX_UINT16 = 16, &
    FFTRIG_FORWARD = -1, FFTRIG_BACKWARD = 1, &
    FFTRIG_EITHER_PLACE = 1, FFTRIG_IN_PLACE = 2, FFTRIG_OUT_OF_PLACE = 3, &
    FFTRIG_BY_POINTS = 1, FFTRIG_BY_SQRT_POINTS = 2, FFTRIG_ORTHO = 3, &
    FFTRIG_FOURIER = 0, FFTRIG_DCT1 = 1, FFTRIG_DCT2 = 2, FFTRIG_DCT3 = 3, FFTRIG_DCT4 = 4, &
    FFTRIG_DST1 = 5, FFTRIG_DST2 = 6, FFTRIG_DST3 = 7, FFTRIG_DST4 = 8, &
    FFTRIG_CONVOLVE = 1, FFTRIG_CORRELATE = 2, &
    FFTRIG_EXTERNAL_WORKSPACE = 1

  type :: fftrig_device
    type(c_ptr) :: handle = c_null_ptr
  end type

  type :: fftrig_plan
    type(c_ptr) :: handle = c_null_ptr
  end type

  type, bind(c) :: c_spec
    integer(c_size_t) :: size = 0
    integer(c_int) :: rank = 0
    type(c_ptr) :: shape = c_null_ptr
    integer(c_int) :: axis_count = 0
    type(c_ptr) :: axes = c_null_ptr
    integer(c_int) :: input = 0, output = 0, direction = 0, placement = 0, normalization = 0
    type(c_ptr) :: input_strides = c_null_ptr, output_strides = c_null_ptr, kinds = c_null_ptr
    type(c_ptr) :: input_shape = c_null_ptr, output_shape = c_null_ptr
    integer(c_int) :: split_input = 0, split_output = 0, filtering = 0, channel_axis_count = 0
    type(c_ptr) :: channel_axes = c_null_ptr, callback_source = c_null_ptr
    type(c_ptr) :: load_function = c_null_ptr, store_function = c_null_ptr
    integer(c_int) :: callbacks_take_user_data = 0
  end type

  type, bind(c) :: c_options
    integer(c_size_t) :: size = 0
    real(c_double) :: scale = 1
    type(c_ptr) :: workspace = c_null_ptr, filter = c_null_ptr, input_imaginary = c_null_ptr
    type(c_ptr) :: output_imaginary = c_null_ptr, user_data = c_null_ptr
    integer(c_size_t) :: input_offset = 0, output_offset = 0
    integer(c_int) :: uses_svm = 0
  end type

  abstract interface
    type(c_ptr) function text_of_library() bind(c)
      import
    end function
    type(c_ptr) function text_of_handle(handle) bind(c)
      import
      type(c_ptr), value :: handle
    end function
    integer(c_size_t) function size_of_handle(handle) bind(c)
      import
      type(c_ptr), value :: handle
    end function
    subroutine end_of_handle(handle) bind(c)
      import
      type(c_ptr), value :: handle
    end subroutine
    integer(c_int) function on_pointer(handle, pointer) bind(c)
      import
      type(c_ptr), value :: handle, pointer
    end function
    integer(c_int) function copying(device, to, from, bytes) bind(c)
      import
      type(c_ptr), value :: device, to, from
      integer(c_size_t), value :: bytes
    end function
  end interface

  procedure(text_of_library), bind(c, name="fftrig_last_error") :: c_last_error
  procedure(text_of_library), bind(c, name="fftrig_version") :: c_version
  procedure(text_of_handle), bind(c, name="fftrig_device_name") :: c_device_name
  procedure(text_of_handle), bind(c, name="fftrig_plan_descriptor") :: c_plan_descriptor
  procedure(text_of_handle), bind(c, name="fftrig_plan_passes") :: c_plan_passes
  procedure(size_of_handle), bind(c, name="fftrig_plan_workspace_bytes") :: c_workspace_bytes
  procedure(size_of_handle), bind(c, name="fftrig_plan_table_bytes") :: c_table_bytes
  procedure(size_of_handle), bind(c, name="strlen") :: c_strlen
  procedure(end_of_handle), bind(c, name="fftrig_device_close") :: c_device_close
  procedure(end_of_handle), bind(c, name="fftrig_plan_destroy") :: c_plan_destroy
  procedure(on_pointer), bind(c, name="fftrig_free") :: c_free
  procedure(on_pointer), bind(c, name="fftrig_finish") :: c_finish
  procedure(copying), bind(c, name="fftrig_upload") :: c_upload
  procedure(copying), bind(c, name="fftrig_download") :: c_download

  interface
    integer(c_int) function c_device_open(device, name) bind(c, name="fftrig_device_open")
      import
      type(c_ptr) :: device
      character(kind=c_char), optional :: name(*)
    end function
    integer(c_int) function c_device_wrap(device, back_end, context, native_device) &
        bind(c, name="fftrig_device_wrap")
      import
      type(c_ptr) :: device
      character(kind=c_char) :: back_end(*)
      type(c_ptr), value :: context, native_device
    end function
    integer(c_int) function c_add_bundle(device, bundle, bytes) bind(c, name="fftrig_device_add_bundle")
      import
      type(c_ptr), value :: device, bundle
      integer(c_size_t), value :: bytes
    end function
    integer(c_int) function c_add_cache(device, folder, read_only) bind(c, name="fftrig_device_add_cache")
      import
      type(c_ptr), value :: device
      character(kind=c_char) :: folder(*)
      integer(c_int), value :: read_only
    end function
    integer(c_int) function c_set_tuning(device, path) bind(c, name="fftrig_device_set_tuning")
      import
      type(c_ptr), value :: device
      character(kind=c_char) :: path(*)
    end function
    integer(c_int) function c_allocate(device, buffer, bytes) bind(c, name="fftrig_allocate")
      import
      type(c_ptr), value :: device
      type(c_ptr) :: buffer
      integer(c_size_t), value :: bytes
    end function
    integer(c_int) function c_plan_create(plan, device, spec, flags) bind(c, name="fftrig_plan_create")
      import
      type(c_ptr) :: plan
      type(c_ptr), value :: device
      type(c_spec) :: spec
      integer(c_int), value :: flags
    end function
    integer(c_int) function c_plan_parse(plan, device, descriptor, flags) bind(c, name="fftrig_plan_parse")
      import
      type(c_ptr) :: plan
      type(c_ptr), value :: device
      character(kind=c_char) :: descriptor(*)
      integer(c_int), value :: flags
    end function
    integer(c_int) function c_execute(plan, queue, in, out, options) bind(c, name="fftrig_execute")
      import
      type(c_ptr), value :: plan, queue, in, out
      type(c_options) :: options
    end function
    integer(c_int) function c_execute_host(plan, in, out, options) bind(c, name="fftrig_execute_host")
      import
      type(c_ptr), value :: plan, in, out
      type(c_options) :: options
    end function
  end interface

contains

  function fftrig_last_error() result(text)
    character(:), allocatable :: text
    text = from_c(c_last_error())
  end function

  function fftrig_version() result(text)
    character(:), allocatable :: text
    text = from_c(c_version())
  end function

  integer function fftrig_device_open(device, name) result(status)
    type(fftrig_device), intent(out) :: device
    character(*), intent(in), optional :: name
    if (present(name)) then
      status = c_device_open(device%handle, to_c(name))
    else
      status = c_device_open(device%handle)
    end if
  end function

  integer function fftrig_device_wrap(device, back_end, context, native_device) result(status)
    type(fftrig_device), intent(out) :: device
    character(*), intent(in) :: back_end
    type(c_ptr), intent(in), optional :: context, native_device
    status = c_device_wrap(device%handle, to_c(back_end), or_null(context), or_null(native_device))
  end function

  subroutine fftrig_device_close(device)
    type(fftrig_device), intent(inout) :: device
    call c_device_close(device%handle)
    device%handle = c_null_ptr
  end subroutine

  function fftrig_device_name(device) result(text)
    type(fftrig_device), intent(in) :: device
    character(:), allocatable :: text
    text = from_c(c_device_name(device%handle))
  end function

  integer function fftrig_device_add_bundle(device, bundle, bytes) result(status)
    type(fftrig_device), intent(in) :: device
    type(*), intent(in), target :: bundle(*)
    integer(c_size_t), intent(in) :: bytes
    status = c_add_bundle(device%handle, c_loc(bundle), bytes)
  end function

  integer function fftrig_device_add_cache(device, folder, read_only) result(status)
    type(fftrig_device), intent(in) :: device
    character(*), intent(in) :: folder
    logical, intent(in), optional :: read_only
    status = c_add_cache(device%handle, to_c(folder), flag_of(read_only))
  end function

  integer function fftrig_device_set_tuning(device, path) result(status)
    type(fftrig_device), intent(in) :: device
    character(*), intent(in) :: path
    status = c_set_tuning(device%handle, to_c(path))
  end function

  integer function fftrig_allocate(device, buffer, bytes) result(status)
    type(fftrig_device), intent(in) :: device
    type(c_ptr), intent(out) :: buffer
    integer(c_size_t), intent(in) :: bytes
    status = c_allocate(device%handle, buffer, bytes)
  end function

  integer function fftrig_free(device, buffer) result(status)
    type(fftrig_device), intent(in) :: device
    type(c_ptr), intent(in) :: buffer
    status = c_free(device%handle, buffer)
  end function

  integer function fftrig_upload(device, buffer, host, bytes) result(status)
    type(fftrig_device), intent(in) :: device
    type(c_ptr), intent(in) :: buffer
    type(*), intent(in), target :: host(*)
    integer(c_size_t), intent(in) :: bytes
    status = c_upload(device%handle, buffer, c_loc(host), bytes)
  end function

  integer function fftrig_download(device, host, buffer, bytes) result(status)
    type(fftrig_device), intent(in) :: device
    type(*), intent(inout), target :: host(*)
    type(c_ptr), intent(in) :: buffer
    integer(c_size_t), intent(in) :: bytes
    status = c_download(device%handle, c_loc(host), buffer, bytes)
  end function

  integer function fftrig_finish(device, queue) result(status)
    type(fftrig_device), intent(in) :: device
    type(c_ptr), intent(in), optional :: queue
    status = c_finish(device%handle, or_null(queue))
  end function

  integer function fftrig_plan_create(plan, device, shape, axes, input, output, direction, &
      placement, normalization, input_strides, output_strides, kinds, input_shape, output_shape, &
      split_input, split_output, filtering, channel_axes, callback_source, load_function, &
      store_function, callbacks_take_user_data, flags) result(status)
    type(fftrig_plan), intent(out) :: plan
    type(fftrig_device), intent(in) :: device
    integer, intent(in) :: shape(:), axes(:), input
    integer, intent(in), optional :: output, direction, placement, normalization, filtering, flags
    integer, intent(in), optional :: input_strides(:), output_strides(:), kinds(:), channel_axes(:)
    integer, intent(in), optional :: input_shape(:), output_shape(:)
    logical, intent(in), optional :: split_input, split_output, callbacks_take_user_data
    character(*), intent(in), optional :: callback_source, load_function, store_function

    type(c_spec) :: spec
    integer(c_int64_t), target :: lists(size(shape) + 1, 5)
    integer(c_int), allocatable, target :: c_axes(:), c_kinds(:), c_channels(:)
    character(:, c_char), allocatable, target :: source, load, store

    spec%size = c_sizeof(spec)
    spec%rank = size(shape)
    spec%axis_count = size(axes)
    call reverse(shape, 1, spec%shape)
    call reverse(input_strides, 2, spec%input_strides)
    call reverse(output_strides, 3, spec%output_strides)
    call reverse(input_shape, 4, spec%input_shape)
    call reverse(output_shape, 5, spec%output_shape)
    call renumber(axes, c_axes, spec%axes)
    if (present(kinds)) then
      ! The library refuses a list of -1 entries, and so names the fault.
      if (size(kinds) /= size(axes)) spec%axis_count = -1
      c_kinds = [integer(c_int) :: kinds(size(kinds):1:-1), 0]
      spec%kinds = c_loc(c_kinds)
    end if
    if (present(channel_axes)) then
      spec%channel_axis_count = size(channel_axes)
      call renumber(channel_axes, c_channels, spec%channel_axes)
    end if
    spec%input = input
    spec%output = or_zero(output)
    spec%direction = or_zero(direction)
    spec%placement = or_zero(placement)
    spec%normalization = or_zero(normalization)
    spec%filtering = or_zero(filtering)
    spec%split_input = flag_of(split_input)
    spec%split_output = flag_of(split_output)
    spec%callbacks_take_user_data = flag_of(callbacks_take_user_data)
    call terminate(callback_source, source, spec%callback_source)
    call terminate(load_function, load, spec%load_function)
    call terminate(store_function, store, spec%store_function)
    status = c_plan_create(plan%handle, device%handle, spec, or_zero(flags))

  contains

    subroutine reverse(given, column, address)
      integer, intent(in), optional :: given(:)
      integer, intent(in) :: column
      type(c_ptr), intent(inout) :: address
      if (.not. present(given)) return
      if (size(given) /= size(shape)) then
        spec%rank = -1
        return
      end if
      lists(:size(given), column) = given(size(given):1:-1)
      address = c_loc(lists(1, column))
    end subroutine

    ! Axis a is the a-th from the end for C. One below 1 stays out of range.
    subroutine renumber(given, kept, address)
      integer, intent(in) :: given(:)
      integer(c_int), allocatable, intent(out), target :: kept(:)
      type(c_ptr), intent(out) :: address
      kept = [integer(c_int) :: merge(-given(size(given):1:-1), size(shape), given(size(given):1:-1) > 0), 0]
      address = c_loc(kept)
    end subroutine

    subroutine terminate(given, kept, address)
      character(*), intent(in), optional :: given
      character(:, c_char), allocatable, intent(out), target :: kept
      type(c_ptr), intent(inout) :: address
      if (.not. present(given)) return
      kept = to_c(given)
      address = c_loc(kept)
    end subroutine
  end function

  integer function fftrig_plan_parse(plan, device, descriptor, flags) result(status)
    type(fftrig_plan), intent(out) :: plan
    type(fftrig_device), intent(in) :: device
    character(*), intent(in) :: descriptor
    integer, intent(in), optional :: flags
    status = c_plan_parse(plan%handle, device%handle, to_c(descriptor), or_zero(flags))
  end function

  subroutine fftrig_plan_destroy(plan)
    type(fftrig_plan), intent(inout) :: plan
    call c_plan_destroy(plan%handle)
    plan%handle = c_null_ptr
  end subroutine

  function fftrig_plan_descriptor(plan) result(text)
    type(fftrig_plan), intent(in) :: plan
    character(:), allocatable :: text
    text = from_c(c_plan_descriptor(plan%handle))
  end function

  function fftrig_plan_passes(plan) result(text)
    type(fftrig_plan), intent(in) :: plan
    character(:), allocatable :: text
    text = from_c(c_plan_passes(plan%handle))
  end function

  integer(c_size_t) function fftrig_plan_workspace_bytes(plan) result(bytes)
    type(fftrig_plan), intent(in) :: plan
    bytes = c_workspace_bytes(plan%handle)
  end function

  integer(c_size_t) function fftrig_plan_table_bytes(plan) result(bytes)
    type(fftrig_plan), intent(in) :: plan
    bytes = c_table_bytes(plan%handle)
  end function

  ! On device buffers, such as those of fftrig_allocate, c_devloc or OpenACC's host_data.
  integer function fftrig_execute(plan, in, out, queue, scale, workspace, filter, &
      input_imaginary, output_imaginary, user_data) result(status)
    type(fftrig_plan), intent(in) :: plan
    type(c_ptr), intent(in) :: in, out
    type(c_ptr), intent(in), optional :: queue, workspace, filter, user_data
    type(c_ptr), intent(in), optional :: input_imaginary, output_imaginary
    real(c_double), intent(in), optional :: scale
    type(c_options) :: options
    options = c_options(c_sizeof(options), 1, or_null(workspace), or_null(filter), &
      or_null(input_imaginary), or_null(output_imaginary), or_null(user_data))
    if (present(scale)) options%scale = scale
    status = c_execute(plan%handle, or_null(queue), in, out, options)
  end function

  ! On ordinary arrays. Without `out` it runs in place.
  integer function fftrig_execute_host(plan, in, out, scale, filter, input_imaginary, &
      output_imaginary) result(status)
    type(fftrig_plan), intent(in) :: plan
    type(*), target :: in(*)
    type(*), intent(inout), target, optional :: out(*), output_imaginary(*)
    type(*), intent(in), target, optional :: filter(*), input_imaginary(*)
    real(c_double), intent(in), optional :: scale
    type(c_options) :: options
    type(c_ptr) :: written
    options%size = c_sizeof(options)
    written = c_loc(in)
    if (present(out)) written = c_loc(out)
    if (present(scale)) options%scale = scale
    if (present(filter)) options%filter = c_loc(filter)
    if (present(input_imaginary)) options%input_imaginary = c_loc(input_imaginary)
    if (present(output_imaginary)) options%output_imaginary = c_loc(output_imaginary)
    status = c_execute_host(plan%handle, c_loc(in), written, options)
  end function

  function to_c(text)
    character(*), intent(in) :: text
    character(len_trim(text) + 1, c_char) :: to_c
    to_c = trim(text)//c_null_char
  end function

  function from_c(address) result(text)
    type(c_ptr), intent(in) :: address
    character(:), allocatable :: text
    character(kind=c_char), pointer :: letters(:)
    call c_f_pointer(address, letters, [c_strlen(address)])
    allocate (character(size(letters)) :: text)
    if (size(letters) > 0) text = transfer(letters, text)
  end function

  type(c_ptr) function or_null(given)
    type(c_ptr), intent(in), optional :: given
    or_null = c_null_ptr
    if (present(given)) or_null = given
  end function

  integer(c_int) function or_zero(given)
    integer, intent(in), optional :: given
    or_zero = 0
    if (present(given)) or_zero = given
  end function

  integer(c_int) function flag_of(given)
    logical, intent(in), optional :: given
    flag_of = 0
    if (present(given)) flag_of = merge(1, 0, given)
  end function
end module
