! librandgrid for Fortran 2018. Names and meanings are those of <randgrid/randgrid.h>.
!
! Fortran's axes are C's reversed: declare a dataset as values(nt, np, nb). Value numbers (`first`)
! and ranks count from 0. Unsigned numbers keep their bits in signed integers.
module randgrid
    use, intrinsic :: iso_c_binding
    implicit none
    private
    public :: randgrid_recipe, randgrid_recipe_init, randgrid_recipe_check, randgrid_share
    public :: randgrid_fill, randgrid_fill_device, randgrid_last_error
    public :: randgrid_prepare_device, randgrid_prepared_fill, randgrid_prepared_close

    integer(c_int), parameter, public :: RANDGRID_OK = 0, RANDGRID_BAD_RECIPE = 1, &
        RANDGRID_BAD_ARGUMENT = 2, RANDGRID_OUT_OF_MEMORY = 3, RANDGRID_UNSUPPORTED = 4, &
        RANDGRID_NO_DEVICE = 5, RANDGRID_DEVICE_FAILED = 6
    integer(c_int), parameter, public :: RANDGRID_MRG32K3A = 0, RANDGRID_MTGP32_11213 = 1, &
        RANDGRID_MTGP32_23209 = 2, RANDGRID_MTGP32_44497 = 3, RANDGRID_MT19937 = 4, &
        RANDGRID_PHILOX = 5
    integer(c_int), parameter, public :: RANDGRID_UNIFORM = 0, RANDGRID_EXPONENTIAL = 1, &
        RANDGRID_NORMAL = 2, RANDGRID_BITS = 3
    integer(c_int), parameter, public :: RANDGRID_FLOAT64 = 0, RANDGRID_FLOAT32 = 1, &
        RANDGRID_UINT32 = 2
    integer(c_int), parameter, public :: RANDGRID_PACKED = 0, RANDGRID_SUBSTREAM = 1
    integer(c_int), parameter, public :: RANDGRID_WHOLE_BLOCKS = 0, RANDGRID_WHOLE_TILES = 1

    type, bind(c) :: randgrid_recipe
        integer(c_int32_t) :: struct_size = 0
        integer(c_int32_t) :: sequence_version, generator, distribution, type, resolution
        integer(c_int64_t) :: nb, nt, np, seed, offset
        real(c_double) :: low, high, mean, stddev
        integer(c_int64_t) :: substream
        integer(c_int32_t) :: state(6), spacing, sets, first_set, reserved_0
    end type

    ! status = randgrid_fill(recipe, first, values) fills a whole array of any rank. An array that
    ! is not of the recipe's type gives RANDGRID_BAD_ARGUMENT.
    interface randgrid_fill
        module procedure fill_float64, fill_float32, fill_bits
    end interface

    interface
        integer(c_int) function randgrid_recipe_check(recipe) bind(c)
            import
            type(randgrid_recipe), intent(in) :: recipe
        end function

        integer(c_int) function randgrid_share(recipe, unit, rank, ranks, first, count) bind(c)
            import
            type(randgrid_recipe), intent(in) :: recipe
            integer(c_int), value :: unit, rank, ranks
            integer(c_int64_t), intent(out) :: first, count
        end function

        integer(c_int) function randgrid_fill_device(recipe, first, count, values, stream) bind(c)
            import
            type(randgrid_recipe), intent(in) :: recipe
            integer(c_int64_t), value :: first, count
            type(c_ptr), value :: values, stream
        end function

        integer(c_int) function randgrid_prepare_device(recipe, prepared) bind(c)
            import
            type(randgrid_recipe), intent(in) :: recipe
            type(c_ptr), intent(out) :: prepared
        end function

        integer(c_int) function randgrid_prepared_fill(prepared, first, count, values, stream) bind(c)
            import
            type(c_ptr), value :: prepared, values, stream
            integer(c_int64_t), value :: first, count
        end function

        subroutine randgrid_prepared_close(prepared) bind(c)
            import
            type(c_ptr), value :: prepared
        end subroutine

        subroutine c_init(recipe, size, generator, distribution) &
            bind(c, name="randgrid_recipe_init_sized")
            import
            type(randgrid_recipe), intent(out) :: recipe
            integer(c_size_t), value :: size
            integer(c_int), value :: generator, distribution
        end subroutine

        integer(c_int) function c_fill(recipe, type, first, count, values) &
            bind(c, name="randgrid_fill_as")
            import
            type(randgrid_recipe), intent(in) :: recipe
            integer(c_int), value :: type
            integer(c_int64_t), value :: first, count
            type(c_ptr), value :: values
        end function

        type(c_ptr) function c_last_error() bind(c, name="randgrid_last_error")
            import
        end function

        integer(c_size_t) function c_length(text) bind(c, name="strlen")
            import
            type(c_ptr), value :: text
        end function
    end interface

contains

    subroutine randgrid_recipe_init(recipe, generator, distribution)
        type(randgrid_recipe), intent(out) :: recipe
        integer(c_int), intent(in) :: generator, distribution
        call c_init(recipe, c_sizeof(recipe), generator, distribution)
    end subroutine

    integer(c_int) function fill_float64(recipe, first, values) result(status)
        type(randgrid_recipe), intent(in) :: recipe
        integer(c_int64_t), intent(in) :: first
        real(c_double), contiguous, target, intent(inout) :: values(..)
        status = c_fill(recipe, RANDGRID_FLOAT64, first, size(values, kind=c_int64_t), c_loc(values))
    end function

    integer(c_int) function fill_float32(recipe, first, values) result(status)
        type(randgrid_recipe), intent(in) :: recipe
        integer(c_int64_t), intent(in) :: first
        real(c_float), contiguous, target, intent(inout) :: values(..)
        status = c_fill(recipe, RANDGRID_FLOAT32, first, size(values, kind=c_int64_t), c_loc(values))
    end function

    integer(c_int) function fill_bits(recipe, first, values) result(status)
        type(randgrid_recipe), intent(in) :: recipe
        integer(c_int64_t), intent(in) :: first
        integer(c_int32_t), contiguous, target, intent(inout) :: values(..)
        status = c_fill(recipe, RANDGRID_UINT32, first, size(values, kind=c_int64_t), c_loc(values))
    end function

    function randgrid_last_error() result(message)
        character(:), allocatable :: message
        character(kind=c_char), pointer :: letters(:)
        call c_f_pointer(c_last_error(), letters, [c_length(c_last_error())])
        allocate (character(size(letters)) :: message)
        message = transfer(letters, message)
    end function

end module
