#include "ui/cli/anonymous.h"

#include "tests/support/test.h"

static void no_path_names_its_user(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"/srv/people/kim/take.wav", "~/take.wav"},
        {"--config=/srv/people/kim", "--config=~"},
        {"/srv/people/kimono/a", "/srv/people/kimono/a"},
        {"Cannot read /home/lee/a.ogg: gone", "Cannot read ~/a.ogg: gone"},
        {"c:\\users\\Lee Jun\\Videos\\a.mp4", "~\\Videos\\a.mp4"},
        {"/run/media/kim/osu!.kim.cfg", "/run/media/USER/osu!.USER.cfg"},
        {"kim's /opt/home/x at 1.5 ms", "kim's /opt/home/x at 1.5 ms"},
    };
    assert_int_equal(setenv("HOME", "/srv/people/kim/", 1) | setenv("USER", "kim", 1), 0);
    for (size_t row = 0; row < sizeof cases / sizeof *cases; row++) {
        char text[80];
        copy_anonymous(text, sizeof text, cases[row][0]);
        assert_string_equal(text, cases[row][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_path_names_its_user)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
