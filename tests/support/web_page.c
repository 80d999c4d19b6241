#include "tests/support/web_page.h"

#include "tests/support/scratch.h"
#include "tests/support/test.h"
#include "ui/report/page.h"

#include <expat.h>

static const char ELEMENTS[] =
    " html head meta title style body header nav section div span p h1 h2 "
    "h3 h4 a b small code dl dt dd ul li figure figcaption details "
    "summary table caption thead tbody tr th td svg text line rect "
    "circle path ";
static const char ATTRIBUTES[] = " lang charset name content http-equiv class id href role "
                                 "aria-label aria-hidden x y x1 x2 y1 y2 dy cx cy r width height d "
                                 "viewBox preserveAspectRatio ";

typedef struct {
    char *words;
    size_t length, chart_count;
    bool in_style;
} page_reader;

static bool is_among(const char *names, const char *name)
{
    for (const char *at = names; (at = strstr(at, name)); at++)
        if (at[-1] == ' ' && at[strlen(name)] == ' ')
            return true;
    return false;
}

static void on_element(void *user, const char *name, const char **attributes)
{
    page_reader *reader = user;
    require(is_among(ELEMENTS, name), "the page has a <%s>", name);
    reader->in_style = strcmp(name, "style") == 0;
    for (; *attributes; attributes += 2) {
        const char *key = attributes[0], *value = attributes[1];
        require(is_among(ATTRIBUTES, key), "a <%s> has %s", name, key);
        require(strcmp(key, "href") != 0 || value[0] == '#', "the page links to %s", value);
        require(strcmp(key, "aria-label") == 0 || !strstr(value, "–"), "%s is no number", key);
        reader->chart_count += strcmp(key, "role") == 0;
    }
}

static void on_text(void *user, const char *text, int length)
{
    page_reader *reader = user;
    if (reader->in_style)
        return;
    memcpy(reader->words + reader->length, text, (size_t)length);
    reader->length += (size_t)length;
}

web_page read_page(const char *markup)
{
    page_reader reader = {.words = keep_until_exit(calloc(strlen(markup) + 1, 1), free)};
    XML_Parser parser = XML_ParserCreate("UTF-8");
    XML_SetUserData(parser, &reader);
    XML_SetStartElementHandler(parser, on_element);
    XML_SetCharacterDataHandler(parser, on_text);
    require(XML_Parse(parser, markup, (int)strlen(markup), XML_TRUE) == XML_STATUS_OK,
            "line %lu of the page: %s", XML_GetCurrentLineNumber(parser),
            XML_ErrorString(XML_GetErrorCode(parser)));
    XML_ParserFree(parser);
    require(!strstr(markup, "url(") && !strstr(markup, "@import"), "the style loads a file");
    return (web_page){markup, reader.words, reader.chart_count};
}

web_page page_of_result(const json_t *result)
{
    report draft = {.result_count = 1};
    report_add(&draft, result, "result.json");
    html page = report_page(&draft);
    report_free(&draft);
    return read_page(keep_until_exit(page.text, free));
}

web_page page_of_file(const char *path)
{
    ASK_THOCK(0, "report", path, "--out", scratch_path("page.html"));
    return read_page(read_whole_file(scratch_path("page.html"), NULL));
}

web_page page_of_run(process_result run)
{
    web_page page = page_of_file(scratch_write_text("result.json", run.out));
    assert_contains(page.words, text_at(answer_of(run, 0), "verdict"));
    return page;
}
