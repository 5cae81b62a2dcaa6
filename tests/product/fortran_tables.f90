! Prints ten values each from a table, from weights, and from a law with parameters.
program fortran_tables
    use, intrinsic :: iso_c_binding
    use randgrid
    implicit none
    real(c_double), target :: table(2, 3) = reshape([1, 0, 2, 7, 5, 0], [2, 3]), weights(3) = [1, 0, 3]
    real(c_double) :: reals(10)
    integer(c_int64_t) :: long(10)
    integer(c_int32_t) :: short(10)
    type(randgrid_recipe) :: recipe

    call start(RANDGRID_TABULATED)
    recipe%table = randgrid_numbers_of(table)
    if (randgrid_fill(recipe, 0_c_int64_t, reals) /= RANDGRID_OK) error stop randgrid_last_error()
    call start(RANDGRID_CATEGORICAL)
    recipe%weights = randgrid_numbers_of(table(1, :))
    if (randgrid_recipe_check(recipe) /= RANDGRID_BAD_RECIPE) error stop "a strided array was taken"
    recipe%weights = randgrid_numbers_of(weights)
    if (randgrid_fill(recipe, 0_c_int64_t, long) /= RANDGRID_OK) error stop randgrid_last_error()
    call start(RANDGRID_BINOMIAL)
    recipe%trials = 100; recipe%probability = 0.25; recipe%type = RANDGRID_INT32
    if (randgrid_fill(recipe, 0_c_int64_t, short) /= RANDGRID_OK) error stop randgrid_last_error()
    print *, reals, long, short
contains
    subroutine start(distribution)
        integer(c_int), intent(in) :: distribution
        call randgrid_recipe_init(recipe, RANDGRID_PHILOX, distribution)
        recipe%np = 10
    end subroutine
end program
