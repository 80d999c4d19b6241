/* Draws real runs on the virtual device, so that a renamed field cannot empty a chart unseen. */
#include "tests/support/test.h"
#include "tests/support/web_page.h"

static void a_loopback_is_drawn(void **state)
{
    (void)state;
    web_page page =
        page_of_run(RUN_THOCK("measure", "--device", "virtual", "--seconds", "4", "--json"));
    assert_contains(page.words, "Simulated.");
    assert_contains(page.words, "output, as reported: ");
    assert_contains(page.words, "Impulse response");
    assert_contains(page.words, "Latency over time");
    assert_contains(page.words, "Outputvirtual");
}

static void the_clocks_are_drawn(void **state)
{
    (void)state;
    web_page page = page_of_run(
        RUN_THOCK("clocks", "--device", "virtual", "--clock", "render", "--clicks", "4", "--json"));
    assert_contains(page.words, "game: waiting for its clock: ");
    assert_contains(page.words, "hardware: output + input: ");
    assert_contains(page.markup, "<line class='dash'");
    assert_contains(page.words, "The round trip over time");
}

static void a_stall_is_drawn_with_its_waveform(void **state)
{
    (void)state;
    web_page page = page_of_run(
        RUN_THOCK("soak", "--device", "virtual", "--seconds", "3", "--stall-ms", "50", "--json"));
    assert_contains(page.words, "Longest callback");
    assert_contains(page.markup, "<line class='moment");
    assert_contains(page.markup, "<rect class='tint");
    assert_contains(page.markup, "d='M0.00 ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loopback_is_drawn),
        cmocka_unit_test(the_clocks_are_drawn),
        cmocka_unit_test(a_stall_is_drawn_with_its_waveform),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
