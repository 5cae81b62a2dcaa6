! With the older `mpi` module: copies a recipe of particles.h5, and prints the progress and the seed.
program fortran_guest
    use, intrinsic :: iso_c_binding
    use hdf5
    use mpi
    use randgrid
    use randgrid_hdf5
    implicit none
    real(c_double), target :: share = 0
    type(randgrid_hdf5_settings) :: settings
    type(randgrid_recipe) :: recipe
    character(20) :: name = "inputs/copy"
    integer(hid_t) :: file
    integer :: error

    call MPI_Init(error)
    call h5open_f(error)
    call h5fopen_f("particles.h5", H5F_ACC_RDWR_F, file, error)
    settings = randgrid_hdf5_settings(backend=RANDGRID_CPU, threads=2, context=c_loc(share))
    settings%progress = c_funloc(keep)
    if (randgrid_hdf5_read_recipe(file, "inputs/energy", recipe) /= RANDGRID_OK) error stop 1
    if (randgrid_hdf5_write(MPI_COMM_WORLD, file, name, recipe, settings) /= RANDGRID_OK) error stop 2
    if (randgrid_hdf5_write(MPI_COMM_WORLD, file, name, recipe) /= RANDGRID_BAD_ARGUMENT) error stop 3
    if (index(randgrid_last_error(), "'inputs/copy' already exists") /= 1) error stop 4
    if (randgrid_hdf5_verify(MPI_COMM_WORLD, file, name) /= RANDGRID_OK) error stop 5
    print "(f3.1, 1x, i0)", share, recipe%seed
    call h5fclose_f(file, error)
    call MPI_Finalize(error)
contains
    subroutine keep(context, done_bytes, total_bytes) bind(c)
        type(c_ptr), value :: context
        real(c_double), value :: done_bytes, total_bytes
        real(c_double), pointer :: latest
        call c_f_pointer(context, latest)
        latest = done_bytes / total_bytes
    end subroutine
end program
