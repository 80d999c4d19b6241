/* The files for game makers. */
#include "calib/support/array.h"
#include "tests/support/games.h"
#include "tests/support/notices.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

static thock_export_plan plan;

static void release(void *json)
{
    json_decref(json);
}

static json_t *parsed(const char *text)
{
    json_t *json = json_loads(text, JSON_REJECT_DUPLICATES, NULL);
    require(json, "not JSON:\n%s", text);
    return keep_until_exit(json, release);
}

static json_t *exported(const char *id, const thock_profile *profile)
{
    plan_expecting(THOCK_OK, request_for(id, NULL, profile), &plan);
    return parsed(plan.content);
}

static bool lists(json_t *array, const char *text)
{
    for (size_t i = 0; i < json_array_size(array); i++)
        if (strcmp(json_string_value(json_array_get(array, i)), text) == 0)
            return true;
    return false;
}

static void the_json_follows_its_schema(void **state)
{
    (void)state;
    static const char *const types[JSON_NULL + 1] = {[JSON_STRING] = "string",
                                                     [JSON_INTEGER] = "integer",
                                                     [JSON_REAL] = "number",
                                                     [JSON_NULL] = "null"};
    json_t *schema =
        parsed(read_whole_file(SOURCE_FOLDER "/docs/engines/calibration.schema.json", NULL));
    const thock_profile profiles[] = {example_profile(),
                                      {.name = "bare", .audio = {THOCK_METHOD_MANUAL, 0, 0}}};
    for (size_t row = 0; row < THOCK_COUNT(profiles); row++) {
        json_t *file = exported("json", &profiles[row]);
        assert_int_equal(json_object_size(file), json_array_size(json_at(schema, "required")));
        for (void *at = json_object_iter(file); at; at = json_object_iter_next(file, at)) {
            const char *name = json_object_iter_key(at);
            json_t *value = json_object_iter_value(at);
            json_t *rule = json_object_get(json_at(schema, "properties"), name);
            json_t *constant = json_object_get(rule, "const");
            require(lists(json_at(schema, "required"), name) && types[json_typeof(value)] &&
                        lists(json_object_get(rule, "type"), types[json_typeof(value)]) &&
                        (!constant || json_equal(constant, value)),
                    "%s breaks the schema", name);
        }
    }
}

static void the_json_carries_the_offsets_and_the_buffer(void **state)
{
    (void)state;
    thock_profile profile = example_profile();
    json_t *file = exported("json", &profile);
    assert_near(number_at(file, "audio_ms"), 130, 0);
    assert_near(number_at(file, "audio_margin_ms"), 4, 0);
    assert_near(number_at(file, "video_ms"), 40, 0);
    assert_true(json_is_null(json_at(file, "video_margin_ms")));
    assert_near(number_at(file, "reported_ms"), 20, 0);
    assert_near(number_at(file, "buffer_frames"), 256, 0);
    assert_near(number_at(file, "sample_rate"), 48000, 0);
}

static void unity_gets_flags_in_place_of_null(void **state)
{
    (void)state;
    thock_profile profile = example_profile();
    profile.video = (thock_figure){0};
    json_t *file = exported("unity", &profile);
    assert_null(strstr(plan.content, "null"));
    assert_true(json_is_true(json_at(file, "hasAudioMs")));
    assert_true(json_is_false(json_at(file, "hasVideoMs")));
    assert_true(noticed(&plan.notices, "not_measured"));
    static const struct {
        const char *name;
        double value;
    } fields[] = {{"version", 1},   {"bufferFrames", 256}, {"sampleRate", 48000},
                  {"audioMs", 130}, {"videoMs", 0},        {"reportedMs", 20}};
    const char *page = read_whole_file(SOURCE_FOLDER "/docs/engines/unity.md", NULL);
    for (size_t row = 0; row < THOCK_COUNT(fields); row++) {
        assert_near(number_at(file, fields[row].name), fields[row].value, 0);
        assert_contains(strstr(page, "```csharp"), fields[row].name);
    }
}

static void the_longest_and_oddest_names_stay_text(void **state)
{
    (void)state;
    thock_profile profile = example_profile();
    memset(profile.name, '\x01', sizeof profile.name - 1);
    memset(profile.output, '\x1b', sizeof profile.output - 1);
    memcpy(profile.name, "\"\\\xc2\x9b", 4);
    static const char *const ids[] = {"json", "unity"};
    for (size_t row = 0; row < THOCK_COUNT(ids); row++) {
        json_t *file = exported(ids[row], &profile);
        assert_string_equal(text_at(file, "profile"), profile.name);
        assert_string_equal(text_at(file, "output"), profile.output);
        assert_null(strstr(plan.content, "\xc2\x9b")); /* a terminal would act on it */
    }
}

static void only_an_earlier_export_is_replaced(void **state)
{
    (void)state;
    static const char *const ids[] = {"json", "godot", "unity", "c-header"};
    for (size_t row = 0; row < THOCK_COUNT(ids); row++) {
        thock_profile profile = example_profile();
        const char *own = "{\"name\": \"thock-calibration\"}", *path = lay_settings(ids[row], own);
        plan_expecting(THOCK_OK, request_for(ids[row], path, &profile), &plan);
        assert_int_equal(thock_export_apply(&plan, NULL), THOCK_BAD_FILE);
        assert_string_equal(read_whole_file(path, NULL), own);

        assert_int_equal(thock_os_remove(path), 0);
        write_export(request_for(ids[row], path, &profile), &plan);
        const char *first = read_whole_file(path, NULL);
        profile.audio.ms = 77;
        write_export(request_for(ids[row], path, &profile), &plan);
        assert_contains(read_whole_file(path, NULL), "77.0");
        undo_expecting(THOCK_OK, ids[row], path, &plan);
        assert_string_equal(read_whole_file(path, NULL), first);
        assert_contains(undo_expecting(THOCK_NOT_FOUND, ids[row], path, &plan),
                        "no earlier version");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_json_follows_its_schema),
        cmocka_unit_test(the_json_carries_the_offsets_and_the_buffer),
        cmocka_unit_test(unity_gets_flags_in_place_of_null),
        cmocka_unit_test(the_longest_and_oddest_names_stay_text),
        cmocka_unit_test(only_an_earlier_export_is_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
