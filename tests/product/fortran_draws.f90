! Prints values by id and quantiles from the Fortran module, one on each line.
program fortran_draws
    use, intrinsic :: iso_c_binding
    use randgrid
    implicit none
    type(randgrid_draws) :: draws
    type(randgrid_recipe) :: recipe
    real(c_double) :: u(2) = [0.25d0, 0.75d0], reals(2), rows(3, 2)
    integer(c_int64_t) :: counts(2)

    draws = randgrid_draws_of(randgrid_key_of(randgrid_stream_of(1, "kick  ", 2), 3), 4)
    print *, randgrid_draw_normal(draws)
    print *, randgrid_draw_exponential(draws)
    print *, randgrid_draw_uniform(draws)
    print *, randgrid_draw_integer(draws, 1, 1000)
    print *, randgrid_draw_poisson(draws, 1d4)
    print *, randgrid_draw_binomial(draws, 5000, 0.3d0)
    print *, randgrid_draw_gamma(draws, 2.5d0)
    print *, randgrid_draw_beta(draws, 2d0, 3d0)
    print *, real(randgrid_draw_normalf(draws), c_double)

    if (randgrid_quantile_gamma_array(u, [1d0, 9d0], reals, 1) /= RANDGRID_OK) error stop 1
    if (any(reals /= randgrid_quantile_gamma(u, [1d0, 9d0]))) error stop 2
    if (randgrid_quantile_binomial_array(u, [10_c_int64_t, 900_c_int64_t], u, counts, 1) /= RANDGRID_OK) error stop 3
    if (any(counts /= randgrid_quantile_binomial(u, [10, 900], u))) error stop 4
    if (randgrid_quantile_poisson_array(u, [1d0], counts, 1) /= RANDGRID_BAD_ARGUMENT) error stop 5
    if (randgrid_quantile_poisson(0.5d0, -1d0) /= RANDGRID_NO_COUNT) error stop 6
    print *, reals

    call randgrid_recipe_init(recipe, RANDGRID_PHILOX, RANDGRID_NORMAL)
    if (randgrid_recipe_set_shape(recipe, [5, 100]) /= RANDGRID_OK) error stop 7
    if (randgrid_fill_paths(recipe, [99, 7], 1, rows) /= RANDGRID_OK) error stop 8
    print *, rows
    if (randgrid_fill_paths(recipe, [99], 1, rows) /= RANDGRID_BAD_ARGUMENT) error stop 9
end program
