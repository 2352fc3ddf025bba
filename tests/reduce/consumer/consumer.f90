program consumer
  use, intrinsic :: iso_c_binding
  implicit none

  interface
    integer(c_int) function lockstep_reduce_add_column_sums(context, type, rows, columns, matrix, ld, totals) bind(c)
      import
      type(c_ptr), value :: context
      integer(c_int), value :: type
      integer(c_int64_t), value :: rows, columns, ld
      type(*), intent(in) :: matrix(*)
      type(*), intent(inout) :: totals(*)
    end function
  end interface

  integer(c_int), parameter :: ok = 0, bad_argument = 1, complex_double = 4
  integer(c_int64_t), parameter :: rows = 3, columns = 2, ld = 4
  complex(c_double_complex) :: psi(ld, columns), totals(columns)

  psi(:, 1) = [(1d300, 1d0), (0.25d0, 2d0), (-1d300, 3d0), (99d0, 99d0)]
  psi(:, 2) = (1d0, -1d0)
  totals = (1d0, 0d0)
  if (lockstep_reduce_add_column_sums(c_null_ptr, complex_double, rows, columns, psi, ld, totals) /= ok) error stop 1
  if (any(totals /= [(1.25d0, 6d0), (4d0, -3d0)])) error stop 2
  if (lockstep_reduce_add_column_sums(c_null_ptr, complex_double, rows, columns, psi, rows - 1, totals) &
      /= bad_argument) error stop 3
end program
