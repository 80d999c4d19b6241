#include "ui/cli/command.h"

#include "calib/support/number.h"
#include "calib/support/text.h"
#include "ui/fields/prose.h"

#include <math.h>
#include <string.h>

static const cli_option common_options[] = {
    {.name = "details", .help = "give all that was found, not only the answer"},
    {.name = "json", .help = "print the result as one JSON object"},
    {.name = "verbose", .help = "show the sound libraries' own messages"},
    {.name = "help", .help = "show this text"},
    {0},
};

const cli_option *cli_option_at(const cli_command *command, size_t index)
{
    for (size_t list = 0; list <= CLI_MAX_OPTION_LISTS; list++) {
        const cli_option *option =
            list < CLI_MAX_OPTION_LISTS ? command->options[list] : common_options;
        for (; option && option->name; option++)
            if (index-- == 0)
                return option;
    }
    return NULL;
}

/* The last one given wins. */
static const cli_given *find_given(const cli_call *call, const char *name)
{
    for (size_t i = call->given_count; i-- > 0;)
        if (strcmp(call->given[i].option->name, name) == 0)
            return &call->given[i];
    return NULL;
}

bool cli_has(const cli_call *call, const char *name)
{
    return find_given(call, name) != NULL;
}

const char *cli_text(const cli_call *call, const char *name, const char *otherwise)
{
    const cli_given *given = find_given(call, name);
    return given ? given->text : otherwise;
}

double cli_number(const cli_call *call, const char *name, double otherwise)
{
    const cli_given *given = find_given(call, name);
    return given ? given->number : otherwise;
}

static const cli_option *find_option(const cli_command *command, const char *argument,
                                     thock_error *error)
{
    char name[64];
    size_t dashes = strspn(argument, "-");
    thock_copy_text(name, sizeof name, argument + dashes);
    name[strcspn(name, "=")] = '\0';

    thock_nearest_name nearest = {.typed = name};
    const cli_option *option;
    for (size_t i = 0; (option = cli_option_at(command, i)); i++) {
        if (dashes == 2 && strcmp(option->name, name) == 0)
            return option;
        thock_offer_name(&nearest, option->name);
    }
    if (nearest.best)
        thock_set_error(error, THOCK_BAD_ARGUMENT, "thock %s has no flag %s. Did you mean --%s?",
                        command->name, argument, nearest.best);
    else
        thock_set_error(error, THOCK_BAD_ARGUMENT, "thock %s has no flag %s. See thock %s --help.",
                        command->name, argument, command->name);
    return NULL;
}

static bool is_choice(const char *choices, const char *text)
{
    return !strchr(text, '|') &&
           strstr(prose_of("|%s|", choices).text, prose_of("|%s|", text).text);
}

/* "1,000" is a thousand to some and one to others. */
static bool may_group_thousands(const char *text)
{
    text += strspn(text, " +-");
    const char *comma = strchr(text, ',');
    return comma && comma > text && comma - text <= 3 && text[0] != '0' && strlen(comma) == 4;
}

static thock_status check_value(cli_given *given, thock_error *error)
{
    const cli_option *option = given->option;
    if (option->kind == CLI_CHOICE && !is_choice(option->value, given->text))
        return THOCK_FAIL(error, THOCK_BAD_ARGUMENT, "--%s takes one of %s, not \"%s\".",
                          option->name, option->value, given->text);
    if (option->kind != CLI_NUMBER && option->kind != CLI_WHOLE)
        return THOCK_OK;

    bool whole = option->kind == CLI_WHOLE;
    bool parsed = thock_parse_number(given->text, strlen(given->text), &given->number);
    if (parsed && may_group_thousands(given->text) && fabs(given->number) * 1000 <= option->max)
        return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                          "--%s %s can be read in two ways. Leave the comma out for thousands, or "
                          "use a point for decimals.",
                          option->name, given->text);
    if (!parsed || given->number < option->min || given->number > option->max ||
        (whole && given->number != floor(given->number)))
        return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                          "--%s takes a %snumber from %.10g to %.10g, not \"%s\".", option->name,
                          whole ? "whole " : "", option->min, option->max, given->text);
    return THOCK_OK;
}

/* Reads the flag at arguments[*at], and moves *at onto its value if that is the next one. */
static thock_status take_option(cli_call *call, int count, char **arguments, int *at,
                                thock_error *error)
{
    cli_given given = {.option = find_option(call->command, arguments[*at], error)};
    if (!given.option)
        return THOCK_BAD_ARGUMENT;
    if (call->given_count == CLI_MAX_GIVEN)
        return THOCK_FAIL(error, THOCK_BAD_ARGUMENT, "More than %d flags. Give each one once.",
                          CLI_MAX_GIVEN);

    const char *equals = strchr(arguments[*at], '=');
    if (given.option->kind == CLI_SWITCH) {
        if (equals)
            return THOCK_FAIL(error, THOCK_BAD_ARGUMENT, "--%s takes no value.",
                              given.option->name);
        given.text = "";
    } else if (equals) {
        given.text = equals + 1;
    } else if (*at + 1 < count && strncmp(arguments[*at + 1], "--", 2) != 0) {
        given.text = arguments[++*at];
    } else {
        return THOCK_FAIL(error, THOCK_BAD_ARGUMENT, "--%s needs a value: --%s %s.",
                          given.option->name, given.option->name, given.option->value);
    }
    thock_status status = check_value(&given, error);
    if (status == THOCK_OK)
        call->given[call->given_count++] = given;
    return status;
}

thock_status cli_parse(cli_call *call, int count, char **arguments, thock_error *error)
{
    const cli_command *command = call->command;
    bool flags_ended = false;
    for (int at = 0; at < count; at++) {
        const char *argument = arguments[at];
        if (!flags_ended && strcmp(argument, "--") == 0) {
            flags_ended = true;
        } else if (!flags_ended && argument[0] == '-' && argument[1]) {
            thock_status status = take_option(call, count, arguments, &at, error);
            if (status != THOCK_OK)
                return status;
        } else if (call->operand_count < command->max_operands) {
            call->operands[call->operand_count++] = argument;
        } else {
            return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                              "thock %s did not expect \"%s\". Put quotes around a name with "
                              "spaces, or see thock %s --help.",
                              command->name, argument, command->name);
        }
    }
    if (call->operand_count < command->min_operands)
        return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                          "Something is missing: thock %s %s. See thock %s --help.", command->name,
                          command->operands, command->name);
    return THOCK_OK;
}
