/* Any bytes are refused, or drawn as a well-formed page that holds only the report's own markup. */
#include "ui/report/page.h"
#include "ui/report/saved_result.h"

#include <expat.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static void check_element(void *user, const char *name, const char **attributes)
{
    (void)user;
    if (strcmp(name, "script") == 0 || strcmp(name, "img") == 0)
        abort();
    for (; *attributes; attributes += 2) {
        bool is_words = strcmp(attributes[0], "aria-label") == 0;
        bool is_lost_number = strstr(attributes[1], "–") != NULL;
        if (strncmp(attributes[0], "on", 2) == 0 || (is_lost_number && !is_words))
            abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    json_t *result;
    if (parse_saved_result((const char *)data, size, "fuzz", &result, NULL) != THOCK_OK)
        return 0;
    report draft = {.result_count = 1 + size % 2};
    report_add(&draft, result, "fuzz");
    html page = report_page(&draft);

    XML_Parser parser = XML_ParserCreate("UTF-8");
    XML_SetStartElementHandler(parser, check_element);
    if (XML_Parse(parser, page.text, (int)page.size, XML_TRUE) != XML_STATUS_OK)
        abort();
    XML_ParserFree(parser);
    free(page.text);
    report_free(&draft);
    json_decref(result);
    return 0;
}
