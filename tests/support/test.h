/* cmocka, and the checks that it lacks. */
#ifndef TESTS_SUPPORT_TEST_H
#define TESTS_SUPPORT_TEST_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* Fails with a printf message. abort() is never reached: it tells static analysis that a failed
 * test goes no further. */
#define require(condition, ...)       \
    do {                              \
        if (!(condition)) {           \
            print_error(__VA_ARGS__); \
            print_error("\n");        \
            fail();                   \
            abort();                  \
        }                             \
    } while (0)

/* NaN fails. */
#define assert_near(value, truth, within)                                                      \
    do {                                                                                       \
        double value_ = (double)(value), truth_ = (double)(truth), within_ = (double)(within); \
        require(fabs(value_ - truth_) <= within_, "%s is %.9g, not %.9g ± %g", #value, value_, \
                truth_, within_);                                                              \
    } while (0)

/* A function, since its arguments may point into a temporary. */
static inline bool is_part_of(const char *text, const char *part)
{
    if (!strstr(text, part))
        print_error("no \"%s\" in:\n%s", part, text);
    return strstr(text, part) != NULL;
}

#define assert_contains(text, part) require(is_part_of(text, part), "%s", "")

/* cmocka 2 deprecates its own, for calls that 1.1 lacks. */
#undef assert_in_range
#define assert_in_range(value, least, most)                                      \
    do {                                                                         \
        long long value_ = (long long)(value);                                   \
        require(value_ >= (long long)(least) && value_ <= (long long)(most),     \
                "%s is %lld, not from %s to %s", #value, value_, #least, #most); \
    } while (0)

#endif
