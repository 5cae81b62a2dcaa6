! Prints thread 1 of block 2 (both counted from 0) of
!
!     randgrid print --seed 3 --distribution normal --nb 3 --nt 2 --np 5
!
! The file's shape (nb, np, nt) is (nt, np, nb) in Fortran, whose first axis runs fastest.
program fortran_paths
    use, intrinsic :: iso_c_binding, only: c_double, c_int64_t
    use randgrid
    implicit none
    integer, parameter :: nb = 3, nt = 2, np = 5
    real(c_double) :: values(0:nt - 1, 0:np - 1, 0:nb - 1)
    type(randgrid_recipe) :: recipe

    call randgrid_recipe_init(recipe, RANDGRID_MRG32K3A, RANDGRID_NORMAL)
    recipe%seed = 3
    recipe%nb = nb
    recipe%nt = nt
    recipe%np = np
    if (randgrid_fill(recipe, 0_c_int64_t, values) /= RANDGRID_OK) error stop randgrid_last_error()
    print '(es25.17)', values(1, :, 2)
end program
