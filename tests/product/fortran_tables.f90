! Prints ten values each from a table, from weights, by a cursor from a law with parameters, from
! a histogram and from a bridge with times.
program fortran_tables
    use, intrinsic :: iso_c_binding
    use randgrid
    implicit none
    real(c_double), target :: table(2, 3) = reshape([1, 0, 2, 7, 5, 0], [2, 3]), weights(3) = [1, 0, 3]
    real(c_double), target :: times(5) = [1, 3, 6, 12, 24]
    real(c_double) :: reals(10), binned(10), bridged(10)
    integer(c_int64_t) :: long(10)
    integer(c_int32_t) :: short(10)
    integer(c_int32_t) :: state(6) = 12345
    integer :: first, count
    type(randgrid_recipe) :: recipe
    type(randgrid_cursor) :: cursor
    type(randgrid_box) :: box

    call start(RANDGRID_TABULATED)
    recipe%table = randgrid_numbers_of(table)
    if (randgrid_fill(recipe, 0, reals) /= RANDGRID_OK) error stop randgrid_last_error()
    if (randgrid_fill(recipe, 0.0, reals) /= RANDGRID_BAD_ARGUMENT) error stop "a real was taken"
    if (randgrid_share(recipe, RANDGRID_WHOLE_BLOCKS, 0, 1, first, count) /= RANDGRID_OK) error stop 1
    if (first /= 0 .or. count /= recipe%np) error stop "share"
    recipe%np = 2_c_int64_t**31
    if (randgrid_share(recipe, RANDGRID_WHOLE_BLOCKS, 0, 1, first, count) == RANDGRID_OK) error stop 2
    call start(RANDGRID_CATEGORICAL)
    recipe%weights = randgrid_numbers_of(table(1, :))
    if (randgrid_recipe_check(recipe) /= RANDGRID_BAD_RECIPE) error stop "a strided array was taken"
    recipe%weights = randgrid_numbers_of(weights)
    if (randgrid_fill(recipe, 0_c_int64_t, long) /= RANDGRID_OK) error stop randgrid_last_error()
    call start(RANDGRID_BINOMIAL)
    recipe%trials = 100; recipe%probability = 0.25; recipe%type = RANDGRID_INT32
    box = randgrid_box_of([0, 4, 0], [1, 6, 1])
    if (randgrid_cursor_open(recipe, cursor) /= RANDGRID_OK) error stop randgrid_last_error()
    if (randgrid_cursor_fill(cursor, 0_c_int64_t, long) /= RANDGRID_BAD_ARGUMENT) error stop "type"
    if (randgrid_cursor_fill_box(cursor, box, short) /= RANDGRID_BAD_ARGUMENT) error stop "size"
    if (randgrid_cursor_fill(cursor, 0, short(:4)) /= RANDGRID_OK) error stop "fill"
    if (randgrid_cursor_fill_box(cursor, box, short(5:)) /= RANDGRID_OK) error stop "box"
    call randgrid_cursor_close(cursor)
    if (randgrid_cursor_fill(cursor, 0_c_int64_t, short) == RANDGRID_OK) error stop "closed"
    if (randgrid_mrg32k3a_skip(state, 1) /= RANDGRID_OK) error stop "skip"
    if (state(3) - state(6) /= 545508589) error stop "the first draw"
    if (index(randgrid_version(), "2.") /= 1) error stop "version"
    if (index(randgrid_status_message(RANDGRID_OUT_OF_MEMORY), "memory") == 0) error stop "message"
    call start(RANDGRID_HISTOGRAM)
    recipe%table = randgrid_numbers_of(table)
    if (randgrid_fill(recipe, 0, binned) /= RANDGRID_OK) error stop randgrid_last_error()
    call start(RANDGRID_NORMAL)
    recipe%bridge = 1; recipe%factors = 2; recipe%times = randgrid_numbers_of(times)
    if (randgrid_fill(recipe, 0, bridged) /= RANDGRID_OK) error stop randgrid_last_error()
    print *, reals, long, short, binned, bridged
contains
    subroutine start(distribution)
        integer(c_int), intent(in) :: distribution
        call randgrid_recipe_init(recipe, RANDGRID_PHILOX, distribution)
        recipe%np = 10
    end subroutine
end program
