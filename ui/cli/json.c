#include "ui/cli/json.h"

#include "calib/file/encoding.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

json_t *json_number(double value, int decimals)
{
    double scale = pow(10, decimals);
    double rounded = round(value * scale) / scale;
    if (!isfinite(rounded))
        return json_null();
    return json_real(rounded == 0 ? 0 : rounded); /* never -0 */
}

json_t *json_text(const char *text)
{
    if (!text)
        return json_null();
    json_t *value = json_string(text);
    thock_bytes decoded;
    if (value || !thock_decode_text(text, strlen(text), &decoded))
        return value;
    value = json_string(decoded.data);
    free(decoded.data);
    return value;
}

json_t *json_summary(const thock_summary *summary, int decimals)
{
    if (summary->n == 0)
        return json_null();
    json_t *object = json_object();
    json_object_set_new(object, "n", json_integer((json_int_t)summary->n));
    json_object_set_new(object, "min", json_number(summary->min, decimals));
    json_object_set_new(object, "median", json_number(summary->median, decimals));
    json_object_set_new(object, "p95", json_number(summary->p95, decimals));
    json_object_set_new(object, "max", json_number(summary->max, decimals));
    json_object_set_new(object, "sd", json_number(summary->sd, decimals));
    return object;
}
