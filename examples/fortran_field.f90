! Fills one part of a 3-D field, inside a layer of ghost cells, and prints the array. The part is
!
!     randgrid print --seed 3 --stream density --replicate 2 --shape z=6,y=5,x=4 --select 3:6,1:3,:
program fortran_field
    use, intrinsic :: iso_c_binding, only: c_double
    use randgrid
    implicit none
    real(c_double) :: field(0:5, 0:3, 0:4) = 0
    type(randgrid_recipe) :: recipe

    call randgrid_recipe_init(recipe, RANDGRID_MRG32K3A, RANDGRID_UNIFORM)
    recipe%seed = 3
    recipe%replicate = 2
    call check(randgrid_recipe_set_stream(recipe, "density"))
    call check(randgrid_recipe_set_shape(recipe, [4, 5, 6], ["x", "y", "z"]))
    call check(randgrid_fill_box(recipe, randgrid_box_of(start=[0, 1, 3], count=[4, 2, 3], &
        array_shape=shape(field), array_start=[1, 1, 1]), field))
    print '(es25.17)', field
contains
    subroutine check(status)
        integer, intent(in) :: status
        if (status /= RANDGRID_OK) error stop randgrid_last_error()
    end subroutine
end program
