! librandgrid for Fortran 2018. Names and meanings are those of <randgrid/randgrid.h>,
! <randgrid/draw.h> and <randgrid/quantile_arrays.h>.
!
! Fortran's axes are C's reversed: declare a dataset as values(nt, np, nb). Value numbers (`first`),
! ranks and a box's starts count from 0. Shapes and boxes are given in Fortran's order of axes.
! A value's number or a count may be a default integer or of the kind c_int64_t.
! Unsigned numbers keep their bits in signed integers.
module randgrid
    use, intrinsic :: iso_c_binding
    implicit none
    private
    public :: randgrid_recipe, randgrid_recipe_init, randgrid_recipe_check, randgrid_share
    public :: randgrid_fill, randgrid_fill_device, randgrid_last_error
    public :: randgrid_prepare_device, randgrid_prepared_fill, randgrid_prepared_close
    public :: randgrid_recipe_set_stream, randgrid_recipe_set_shape
    public :: randgrid_box, randgrid_box_of, randgrid_fill_box, randgrid_fill_box_device
    public :: randgrid_prepared_fill_box, randgrid_numbers, randgrid_numbers_of
    public :: randgrid_cursor, randgrid_cursor_open, randgrid_cursor_fill, randgrid_cursor_fill_box
    public :: randgrid_cursor_close, randgrid_mrg32k3a_skip, randgrid_status_message, randgrid_version
    public :: randgrid_fill_paths, randgrid_prepared_fill_paths
    public :: randgrid_stream_of, randgrid_key_of, randgrid_draws_of, randgrid_draw_bits
    public :: randgrid_draw_uniform, randgrid_draw_normal, randgrid_draw_exponential
    public :: randgrid_draw_uniformf, randgrid_draw_normalf, randgrid_draw_exponentialf
    public :: randgrid_draw_integer, randgrid_draw_poisson, randgrid_draw_binomial
    public :: randgrid_draw_gamma, randgrid_draw_beta
    public :: randgrid_quantile_normal, randgrid_quantile_normal_array
    public :: randgrid_quantile_poisson, randgrid_quantile_poisson_array
    public :: randgrid_quantile_binomial, randgrid_quantile_binomial_array
    public :: randgrid_quantile_gamma, randgrid_quantile_gamma_array
    public :: randgrid_quantile_beta, randgrid_quantile_beta_array
    public :: randgrid_quantile_normal_device, randgrid_quantile_poisson_device
    public :: randgrid_quantile_binomial_device, randgrid_quantile_gamma_device
    public :: randgrid_quantile_beta_device

    integer(c_int64_t), parameter, public :: RANDGRID_NO_COUNT = ibset(0_c_int64_t, 63)
    integer(c_int), parameter, public :: RANDGRID_OK = 0, RANDGRID_BAD_RECIPE = 1, &
        RANDGRID_BAD_ARGUMENT = 2, RANDGRID_OUT_OF_MEMORY = 3, RANDGRID_UNSUPPORTED = 4, &
        RANDGRID_NO_DEVICE = 5, RANDGRID_DEVICE_FAILED = 6, RANDGRID_FAILED = 7, &
        RANDGRID_MISMATCH = 8
    integer(c_int), parameter, public :: RANDGRID_MRG32K3A = 0, RANDGRID_MTGP32_11213 = 1, &
        RANDGRID_MTGP32_23209 = 2, RANDGRID_MTGP32_44497 = 3, RANDGRID_MT19937 = 4, &
        RANDGRID_PHILOX = 5, RANDGRID_SOBOL = 6
    integer(c_int), parameter, public :: RANDGRID_OWEN = 0, RANDGRID_UNSCRAMBLED = 1, &
        RANDGRID_SHUFFLED = 2
    integer(c_int), parameter, public :: RANDGRID_UNIFORM = 0, RANDGRID_EXPONENTIAL = 1, &
        RANDGRID_NORMAL = 2, RANDGRID_BITS = 3, RANDGRID_LOGNORMAL = 4, RANDGRID_GAMMA = 5, &
        RANDGRID_CHI_SQUARE = 6, RANDGRID_STUDENT_T = 7, RANDGRID_BETA = 8, RANDGRID_WEIBULL = 9, &
        RANDGRID_TRUNCATED_NORMAL = 10, RANDGRID_TABULATED = 11, RANDGRID_POISSON = 12, &
        RANDGRID_BINOMIAL = 13, RANDGRID_CATEGORICAL = 14, RANDGRID_INTEGER = 15, &
        RANDGRID_HISTOGRAM = 16
    integer(c_int), parameter, public :: RANDGRID_FLOAT64 = 0, RANDGRID_FLOAT32 = 1, &
        RANDGRID_UINT32 = 2, RANDGRID_INT64 = 3, RANDGRID_INT32 = 4
    integer(c_int), parameter, public :: RANDGRID_PACKED = 0, RANDGRID_SUBSTREAM = 1
    integer(c_int), parameter, public :: RANDGRID_WHOLE_BLOCKS = 0, RANDGRID_WHOLE_TILES = 1
    integer(c_int), parameter, public :: RANDGRID_MOST_AXES = 8, RANDGRID_NAME_BYTES = 64

    type, bind(c) :: randgrid_axis
        integer(c_int64_t) :: length = 0
        character(kind=c_char) :: name(RANDGRID_NAME_BYTES) = c_null_char
    end type

    ! Make one with randgrid_numbers_of.
    type, bind(c) :: randgrid_numbers
        type(c_ptr) :: values = c_null_ptr
        integer(c_int64_t) :: count = 0
    end type

    ! In C's order of axes: make one with randgrid_box_of.
    type, bind(c) :: randgrid_box
        integer(c_int64_t) :: axes = 0
        integer(c_int64_t), dimension(RANDGRID_MOST_AXES) :: start = 0, count = 0, &
            array_shape = 0, array_start = 0
    end type

    type, bind(c) :: randgrid_recipe
        integer(c_int32_t) :: generator = 0, distribution = 0, type = 0, resolution = 0
        integer(c_int32_t) :: sequence_version = 0
        integer(c_int64_t) :: nb = 0, nt = 0, np = 0
        type(randgrid_axis) :: shape(RANDGRID_MOST_AXES) = randgrid_axis()
        integer(c_int64_t) :: count = 0, seed = 0
        character(kind=c_char) :: stream(RANDGRID_NAME_BYTES) = c_null_char
        integer(c_int32_t) :: no_stream = 0, replicate = 0
        integer(c_int64_t) :: epoch = 0, offset = 0, first_substream = 0
        integer(c_int32_t) :: spacing = 0, state(6) = 0, sets = 0, first_set = 0
        integer(c_int32_t) :: scramble = 0, first_dimension = 0
        real(c_double) :: low = 0, high = 0, mean = 0, stddev = 0
        real(c_double) :: mu = 0, sigma = 0, alpha = 0, beta = 0, scale = 0, dof = 0, probability = 0
        integer(c_int64_t) :: trials = 0, min = 0, max = 0
        type(randgrid_numbers) :: table = randgrid_numbers(), weights = randgrid_numbers()
        type(randgrid_numbers) :: correlation = randgrid_numbers()
        type(randgrid_numbers) :: times = randgrid_numbers()
        integer(c_int32_t) :: bridge = 0, factors = 0
    end type

    type :: randgrid_cursor
        private
        type(c_ptr) :: handle = c_null_ptr
        integer(c_int) :: type = -1
    end type

    ! status = randgrid_cursor_fill(cursor, first, values), as randgrid_fill.
    interface randgrid_cursor_fill
        module procedure next_float64, next_float32, next_int64, next_int32
    end interface

    ! status = randgrid_cursor_fill_box(cursor, box, array), as randgrid_fill_box.
    interface randgrid_cursor_fill_box
        module procedure next_box_float64, next_box_float32, next_box_int64, next_box_int32
    end interface

    ! status = randgrid_recipe_set_shape(recipe, lengths [, names]), with either kind of integer.
    interface randgrid_recipe_set_shape
        module procedure set_shape, set_shape_32
    end interface

    ! status = randgrid_share(recipe, unit, rank, ranks, first, count). With default integers it fails
    ! if the share's end does not fit in one.
    interface randgrid_share
        procedure c_share, share_32
    end interface

    ! box = randgrid_box_of(start, count [, array_shape, array_start])
    interface randgrid_box_of
        module procedure box_of, box_of_32
    end interface

    ! status = randgrid_fill_box(recipe, box, array). The array's type and size are checked.
    interface randgrid_fill_box
        module procedure box_float64, box_float32, box_int64, box_int32
    end interface

    ! status = randgrid_fill(recipe, first, values) fills a whole array of any rank. An array that
    ! is not of the recipe's type gives RANDGRID_BAD_ARGUMENT.
    interface randgrid_fill
        module procedure fill_float64, fill_float32, fill_int64, fill_int32
    end interface

    ! status = randgrid_fill_paths(recipe, ids, first_point, values), where `values` has a column of
    ! points for each id.
    interface randgrid_fill_paths
        module procedure paths_float64, paths_float32, paths_int64, paths_int32
    end interface

    ! These types and functions are those of <randgrid/draw.h>. A draw changes its first argument, so
    ! Fortran allows only one draw from the same `draws` in a statement.
    type, bind(c), public :: randgrid_stream
        integer(c_int64_t) :: seed, name_hash
        integer(c_int32_t) :: replicate
    end type

    type, bind(c), public :: randgrid_key
        integer(c_int64_t) :: working_seed
    end type

    type, bind(c), public :: randgrid_draws
        integer(c_int64_t) :: working_seed, id, next_block
        integer(c_int32_t) :: held(3), held_count
    end type

    interface randgrid_stream_of
        procedure stream_of_64, stream_of_32
    end interface

    interface randgrid_key_of
        procedure c_key_of, key_of_32
    end interface

    interface randgrid_draws_of
        procedure c_draws_of, draws_of_32
    end interface

    interface randgrid_draw_integer
        procedure c_draw_integer, draw_integer_32
    end interface

    interface randgrid_draw_binomial
        procedure draw_binomial_64, draw_binomial_32
    end interface

    interface randgrid_quantile_binomial
        procedure binomial_64, binomial_32
    end interface

    interface
        pure type(randgrid_stream) function c_stream_of(seed, name, replicate) &
            bind(c, name="randgrid_fortran_stream_of")
            import
            integer(c_int64_t), value :: seed
            character(kind=c_char), intent(in) :: name(*)
            integer(c_int32_t), value :: replicate
        end function

        pure type(randgrid_key) function c_key_of(stream, epoch) &
            bind(c, name="randgrid_fortran_key_of")
            import
            type(randgrid_stream), value :: stream
            integer(c_int64_t), value :: epoch
        end function

        pure type(randgrid_draws) function c_draws_of(key, id) &
            bind(c, name="randgrid_fortran_draws_of")
            import
            type(randgrid_key), value :: key
            integer(c_int64_t), value :: id
        end function

        integer(c_int32_t) function randgrid_draw_bits(draws) &
            bind(c, name="randgrid_fortran_draw_bits")
            import
            type(randgrid_draws), intent(inout) :: draws
        end function

        real(c_double) function randgrid_draw_uniform(draws) &
            bind(c, name="randgrid_fortran_draw_uniform")
            import
            type(randgrid_draws), intent(inout) :: draws
        end function

        real(c_double) function randgrid_draw_normal(draws) &
            bind(c, name="randgrid_fortran_draw_normal")
            import
            type(randgrid_draws), intent(inout) :: draws
        end function

        real(c_double) function randgrid_draw_exponential(draws) &
            bind(c, name="randgrid_fortran_draw_exponential")
            import
            type(randgrid_draws), intent(inout) :: draws
        end function

        real(c_float) function randgrid_draw_uniformf(draws) &
            bind(c, name="randgrid_fortran_draw_uniformf")
            import
            type(randgrid_draws), intent(inout) :: draws
        end function

        real(c_float) function randgrid_draw_normalf(draws) &
            bind(c, name="randgrid_fortran_draw_normalf")
            import
            type(randgrid_draws), intent(inout) :: draws
        end function

        real(c_float) function randgrid_draw_exponentialf(draws) &
            bind(c, name="randgrid_fortran_draw_exponentialf")
            import
            type(randgrid_draws), intent(inout) :: draws
        end function

        integer(c_int64_t) function c_draw_integer(draws, min, max) &
            bind(c, name="randgrid_fortran_draw_integer")
            import
            type(randgrid_draws), intent(inout) :: draws
            integer(c_int64_t), value :: min, max
        end function

        pure real(c_double) function c_normal(u) bind(c, name="randgrid_fortran_quantile_normal")
            import
            real(c_double), value :: u
        end function

        integer(c_int) function c_normal_array(count, u, values, threads) &
            bind(c, name="randgrid_quantile_normal_array")
            import
            integer(c_int64_t), value :: count
            type(c_ptr), value :: u, values
            integer(c_int), value :: threads
        end function

        integer(c_int) function randgrid_quantile_normal_device(count, u, values, stream) bind(c)
            import
            integer(c_int64_t), value :: count
            type(c_ptr), value :: u, values, stream
        end function

        pure integer(c_int64_t) function c_poisson(u, mean) &
            bind(c, name="randgrid_fortran_quantile_poisson")
            import
            real(c_double), value :: u
            real(c_double), value :: mean
        end function

        integer(c_int) function c_poisson_array(count, u, mean, values, threads) &
            bind(c, name="randgrid_quantile_poisson_array")
            import
            integer(c_int64_t), value :: count
            type(c_ptr), value :: u, mean, values
            integer(c_int), value :: threads
        end function

        integer(c_int) function randgrid_quantile_poisson_device(count, u, mean, values, stream) &
            bind(c)
            import
            integer(c_int64_t), value :: count
            type(c_ptr), value :: u, mean, values, stream
        end function

        pure integer(c_int64_t) function c_binomial(u, trials, probability) &
            bind(c, name="randgrid_fortran_quantile_binomial")
            import
            real(c_double), value :: u
            integer(c_int64_t), value :: trials
            real(c_double), value :: probability
        end function

        integer(c_int) function c_binomial_array(count, u, trials, probability, values, threads) &
            bind(c, name="randgrid_quantile_binomial_array")
            import
            integer(c_int64_t), value :: count
            type(c_ptr), value :: u, trials, probability, values
            integer(c_int), value :: threads
        end function

        integer(c_int) function randgrid_quantile_binomial_device(count, u, trials, probability, values, stream) &
            bind(c)
            import
            integer(c_int64_t), value :: count
            type(c_ptr), value :: u, trials, probability, values, stream
        end function

        pure real(c_double) function c_gamma(u, alpha) &
            bind(c, name="randgrid_fortran_quantile_gamma")
            import
            real(c_double), value :: u
            real(c_double), value :: alpha
        end function

        integer(c_int) function c_gamma_array(count, u, alpha, values, threads) &
            bind(c, name="randgrid_quantile_gamma_array")
            import
            integer(c_int64_t), value :: count
            type(c_ptr), value :: u, alpha, values
            integer(c_int), value :: threads
        end function

        integer(c_int) function randgrid_quantile_gamma_device(count, u, alpha, values, stream) &
            bind(c)
            import
            integer(c_int64_t), value :: count
            type(c_ptr), value :: u, alpha, values, stream
        end function

        pure real(c_double) function c_beta(u, alpha, beta) &
            bind(c, name="randgrid_fortran_quantile_beta")
            import
            real(c_double), value :: u
            real(c_double), value :: alpha
            real(c_double), value :: beta
        end function

        integer(c_int) function c_beta_array(count, u, alpha, beta, values, threads) &
            bind(c, name="randgrid_quantile_beta_array")
            import
            integer(c_int64_t), value :: count
            type(c_ptr), value :: u, alpha, beta, values
            integer(c_int), value :: threads
        end function

        integer(c_int) function randgrid_quantile_beta_device(count, u, alpha, beta, values, stream) &
            bind(c)
            import
            integer(c_int64_t), value :: count
            type(c_ptr), value :: u, alpha, beta, values, stream
        end function

        integer(c_int) function c_check_array(recipe, type) &
            bind(c, name="randgrid_recipe_check_array")
            import
            type(randgrid_recipe), intent(in) :: recipe
            integer(c_int), value :: type
        end function

        integer(c_int) function c_fill_paths(recipe, ids, id_count, first_point, points, values) &
            bind(c, name="randgrid_fill_paths")
            import
            type(randgrid_recipe), intent(in) :: recipe
            integer(c_int64_t), intent(in) :: ids(*)
            integer(c_int64_t), value :: id_count, first_point, points
            type(c_ptr), value :: values
        end function

        integer(c_int) function randgrid_prepared_fill_paths(prepared, ids, id_count, first_point, &
            point_count, values, stream) bind(c)
            import
            type(c_ptr), value :: prepared, ids, values, stream
            integer(c_int64_t), value :: id_count, first_point, point_count
        end function
    end interface

    interface
        integer(c_int) function randgrid_recipe_check(recipe) bind(c)
            import
            type(randgrid_recipe), intent(in) :: recipe
        end function

        integer(c_int) function c_share(recipe, unit, rank, ranks, first, count) &
            bind(c, name="randgrid_share")
            import
            type(randgrid_recipe), intent(in) :: recipe
            integer(c_int), value :: unit, rank, ranks
            integer(c_int64_t), intent(out) :: first, count
        end function

        integer(c_int) function c_fill_device(recipe, first, count, values, stream) &
            bind(c, name="randgrid_fill_device")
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

        integer(c_int) function c_prepared_fill(prepared, first, count, values, stream) &
            bind(c, name="randgrid_prepared_fill")
            import
            type(c_ptr), value :: prepared, values, stream
            integer(c_int64_t), value :: first, count
        end function

        integer(c_int) function randgrid_fill_box_device(recipe, box, array, stream) bind(c)
            import
            type(randgrid_recipe), intent(in) :: recipe
            type(randgrid_box), intent(in) :: box
            type(c_ptr), value :: array, stream
        end function

        integer(c_int) function randgrid_prepared_fill_box(prepared, box, array, stream) bind(c)
            import
            type(c_ptr), value :: prepared, array, stream
            type(randgrid_box), intent(in) :: box
        end function

        subroutine randgrid_prepared_close(prepared) bind(c)
            import
            type(c_ptr), value :: prepared
        end subroutine

        integer(c_int) function c_mrg32k3a_skip(state, draws) &
            bind(c, name="randgrid_mrg32k3a_skip")
            import
            integer(c_int32_t), intent(inout) :: state(6)
            integer(c_int64_t), value :: draws
        end function

        integer(c_int) function c_cursor_open(recipe, cursor) bind(c, name="randgrid_cursor_open")
            import
            type(randgrid_recipe), intent(in) :: recipe
            type(c_ptr), intent(inout) :: cursor
        end function

        integer(c_int) function c_cursor_fill(cursor, first, count, values) &
            bind(c, name="randgrid_cursor_fill")
            import
            type(c_ptr), value :: cursor, values
            integer(c_int64_t), value :: first, count
        end function

        integer(c_int) function c_cursor_fill_box(cursor, box, array) &
            bind(c, name="randgrid_cursor_fill_box")
            import
            type(c_ptr), value :: cursor, array
            type(randgrid_box), intent(in) :: box
        end function

        subroutine c_cursor_close(cursor) bind(c, name="randgrid_cursor_close")
            import
            type(c_ptr), value :: cursor
        end subroutine

        integer(c_int) function c_fail(status, cause) bind(c, name="randgrid_fail")
            import
            integer(c_int), value :: status
            character(kind=c_char), intent(in) :: cause(*)
        end function

        type(c_ptr) function c_status_message(status) bind(c, name="randgrid_status_message")
            import
            integer(c_int), value :: status
        end function

        type(c_ptr) function c_version() bind(c, name="randgrid_version")
            import
        end function

        subroutine randgrid_recipe_init(recipe, generator, distribution) bind(c)
            import
            type(randgrid_recipe), intent(out) :: recipe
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

        integer(c_int) function c_fill_box(recipe, type, box, array, size) &
            bind(c, name="randgrid_fill_box_as")
            import
            type(randgrid_recipe), intent(in) :: recipe
            integer(c_int), value :: type
            type(randgrid_box), intent(in) :: box
            type(c_ptr), value :: array
            integer(c_int64_t), value :: size
        end function

        integer(c_int) function c_set_stream(recipe, name) bind(c, name="randgrid_recipe_set_stream")
            import
            type(randgrid_recipe), intent(inout) :: recipe
            character(kind=c_char), intent(in) :: name(*)
        end function

        integer(c_int) function c_set_shape(recipe, axes, lengths, names) &
            bind(c, name="randgrid_recipe_set_shape")
            import
            type(randgrid_recipe), intent(inout) :: recipe
            integer(c_int), value :: axes
            integer(c_int64_t), intent(in) :: lengths(*)
            type(c_ptr), intent(in) :: names(*)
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

    ! Converts an integer of 32 or 64 bits, and refuses an argument of any other type.
    integer(c_int) function to_int64(given, number) result(status)
        class(*), intent(in) :: given
        integer(c_int64_t), intent(out) :: number
        status = RANDGRID_OK
        number = 0
        select type (given)
        type is (integer(c_int32_t))
            number = given
        type is (integer(c_int64_t))
            number = given
        class default
            status = c_fail(RANDGRID_BAD_ARGUMENT, &
                "a value's number or a count must be an integer of 32 or 64 bits" // c_null_char)
        end select
    end function

    integer(c_int) function share_32(recipe, unit, rank, ranks, first, count) result(status)
        type(randgrid_recipe), intent(in) :: recipe
        integer(c_int), intent(in) :: unit, rank, ranks
        integer(c_int32_t), intent(out) :: first, count
        integer(c_int64_t) :: long_first, long_count
        first = 0
        count = 0
        status = c_share(recipe, unit, rank, ranks, long_first, long_count)
        if (status /= RANDGRID_OK) return
        if (long_first + long_count > huge(first)) then
            status = c_fail(RANDGRID_BAD_ARGUMENT, &
                "the share does not fit in 32 bits: use integers of the kind c_int64_t" // c_null_char)
        else
            first = int(long_first, c_int32_t)
            count = int(long_count, c_int32_t)
        end if
    end function

    integer(c_int) function randgrid_fill_device(recipe, first, count, values, stream) result(status)
        type(randgrid_recipe), intent(in) :: recipe
        class(*), intent(in) :: first, count
        type(c_ptr), intent(in) :: values, stream
        integer(c_int64_t) :: range(2)
        status = to_int64(first, range(1))
        if (status == RANDGRID_OK) status = to_int64(count, range(2))
        if (status == RANDGRID_OK) status = c_fill_device(recipe, range(1), range(2), values, stream)
    end function

    integer(c_int) function randgrid_prepared_fill(prepared, first, count, values, stream) &
        result(status)
        type(c_ptr), intent(in) :: prepared, values, stream
        class(*), intent(in) :: first, count
        integer(c_int64_t) :: range(2)
        status = to_int64(first, range(1))
        if (status == RANDGRID_OK) status = to_int64(count, range(2))
        if (status == RANDGRID_OK) status = c_prepared_fill(prepared, range(1), range(2), values, stream)
    end function

    integer(c_int) function randgrid_mrg32k3a_skip(state, draws) result(status)
        integer(c_int32_t), intent(inout) :: state(6)
        class(*), intent(in) :: draws
        integer(c_int64_t) :: number
        status = to_int64(draws, number)
        if (status == RANDGRID_OK) status = c_mrg32k3a_skip(state, number)
    end function

    integer(c_int) function fill(recipe, type, first, count, values) result(status)
        type(randgrid_recipe), intent(in) :: recipe
        integer(c_int), intent(in) :: type
        class(*), intent(in) :: first
        integer(c_int64_t), intent(in) :: count
        type(c_ptr), intent(in) :: values
        integer(c_int64_t) :: number
        status = to_int64(first, number)
        if (status == RANDGRID_OK) status = c_fill(recipe, type, number, count, values)
    end function

    integer(c_int) function fill_float64(recipe, first, values) result(status)
        type(randgrid_recipe), intent(in) :: recipe
        class(*), intent(in) :: first
        real(c_double), contiguous, target, intent(inout) :: values(..)
        status = fill(recipe, RANDGRID_FLOAT64, first, size(values, kind=c_int64_t), c_loc(values))
    end function

    integer(c_int) function fill_float32(recipe, first, values) result(status)
        type(randgrid_recipe), intent(in) :: recipe
        class(*), intent(in) :: first
        real(c_float), contiguous, target, intent(inout) :: values(..)
        status = fill(recipe, RANDGRID_FLOAT32, first, size(values, kind=c_int64_t), c_loc(values))
    end function

    integer(c_int) function fill_int64(recipe, first, values) result(status)
        type(randgrid_recipe), intent(in) :: recipe
        class(*), intent(in) :: first
        integer(c_int64_t), contiguous, target, intent(inout) :: values(..)
        status = fill(recipe, RANDGRID_INT64, first, size(values, kind=c_int64_t), c_loc(values))
    end function

    integer(c_int) function fill_int32(recipe, first, values) result(status)
        type(randgrid_recipe), intent(in) :: recipe
        class(*), intent(in) :: first
        integer(c_int32_t), contiguous, target, intent(inout) :: values(..)
        status = fill(recipe, RANDGRID_INT32, first, size(values, kind=c_int64_t), c_loc(values))
    end function

    ! The array needs the TARGET attribute, and must outlive the recipe's use. A table is (2, rows).
    ! One that is not contiguous gives numbers that every fill refuses.
    type(randgrid_numbers) function randgrid_numbers_of(array) result(numbers)
        real(c_double), target, intent(in) :: array(..)
        numbers%count = size(array, kind=c_int64_t)
        if (is_contiguous(array)) numbers%values = c_loc(array)
    end function

    ! Blanks at the end of a name are dropped.
    integer(c_int) function randgrid_recipe_set_stream(recipe, name) result(status)
        type(randgrid_recipe), intent(inout) :: recipe
        character(*), intent(in) :: name
        status = c_set_stream(recipe, trim(name) // c_null_char)
    end function

    integer(c_int) function set_shape(recipe, lengths, names) result(status)
        type(randgrid_recipe), intent(inout) :: recipe
        integer(c_int64_t), intent(in) :: lengths(:)
        character(*), intent(in), optional :: names(:)
        character(RANDGRID_NAME_BYTES + 1, c_char), target :: texts(size(lengths))
        type(c_ptr) :: pointers(size(lengths))
        integer :: axes, k
        axes = size(lengths)
        pointers = c_null_ptr
        if (present(names)) then
            do k = 1, min(axes, size(names))
                texts(k) = trim(names(k)) // c_null_char
                pointers(axes + 1 - k) = c_loc(texts(k))
            end do
        end if
        status = c_set_shape(recipe, axes, lengths(axes:1:-1), pointers)
    end function

    integer(c_int) function set_shape_32(recipe, lengths, names) result(status)
        type(randgrid_recipe), intent(inout) :: recipe
        integer(c_int32_t), intent(in) :: lengths(:)
        character(*), intent(in), optional :: names(:)
        status = set_shape(recipe, int(lengths, c_int64_t), names)
    end function

    ! Arguments of different sizes give a box of no axes, which every fill refuses.
    type(randgrid_box) function box_of(start, count, array_shape, array_start) result(box)
        integer(c_int64_t), intent(in) :: start(:), count(:)
        integer(c_int64_t), intent(in), optional :: array_shape(:), array_start(:)
        box%axes = size(count)
        call reverse(start, box%start)
        call reverse(count, box%count)
        if (present(array_shape)) call reverse(array_shape, box%array_shape)
        if (present(array_start)) call reverse(array_start, box%array_start)
    contains
        subroutine reverse(from, to)
            integer(c_int64_t), intent(in) :: from(:)
            integer(c_int64_t), intent(inout) :: to(:)
            if (size(from) /= size(count) .or. size(from) > size(to)) then
                box%axes = 0
            else
                to(:size(from)) = from(size(from):1:-1)
            end if
        end subroutine
    end function

    type(randgrid_box) function box_of_32(start, count, array_shape, array_start) result(box)
        integer(c_int32_t), intent(in) :: start(:), count(:)
        integer(c_int32_t), intent(in), optional :: array_shape(:), array_start(:)
        integer(c_int64_t), allocatable :: long_shape(:), long_start(:) ! absent unless allocated
        if (present(array_shape)) long_shape = array_shape
        if (present(array_start)) long_start = array_start
        box = box_of(int(start, c_int64_t), int(count, c_int64_t), long_shape, long_start)
    end function

    integer(c_int) function box_float64(recipe, box, array) result(status)
        type(randgrid_recipe), intent(in) :: recipe
        type(randgrid_box), intent(in) :: box
        real(c_double), contiguous, target, intent(inout) :: array(..)
        status = c_fill_box(recipe, RANDGRID_FLOAT64, box, c_loc(array), size(array, kind=c_int64_t))
    end function

    integer(c_int) function box_float32(recipe, box, array) result(status)
        type(randgrid_recipe), intent(in) :: recipe
        type(randgrid_box), intent(in) :: box
        real(c_float), contiguous, target, intent(inout) :: array(..)
        status = c_fill_box(recipe, RANDGRID_FLOAT32, box, c_loc(array), size(array, kind=c_int64_t))
    end function

    integer(c_int) function box_int64(recipe, box, array) result(status)
        type(randgrid_recipe), intent(in) :: recipe
        type(randgrid_box), intent(in) :: box
        integer(c_int64_t), contiguous, target, intent(inout) :: array(..)
        status = c_fill_box(recipe, RANDGRID_INT64, box, c_loc(array), size(array, kind=c_int64_t))
    end function

    integer(c_int) function box_int32(recipe, box, array) result(status)
        type(randgrid_recipe), intent(in) :: recipe
        type(randgrid_box), intent(in) :: box
        integer(c_int32_t), contiguous, target, intent(inout) :: array(..)
        status = c_fill_box(recipe, RANDGRID_INT32, box, c_loc(array), size(array, kind=c_int64_t))
    end function

    integer(c_int) function randgrid_cursor_open(recipe, cursor) result(status)
        type(randgrid_recipe), intent(in) :: recipe
        type(randgrid_cursor), intent(out) :: cursor
        status = c_cursor_open(recipe, cursor%handle)
        if (status == RANDGRID_OK) cursor%type = recipe%type
        if (cursor%type == RANDGRID_UINT32) cursor%type = RANDGRID_INT32
    end function

    subroutine randgrid_cursor_close(cursor)
        type(randgrid_cursor), intent(inout) :: cursor
        call c_cursor_close(cursor%handle)
        cursor = randgrid_cursor()
    end subroutine

    ! Checks the array's type and size, and then fills it from value `first` on, or with the box.
    integer(c_int) function next(cursor, type, array, size, first, box) result(status)
        type(randgrid_cursor), intent(inout) :: cursor
        integer(c_int), intent(in) :: type
        type(c_ptr), intent(in) :: array
        integer(c_int64_t), intent(in) :: size
        class(*), intent(in), optional :: first
        type(randgrid_box), intent(in), optional :: box
        integer(c_int64_t) :: number
        if (type /= cursor%type) then
            status = c_fail(RANDGRID_BAD_ARGUMENT, &
                "the cursor is not open, or the array is not of its recipe's type" // c_null_char)
        else if (present(first)) then
            status = to_int64(first, number)
            if (status == RANDGRID_OK) status = c_cursor_fill(cursor%handle, number, size, array)
        else if (size /= size_for(box)) then
            status = c_fail(RANDGRID_BAD_ARGUMENT, &
                "the array does not have the size that the box gives it" // c_null_char)
        else
            status = c_cursor_fill_box(cursor%handle, box, array)
        end if
    end function

    pure integer(c_int64_t) function size_for(box)
        type(randgrid_box), intent(in) :: box
        associate (axes => min(box%axes, int(RANDGRID_MOST_AXES, c_int64_t)))
            size_for = product(max(box%count(:axes), box%array_shape(:axes)))
        end associate
    end function

    integer(c_int) function next_float64(cursor, first, values) result(status)
        type(randgrid_cursor), intent(inout) :: cursor
        class(*), intent(in) :: first
        real(c_double), contiguous, target, intent(inout) :: values(..)
        status = next(cursor, RANDGRID_FLOAT64, c_loc(values), size(values, kind=c_int64_t), first)
    end function

    integer(c_int) function next_float32(cursor, first, values) result(status)
        type(randgrid_cursor), intent(inout) :: cursor
        class(*), intent(in) :: first
        real(c_float), contiguous, target, intent(inout) :: values(..)
        status = next(cursor, RANDGRID_FLOAT32, c_loc(values), size(values, kind=c_int64_t), first)
    end function

    integer(c_int) function next_int64(cursor, first, values) result(status)
        type(randgrid_cursor), intent(inout) :: cursor
        class(*), intent(in) :: first
        integer(c_int64_t), contiguous, target, intent(inout) :: values(..)
        status = next(cursor, RANDGRID_INT64, c_loc(values), size(values, kind=c_int64_t), first)
    end function

    integer(c_int) function next_int32(cursor, first, values) result(status)
        type(randgrid_cursor), intent(inout) :: cursor
        class(*), intent(in) :: first
        integer(c_int32_t), contiguous, target, intent(inout) :: values(..)
        status = next(cursor, RANDGRID_INT32, c_loc(values), size(values, kind=c_int64_t), first)
    end function

    integer(c_int) function next_box_float64(cursor, box, array) result(status)
        type(randgrid_cursor), intent(inout) :: cursor
        type(randgrid_box), intent(in) :: box
        real(c_double), contiguous, target, intent(inout) :: array(..)
        status = next(cursor, RANDGRID_FLOAT64, c_loc(array), size(array, kind=c_int64_t), box=box)
    end function

    integer(c_int) function next_box_float32(cursor, box, array) result(status)
        type(randgrid_cursor), intent(inout) :: cursor
        type(randgrid_box), intent(in) :: box
        real(c_float), contiguous, target, intent(inout) :: array(..)
        status = next(cursor, RANDGRID_FLOAT32, c_loc(array), size(array, kind=c_int64_t), box=box)
    end function

    integer(c_int) function next_box_int64(cursor, box, array) result(status)
        type(randgrid_cursor), intent(inout) :: cursor
        type(randgrid_box), intent(in) :: box
        integer(c_int64_t), contiguous, target, intent(inout) :: array(..)
        status = next(cursor, RANDGRID_INT64, c_loc(array), size(array, kind=c_int64_t), box=box)
    end function

    integer(c_int) function next_box_int32(cursor, box, array) result(status)
        type(randgrid_cursor), intent(inout) :: cursor
        type(randgrid_box), intent(in) :: box
        integer(c_int32_t), contiguous, target, intent(inout) :: array(..)
        status = next(cursor, RANDGRID_INT32, c_loc(array), size(array, kind=c_int64_t), box=box)
    end function

    function text_at(address) result(text)
        type(c_ptr), intent(in) :: address
        character(:), allocatable :: text
        character(kind=c_char), pointer :: letters(:)
        call c_f_pointer(address, letters, [c_length(address)])
        allocate (character(size(letters)) :: text)
        text = transfer(letters, text)
    end function

    elemental real(c_double) function randgrid_quantile_normal(u) result(value)
        real(c_double), intent(in) :: u
        value = c_normal(u)
    end function

    integer(c_int) function randgrid_quantile_normal_array(u, values, threads) &
        result(status)
        real(c_double), contiguous, target, intent(in) :: u(..)
        real(c_double), contiguous, target, intent(inout) :: values(..)
        integer(c_int), intent(in) :: threads
        status = check_sizes(size(values, kind=c_int64_t), &
            [size(u, kind=c_int64_t)])
        if (status == RANDGRID_OK) status = c_normal_array(size(values, kind=c_int64_t), &
            c_loc(u), c_loc(values), threads)
    end function

    elemental integer(c_int64_t) function randgrid_quantile_poisson(u, mean) result(value)
        real(c_double), intent(in) :: u
        real(c_double), intent(in) :: mean
        value = c_poisson(u, mean)
    end function

    integer(c_int64_t) function randgrid_draw_poisson(draws, mean) result(value)
        type(randgrid_draws), intent(inout) :: draws
        real(c_double), intent(in) :: mean
        value = c_poisson(randgrid_draw_uniform(draws), mean)
    end function

    integer(c_int) function randgrid_quantile_poisson_array(u, mean, values, threads) &
        result(status)
        real(c_double), contiguous, target, intent(in) :: u(..)
        real(c_double), contiguous, target, intent(in) :: mean(..)
        integer(c_int64_t), contiguous, target, intent(inout) :: values(..)
        integer(c_int), intent(in) :: threads
        status = check_sizes(size(values, kind=c_int64_t), &
            [size(u, kind=c_int64_t), size(mean, kind=c_int64_t)])
        if (status == RANDGRID_OK) status = c_poisson_array(size(values, kind=c_int64_t), &
            c_loc(u), c_loc(mean), c_loc(values), threads)
    end function

    elemental integer(c_int64_t) function binomial_64(u, trials, probability) result(value)
        real(c_double), intent(in) :: u
        integer(c_int64_t), intent(in) :: trials
        real(c_double), intent(in) :: probability
        value = c_binomial(u, trials, probability)
    end function

    integer(c_int64_t) function draw_binomial_64(draws, trials, probability) result(value)
        type(randgrid_draws), intent(inout) :: draws
        integer(c_int64_t), intent(in) :: trials
        real(c_double), intent(in) :: probability
        value = c_binomial(randgrid_draw_uniform(draws), trials, probability)
    end function

    integer(c_int) function randgrid_quantile_binomial_array(u, trials, probability, values, threads) &
        result(status)
        real(c_double), contiguous, target, intent(in) :: u(..)
        integer(c_int64_t), contiguous, target, intent(in) :: trials(..)
        real(c_double), contiguous, target, intent(in) :: probability(..)
        integer(c_int64_t), contiguous, target, intent(inout) :: values(..)
        integer(c_int), intent(in) :: threads
        status = check_sizes(size(values, kind=c_int64_t), &
            [size(u, kind=c_int64_t), size(trials, kind=c_int64_t), size(probability, kind=c_int64_t)])
        if (status == RANDGRID_OK) status = c_binomial_array(size(values, kind=c_int64_t), &
            c_loc(u), c_loc(trials), c_loc(probability), c_loc(values), threads)
    end function

    elemental real(c_double) function randgrid_quantile_gamma(u, alpha) result(value)
        real(c_double), intent(in) :: u
        real(c_double), intent(in) :: alpha
        value = c_gamma(u, alpha)
    end function

    real(c_double) function randgrid_draw_gamma(draws, alpha) result(value)
        type(randgrid_draws), intent(inout) :: draws
        real(c_double), intent(in) :: alpha
        value = c_gamma(randgrid_draw_uniform(draws), alpha)
    end function

    integer(c_int) function randgrid_quantile_gamma_array(u, alpha, values, threads) &
        result(status)
        real(c_double), contiguous, target, intent(in) :: u(..)
        real(c_double), contiguous, target, intent(in) :: alpha(..)
        real(c_double), contiguous, target, intent(inout) :: values(..)
        integer(c_int), intent(in) :: threads
        status = check_sizes(size(values, kind=c_int64_t), &
            [size(u, kind=c_int64_t), size(alpha, kind=c_int64_t)])
        if (status == RANDGRID_OK) status = c_gamma_array(size(values, kind=c_int64_t), &
            c_loc(u), c_loc(alpha), c_loc(values), threads)
    end function

    elemental real(c_double) function randgrid_quantile_beta(u, alpha, beta) result(value)
        real(c_double), intent(in) :: u
        real(c_double), intent(in) :: alpha
        real(c_double), intent(in) :: beta
        value = c_beta(u, alpha, beta)
    end function

    real(c_double) function randgrid_draw_beta(draws, alpha, beta) result(value)
        type(randgrid_draws), intent(inout) :: draws
        real(c_double), intent(in) :: alpha
        real(c_double), intent(in) :: beta
        value = c_beta(randgrid_draw_uniform(draws), alpha, beta)
    end function

    integer(c_int) function randgrid_quantile_beta_array(u, alpha, beta, values, threads) &
        result(status)
        real(c_double), contiguous, target, intent(in) :: u(..)
        real(c_double), contiguous, target, intent(in) :: alpha(..)
        real(c_double), contiguous, target, intent(in) :: beta(..)
        real(c_double), contiguous, target, intent(inout) :: values(..)
        integer(c_int), intent(in) :: threads
        status = check_sizes(size(values, kind=c_int64_t), &
            [size(u, kind=c_int64_t), size(alpha, kind=c_int64_t), size(beta, kind=c_int64_t)])
        if (status == RANDGRID_OK) status = c_beta_array(size(values, kind=c_int64_t), &
            c_loc(u), c_loc(alpha), c_loc(beta), c_loc(values), threads)
    end function

    elemental integer(c_int64_t) function binomial_32(u, trials, probability) result(value)
        real(c_double), intent(in) :: u, probability
        integer(c_int32_t), intent(in) :: trials
        value = c_binomial(u, int(trials, c_int64_t), probability)
    end function

    integer(c_int64_t) function draw_binomial_32(draws, trials, probability) result(value)
        type(randgrid_draws), intent(inout) :: draws
        integer(c_int32_t), intent(in) :: trials
        real(c_double), intent(in) :: probability
        value = binomial_32(randgrid_draw_uniform(draws), trials, probability)
    end function

    integer(c_int64_t) function draw_integer_32(draws, min, max) result(value)
        type(randgrid_draws), intent(inout) :: draws
        integer(c_int32_t), intent(in) :: min, max
        value = c_draw_integer(draws, int(min, c_int64_t), int(max, c_int64_t))
    end function

    integer(c_int) function check_sizes(count, others) result(status)
        integer(c_int64_t), intent(in) :: count, others(:)
        status = RANDGRID_OK
        if (any(others /= count)) status = c_fail(RANDGRID_BAD_ARGUMENT, &
            "the arrays do not all have the same size" // c_null_char)
    end function

    ! Blanks at the end of the name are dropped.
    pure type(randgrid_stream) function stream_of_64(seed, name, replicate) result(stream)
        integer(c_int64_t), intent(in) :: seed
        character(*), intent(in) :: name
        integer(c_int32_t), intent(in) :: replicate
        stream = c_stream_of(seed, trim(name) // c_null_char, replicate)
    end function

    pure type(randgrid_stream) function stream_of_32(seed, name, replicate) result(stream)
        integer(c_int32_t), intent(in) :: seed, replicate
        character(*), intent(in) :: name
        stream = stream_of_64(int(seed, c_int64_t), name, replicate)
    end function

    pure type(randgrid_key) function key_of_32(stream, epoch) result(key)
        type(randgrid_stream), intent(in) :: stream
        integer(c_int32_t), intent(in) :: epoch
        key = c_key_of(stream, int(epoch, c_int64_t))
    end function

    pure type(randgrid_draws) function draws_of_32(key, id) result(draws)
        type(randgrid_key), intent(in) :: key
        integer(c_int32_t), intent(in) :: id
        draws = c_draws_of(key, int(id, c_int64_t))
    end function

    integer(c_int) function fill_paths(recipe, type, ids, first_point, lengths, values) result(status)
        type(randgrid_recipe), intent(in) :: recipe
        integer(c_int), intent(in) :: type
        class(*), intent(in) :: ids(:), first_point
        integer(c_int64_t), intent(in) :: lengths(2)
        type(c_ptr), intent(in) :: values
        integer(c_int64_t), allocatable :: numbers(:)
        integer(c_int64_t) :: first, k
        allocate (numbers(lengths(2)))
        status = c_check_array(recipe, type)
        if (status == RANDGRID_OK) status = to_int64(first_point, first)
        if (status == RANDGRID_OK .and. size(ids, kind=c_int64_t) /= lengths(2)) status = &
            c_fail(RANDGRID_BAD_ARGUMENT, "the array must have a column for each id" // c_null_char)
        do k = 1, lengths(2)
            if (status == RANDGRID_OK) status = to_int64(ids(k), numbers(k))
        end do
        if (status == RANDGRID_OK) status = &
            c_fill_paths(recipe, numbers, lengths(2), first, lengths(1), values)
    end function

    integer(c_int) function paths_float64(recipe, ids, first_point, values) result(status)
        type(randgrid_recipe), intent(in) :: recipe
        class(*), intent(in) :: ids(:), first_point
        real(c_double), contiguous, target, intent(inout) :: values(:, :)
        status = fill_paths(recipe, RANDGRID_FLOAT64, ids, first_point, shape(values, c_int64_t), &
            c_loc(values))
    end function

    integer(c_int) function paths_float32(recipe, ids, first_point, values) result(status)
        type(randgrid_recipe), intent(in) :: recipe
        class(*), intent(in) :: ids(:), first_point
        real(c_float), contiguous, target, intent(inout) :: values(:, :)
        status = fill_paths(recipe, RANDGRID_FLOAT32, ids, first_point, shape(values, c_int64_t), &
            c_loc(values))
    end function

    integer(c_int) function paths_int64(recipe, ids, first_point, values) result(status)
        type(randgrid_recipe), intent(in) :: recipe
        class(*), intent(in) :: ids(:), first_point
        integer(c_int64_t), contiguous, target, intent(inout) :: values(:, :)
        status = fill_paths(recipe, RANDGRID_INT64, ids, first_point, shape(values, c_int64_t), &
            c_loc(values))
    end function

    integer(c_int) function paths_int32(recipe, ids, first_point, values) result(status)
        type(randgrid_recipe), intent(in) :: recipe
        class(*), intent(in) :: ids(:), first_point
        integer(c_int32_t), contiguous, target, intent(inout) :: values(:, :)
        status = fill_paths(recipe, RANDGRID_INT32, ids, first_point, shape(values, c_int64_t), &
            c_loc(values))
    end function

    function randgrid_last_error() result(text)
        character(:), allocatable :: text
        text = text_at(c_last_error())
    end function

    function randgrid_status_message(status) result(text)
        integer(c_int), intent(in) :: status
        character(:), allocatable :: text
        text = text_at(c_status_message(status))
    end function

    function randgrid_version() result(text)
        character(:), allocatable :: text
        text = text_at(c_version())
    end function

end module
