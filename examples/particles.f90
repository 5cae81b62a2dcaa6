! particles.c in Fortran. It writes the same datasets.
program particles
    use, intrinsic :: iso_c_binding
    use hdf5
    use mpi_f08
    use randgrid
    use randgrid_hdf5
    implicit none
    integer, parameter :: how_many = 400000
    real(c_double), target :: spectrum(2, 3) = reshape([1d0, 0d0, 2d0, 7.5d0, 5d0, 0d0], [2, 3])
    type(randgrid_recipe) :: recipe
    integer(hid_t) :: access, file, inputs
    integer :: error, provided

    call MPI_Init_thread(MPI_THREAD_FUNNELED, provided)
    call h5open_f(error)
    call h5pcreate_f(H5P_FILE_ACCESS_F, access, error)
    call h5pset_fapl_mpio_f(access, MPI_COMM_WORLD%MPI_VAL, MPI_INFO_NULL%MPI_VAL, error)
    call h5fcreate_f("particles.h5", H5F_ACC_TRUNC_F, file, error, access_prp=access)
    call h5gcreate_f(file, "inputs", inputs, error)

    call randgrid_recipe_init(recipe, RANDGRID_PHILOX, RANDGRID_UNIFORM)
    recipe%high = 100
    call write_input("position", [3, how_many], ["component", "particle "])

    call randgrid_recipe_init(recipe, RANDGRID_PHILOX, RANDGRID_NORMAL)
    recipe%stddev = 0.5
    call write_input("velocity", [3, how_many], ["component", "particle "])

    call randgrid_recipe_init(recipe, RANDGRID_PHILOX, RANDGRID_TABULATED)
    recipe%table = randgrid_numbers_of(spectrum)
    call write_input("energy", [how_many], ["particle"])

    call h5gclose_f(inputs, error)
    call h5pclose_f(access, error)
    call h5fclose_f(file, error)
    if (error < 0) error stop "particles.h5 could not be closed"
    call h5close_f(error)
    call MPI_Finalize()

contains

    ! One seed for the study, and a stream for each input.
    subroutine write_input(name, lengths, axes)
        character(*), intent(in) :: name, axes(:)
        integer, intent(in) :: lengths(:)
        recipe%seed = 2026
        call check(randgrid_recipe_set_stream(recipe, name))
        call check(randgrid_recipe_set_shape(recipe, lengths, axes))
        call check(randgrid_hdf5_write(MPI_COMM_WORLD, inputs, name, recipe))
    end subroutine

    subroutine check(status)
        integer(c_int), intent(in) :: status
        if (status /= RANDGRID_OK) error stop randgrid_last_error()
    end subroutine
end program
