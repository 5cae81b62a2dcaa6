! Release 1's module, compiled from its own source, prints a share of an MTGP32 dataset.
program release_1
    use, intrinsic :: iso_c_binding
    use randgrid
    implicit none
    type(randgrid_recipe) :: recipe
    integer(c_int64_t) :: first, count
    real(c_double) :: values(3, 5)
    real(c_float) :: wrong(1)

    call randgrid_recipe_init(recipe, RANDGRID_MTGP32_11213, RANDGRID_EXPONENTIAL)
    recipe%nb = 2; recipe%nt = 3; recipe%np = 5
    recipe%seed = 7; recipe%mean = 2; recipe%sets = 2; recipe%first_set = 9
    if (randgrid_share(recipe, RANDGRID_WHOLE_BLOCKS, 1, 2, first, count) /= RANDGRID_OK) error stop
    if (randgrid_fill(recipe, first, values) /= RANDGRID_OK) error stop randgrid_last_error()
    if (randgrid_fill(recipe, first, wrong) /= RANDGRID_BAD_ARGUMENT) error stop
    print '(es25.17)', values
end program
