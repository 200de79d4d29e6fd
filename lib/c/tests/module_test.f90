! The Fortran module against sums from the definition.
program module_test
  use, intrinsic :: iso_c_binding
  use fftrig
  implicit none
  integer, parameter :: dp = c_double, nx = 6, ny = 5, fields = 2
  real(dp), parameter :: pi = acos(-1.0_dp)
  type(fftrig_device) :: device
  type(fftrig_plan) :: plan
  type(c_ptr) :: buffer
  real(dp) :: u(nx, ny, fields), back(nx, ny, fields)
  complex(dp) :: spectrum(nx/2 + 1, ny, fields), wanted(nx/2 + 1, ny, fields)
  integer :: i, j, p, q

  u = reshape([(sin(real(i*i, dp)), i=1, size(u))], shape(u))
  wanted = 0
  do concurrent(p=0:nx/2, q=0:ny - 1)
    do j = 0, ny - 1
      do i = 0, nx - 1
        wanted(p + 1, q + 1, :) = wanted(p + 1, q + 1, :) + u(i + 1, j + 1, :) &
          *exp(cmplx(0, -2*pi*p*i/nx, dp))*2*cos(pi*q*(j + 0.5_dp)/ny)
      end do
    end do
  end do

  call must(fftrig_device_open(device))
  call check(index(fftrig_device_name(device), ':') > 0 .and. len(fftrig_version()) > 0, 'names')
  call must(fftrig_plan_create(plan, device, shape(u), [1, 2], FFTRIG_FLOAT64, kinds=[FFTRIG_FOURIER, FFTRIG_DCT2]))
  call check(fftrig_plan_descriptor(plan) == 'drfo6x5:dct2*2', fftrig_plan_descriptor(plan))
  call must(fftrig_execute_host(plan, u, spectrum, scale=2.0_dp))
  call check(all(abs(spectrum - 2*wanted) < 1e-12_dp), 'the forward transform')
  call fftrig_plan_destroy(plan)

  call must(fftrig_plan_create(plan, device, shape(u), [1, 2], FFTRIG_COMPLEX128, FFTRIG_FLOAT64, &
    kinds=[FFTRIG_FOURIER, FFTRIG_DCT3], normalization=FFTRIG_BY_POINTS))
  call must(fftrig_execute_host(plan, wanted, back))
  call check(all(abs(back - u) < 1e-14_dp), 'the inverse')
  call fftrig_plan_destroy(plan)

  ! A DCT-IV is its own inverse: once in place on the host, and once on the device.
  call must(fftrig_plan_parse(plan, device, 'drfi6:dct4*10+ortho  '))
  call must(fftrig_execute_host(plan, back))
  call check(any(abs(back - u) > 0.1_dp), 'in place')
  call must(fftrig_allocate(device, buffer, c_sizeof(u)))
  call must(fftrig_upload(device, buffer, back, c_sizeof(u)))
  call must(fftrig_execute(plan, buffer, buffer))
  call must(fftrig_finish(device))
  call must(fftrig_download(device, back, buffer, c_sizeof(u)))
  call check(all(abs(back - u) < 1e-14_dp), 'on the device')
  call must(fftrig_free(device, buffer))
  call fftrig_plan_destroy(plan)

  call must(fftrig_plan_create(plan, device, [8, 3], [1], FFTRIG_COMPLEX64, input_shape=[5, 3], &
    input_strides=[2, 10], filtering=FFTRIG_CONVOLVE, channel_axes=[2]))
  call check(fftrig_plan_descriptor(plan) == 'scfo8:in5*3:channelsi1,2,10+convolve', fftrig_plan_descriptor(plan))
  call fftrig_plan_destroy(plan)

  call check(fftrig_plan_create(plan, device, [8], [0], FFTRIG_COMPLEX64) == FFTRIG_BAD_TRANSFORM, 'axis 0')
  call check(index(fftrig_last_error(), 'not an axis') > 0, fftrig_last_error())
  call check(fftrig_plan_create(plan, device, [8], [1], FFTRIG_COMPLEX64, input_strides=[1, 8]) &
    == FFTRIG_BAD_TRANSFORM, 'too many strides')
  call check(index(fftrig_last_error(), 'differ in length') > 0, fftrig_last_error())
  call fftrig_device_close(device)

contains

  subroutine must(status)
    integer, intent(in) :: status
    if (status /= FFTRIG_SUCCESS) error stop fftrig_last_error()
  end subroutine

  subroutine check(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (.not. holds) error stop what
  end subroutine
end program
