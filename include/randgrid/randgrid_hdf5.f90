! librandgrid_hdf5 for Fortran 2018. Names and meanings are those of <randgrid/hdf5.h>.
!
! A communicator is that of `mpi` or of `mpi_f08`, and a location is HDF5's integer(hid_t). Blanks at
! the end of a name are dropped.
module randgrid_hdf5
    use, intrinsic :: iso_c_binding
    use mpi_f08, only: MPI_Comm
    use randgrid, only: randgrid_recipe
    implicit none
    private
    public :: randgrid_hdf5_settings, randgrid_hdf5_progress
    public :: randgrid_hdf5_write, randgrid_hdf5_verify, randgrid_hdf5_read_recipe

    integer(c_int), parameter, public :: RANDGRID_AUTO = 0, RANDGRID_CPU = 1, RANDGRID_CUDA = 2

    type, bind(c) :: randgrid_hdf5_settings
        integer(c_int32_t) :: backend = RANDGRID_AUTO, device = -1, threads = 0
        type(c_funptr) :: progress = c_null_funptr ! c_funloc of a randgrid_hdf5_progress
        type(c_ptr) :: context = c_null_ptr
    end type

    abstract interface
        subroutine randgrid_hdf5_progress(context, done_bytes, total_bytes) bind(c)
            import
            type(c_ptr), value :: context
            real(c_double), value :: done_bytes, total_bytes
        end subroutine
    end interface

    ! status = randgrid_hdf5_write(communicator, location, name, recipe [, settings])
    interface randgrid_hdf5_write
        module procedure write_with, write_with_f08
    end interface

    ! status = randgrid_hdf5_verify(communicator, location, name [, settings])
    interface randgrid_hdf5_verify
        module procedure verify_with, verify_with_f08
    end interface

    interface
        integer(c_int) function c_write(communicator, location, name, recipe, settings) &
            bind(c, name="randgrid_hdf5_write_f")
            import
            integer(c_int), value :: communicator
            integer(c_int64_t), value :: location
            character(kind=c_char), intent(in) :: name(*)
            type(randgrid_recipe), intent(in) :: recipe
            type(randgrid_hdf5_settings), intent(in) :: settings
        end function

        integer(c_int) function c_verify(communicator, location, name, settings) &
            bind(c, name="randgrid_hdf5_verify_f")
            import
            integer(c_int), value :: communicator
            integer(c_int64_t), value :: location
            character(kind=c_char), intent(in) :: name(*)
            type(randgrid_hdf5_settings), intent(in) :: settings
        end function

        integer(c_int) function c_read_recipe(location, name, recipe) &
            bind(c, name="randgrid_hdf5_read_recipe")
            import
            integer(c_int64_t), value :: location
            character(kind=c_char), intent(in) :: name(*)
            type(randgrid_recipe), intent(inout) :: recipe
        end function
    end interface

contains

    type(randgrid_hdf5_settings) function or_defaults(settings)
        type(randgrid_hdf5_settings), intent(in), optional :: settings
        if (present(settings)) or_defaults = settings
    end function

    integer(c_int) function write_with(communicator, location, name, recipe, settings) result(status)
        integer, intent(in) :: communicator
        integer(c_int64_t), intent(in) :: location
        character(*), intent(in) :: name
        type(randgrid_recipe), intent(in) :: recipe
        type(randgrid_hdf5_settings), intent(in), optional :: settings
        status = c_write(communicator, location, trim(name) // c_null_char, recipe, &
            or_defaults(settings))
    end function

    integer(c_int) function write_with_f08(communicator, location, name, recipe, settings) &
        result(status)
        type(MPI_Comm), intent(in) :: communicator
        integer(c_int64_t), intent(in) :: location
        character(*), intent(in) :: name
        type(randgrid_recipe), intent(in) :: recipe
        type(randgrid_hdf5_settings), intent(in), optional :: settings
        status = write_with(communicator%MPI_VAL, location, name, recipe, settings)
    end function

    integer(c_int) function verify_with(communicator, location, name, settings) result(status)
        integer, intent(in) :: communicator
        integer(c_int64_t), intent(in) :: location
        character(*), intent(in) :: name
        type(randgrid_hdf5_settings), intent(in), optional :: settings
        status = c_verify(communicator, location, trim(name) // c_null_char, or_defaults(settings))
    end function

    integer(c_int) function verify_with_f08(communicator, location, name, settings) result(status)
        type(MPI_Comm), intent(in) :: communicator
        integer(c_int64_t), intent(in) :: location
        character(*), intent(in) :: name
        type(randgrid_hdf5_settings), intent(in), optional :: settings
        status = verify_with(communicator%MPI_VAL, location, name, settings)
    end function

    integer(c_int) function randgrid_hdf5_read_recipe(location, name, recipe) result(status)
        integer(c_int64_t), intent(in) :: location
        character(*), intent(in) :: name
        type(randgrid_recipe), intent(inout) :: recipe
        status = c_read_recipe(location, trim(name) // c_null_char, recipe)
    end function

end module
