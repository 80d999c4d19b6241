/* This build as `cmake --install` leaves it, and shell commands that use it. */
#ifndef TESTS_SUPPORT_INSTALLED_H
#define TESTS_SUPPORT_INSTALLED_H

/* Runs the script in the scratch folder and returns what it printed; a failure fails the test.
 * $SOURCE and $BUILD are the project's folders. $PREFIX is the installed tree, which has been moved
 * since it was installed; $LIBRARIES is its library folder, and pkg-config looks there. */
const char *with_installed(const char *script);

#endif
