/* thock's XML scanner against Expat, on damaged copies of a file that uses every kind of markup. */
#include "calib/games/settings/settings.h"
#include "calib/support/random.h"
#include "tests/support/test.h"

#include <expat.h>

static const char SAMPLE[] =
    "<?xml version=\"1.0\"?>\r\n<!DOCTYPE game SYSTEM \"a>[b\">\n<!-- <entry name='x'/> -->\n"
    "<game kind = 'a\"b>'>\n  <entry name=\"a\" type='float' value=\"1 &amp; &#50;\"/>\n"
    "  <group><entry name=\"deep\"/>text &lt; ></group >\n<![CDATA[<entry/> & ]]><?hint <a> ?>\n"
    "  <entry value='3' name=\"b\"></entry>\n</game>\n<!-- end -->\n";

typedef struct {
    XML_Parser parser;
    int depth;
    size_t entry_count, root_end;
} expat_view;

static void XMLCALL on_start(void *user, const XML_Char *name, const XML_Char **attributes)
{
    (void)attributes;
    expat_view *view = user;
    view->entry_count += ++view->depth == 2 && strcmp(name, "entry") == 0;
}

static void XMLCALL on_end(void *user, const XML_Char *name)
{
    (void)name;
    expat_view *view = user;
    view->depth--;
    view->root_end =
        (size_t)(XML_GetCurrentByteIndex(view->parser) + XML_GetCurrentByteCount(view->parser));
}

/* Faults in a name's letters or in a declaration move no entry, and thock lets them pass. */
static bool breaks_the_structure(enum XML_Error fault)
{
    return fault == XML_ERROR_NO_ELEMENTS || fault == XML_ERROR_UNCLOSED_TOKEN ||
           fault == XML_ERROR_TAG_MISMATCH || fault == XML_ERROR_JUNK_AFTER_DOC_ELEMENT ||
           fault == XML_ERROR_UNCLOSED_CDATA_SECTION || fault == XML_ERROR_DUPLICATE_ATTRIBUTE;
}

/* Returns whether the text is sound. */
static bool agrees_with_expat(const char *text, size_t length)
{
    expat_view view = {.parser = XML_ParserCreate("ISO-8859-1")};
    XML_SetUserData(view.parser, &view);
    XML_SetElementHandler(view.parser, on_start, on_end);
    bool sound = XML_Parse(view.parser, text, (int)length, XML_TRUE) == XML_STATUS_OK;
    enum XML_Error fault = XML_GetErrorCode(view.parser);
    XML_ParserFree(view.parser);

    thock_settings settings;
    thock_settings_syntax syntax = {.format = THOCK_SETTINGS_XML};
    bool read = thock_settings_parse(text, length, syntax, "it", &settings, NULL) == THOCK_OK;
    bool same =
        read && settings.entry_count == view.entry_count && settings.tail.end == view.root_end;
    thock_settings_free(&settings);
    require(sound ? same : !read || !breaks_the_structure(fault), "Expat says \"%s\" of:\n%.*s",
            sound ? "sound" : XML_ErrorString(fault), (int)length, text);
    return sound;
}

static void a_file_that_was_cut_short_is_refused(void **state)
{
    (void)state;
    for (size_t length = 1; length < strlen(SAMPLE); length++)
        agrees_with_expat(SAMPLE, length);
    assert_true(agrees_with_expat(SAMPLE, strlen(SAMPLE)));
}

static void damaged_copies_are_read_as_expat_reads_them(void **state)
{
    (void)state;
    enum { COPIES = 20000 };
    static const char marks[] = "<>/\"'=&;!?-[] a";
    thock_random random = {1};
    int sound_count = 0;
    for (int copy = 0; copy < COPIES; copy++) {
        char text[sizeof SAMPLE];
        memcpy(text, SAMPLE, sizeof text);
        size_t at = thock_random_below(&random, strlen(text));
        size_t cut = thock_random_below(&random, 30) % strlen(text + at);
        if (copy % 2)
            memmove(text + at, text + at + cut, strlen(text + at + cut) + 1);
        else
            text[at] = marks[thock_random_below(&random, strlen(marks))];
        sound_count += agrees_with_expat(text, strlen(text));
    }
    assert_in_range(sound_count, COPIES / 10, COPIES / 2);
}

static void broken_attributes_are_refused(void **state)
{
    (void)state;
    static const char *const texts[] = {"<p><entry value='1' value='2'/></p>",
                                        "<p a=1/>",
                                        "<p a='1'b='2'/>",
                                        "<p a='<'/>",
                                        "<p a='b & c'/>",
                                        "<p>b & c</p>",
                                        "<p/><q/>",
                                        NULL};
    for (const char *const *text = texts; *text; text++) {
        thock_settings settings;
        thock_settings_syntax syntax = {.format = THOCK_SETTINGS_XML};
        thock_status status =
            thock_settings_parse(*text, strlen(*text), syntax, "it", &settings, NULL);
        require(status == THOCK_BAD_FILE, "%s was read", *text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_that_was_cut_short_is_refused),
        cmocka_unit_test(damaged_copies_are_read_as_expat_reads_them),
        cmocka_unit_test(broken_attributes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
