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

#define assert_contains(text, part)                                               \
    do {                                                                          \
        const char *text_ = (text), *part_ = (part);                              \
        require(strstr(text_, part_) != NULL, "no \"%s\" in:\n%s", part_, text_); \
    } while (0)

#endif
