#include "ui/report/sections.h"

/* The inks are in the order of `ink`. Paper is always light. */
static const char COLOURS[] =
    ":root{color-scheme:light dark;--page:#f4f4f1;--card:#fff;--text:#1b1f27;--soft:#596170;"
    "--line:#e1e2e4;--0:#0a8f7c;--1:#e09a12;--2:#7b5cd6;--3:#2f7fd8;--4:#d4598f;--5:#6c9a2a;"
    "--6:#b4b9c2;--7:#cc3b2e;--warn:#fff4dc;--warn-text:#7a4d00;--bad:#fde8e5;--bad-text:#a32a1f}\n"
    "@media screen and (prefers-color-scheme:dark){:root{--page:#0f121b;--card:#181c28;"
    "--text:#e8eaf0;--soft:#9ba3b5;--line:#2c3243;--0:#52d9c0;--1:#ffc65c;--2:#a892f7;--3:#6aaef7;"
    "--4:#f58fbb;--5:#a6cf62;--6:#5a6378;--7:#ff7b6e;--warn:#33290f;--warn-text:#ffd68a;"
    "--bad:#3a1d1c;--bad-text:#ffaaa1}}\n"
    ".ink0{--ink:var(--0)}.ink1{--ink:var(--1)}.ink2{--ink:var(--2)}.ink3{--ink:var(--3)}\n"
    ".ink4{--ink:var(--4)}.ink5{--ink:var(--5)}.ink6{--ink:var(--6)}.ink7{--ink:var(--7)}\n";

static const char TEXT[] =
    "*{box-sizing:border-box}\n"
    "body{margin:0 auto;padding:28px 20px;max-width:940px;background:var(--page);color:var(--text);"
    "font:15px/1.5 Inter,system-ui,'Segoe UI',sans-serif;overflow-wrap:break-word}\n"
    "body>header{display:flex;flex-wrap:wrap;align-items:baseline;gap:0 14px}\n"
    "h1{margin:0;font-size:22px}h2{margin:0;font-size:19px}h3{margin:0 0 6px;font-size:15px}\n"
    "h4{margin:0;font-size:14px}p{margin:8px 0}a{color:inherit;text-decoration-color:var(--6)}\n"
    "code{font:13px/1.5 ui-monospace,Consolas,monospace;overflow-wrap:anywhere}\n"
    "small,figcaption,footer,.aside{color:var(--soft);font-size:13px;font-weight:400}\n"
    "section,nav{margin:16px 0;padding:22px 26px;background:var(--card);"
    "border:1px solid var(--line);border-radius:10px}\n"
    ".title{display:flex;flex-wrap:wrap;align-items:center;gap:4px 10px}\n"
    ".title small{margin-left:auto;overflow-wrap:anywhere}\n"
    "nav>div+div{margin-top:14px;padding-top:14px;border-top:1px solid var(--line)}\n"
    "nav h2{font-size:16px}.verdict{margin:4px 0 0;font-size:16px}\n"
    "section>.verdict{margin:10px 0;font-size:17px}\n"
    ".badge{padding:1px 9px;border-radius:10px;font-size:12px;font-weight:600}\n"
    ".note{margin:10px 0;padding:8px 12px;border-radius:6px;font-size:14px}\n"
    ".note+.note{margin-top:-14px;padding-top:4px;border-radius:0 0 6px 6px}\n"
    ".badge,.note{background:var(--warn);color:var(--warn-text)}\n"
    ".bad{background:var(--bad);color:var(--bad-text)}\n"
    ".headlines{display:flex;flex-wrap:wrap;gap:12px 40px;margin:18px 0}\n"
    ".headlines:empty{display:none}dt{color:var(--soft);font-size:13px}dd{margin:0}\n"
    ".headlines b{font-size:26px;font-weight:600;line-height:1.2}.headlines small{display:block}\n"
    ".facts{display:grid;grid-template-columns:minmax(90px,max-content) minmax(0,1fr);"
    "gap:3px 20px;margin:10px 0 0;font-size:13px}\n"
    ".run{margin-top:24px;padding-top:8px;border-top:1px solid var(--line)}\n"
    ".table{margin:14px 0;overflow-x:auto}\n"
    "table{width:100%;border-collapse:collapse;font-size:13px}\n"
    "caption{text-align:left;font-size:15px;font-weight:700}"
    "caption::first-letter,dt::first-letter{text-transform:uppercase}\n"
    "th,td{padding:5px 14px 5px 0;text-align:left;vertical-align:top;"
    "border-bottom:1px solid var(--line)}\n"
    "th{color:var(--soft);font-weight:500;vertical-align:bottom}\n"
    ".number{text-align:right;font-variant-numeric:tabular-nums}td.number{white-space:nowrap}\n"
    "details{margin:18px 0}summary{cursor:pointer;color:var(--soft)}ul{margin:4px 0}\n"
    ".causes{padding-left:18px;color:var(--soft);font-size:13px}\n";

static const char CHARTS[] =
    "figure{margin:26px 0}figure>p{margin:0 0 8px;font-size:14px}figcaption{margin-top:6px}\n"
    "svg{display:block;width:100%;overflow:visible}text{fill:var(--soft);font-size:12px}\n"
    ".x,.mark{text-anchor:middle}.y{text-anchor:end}.mark{fill:var(--text);font-weight:600}\n"
    ".grid{stroke:var(--line)}.solid{fill:var(--ink)}.tint{fill:var(--ink);opacity:.16}\n"
    ".ring{fill:var(--card);stroke:var(--ink);stroke-width:1.5}\n"
    ".rule{stroke:var(--ink);stroke-width:1.2;stroke-dasharray:4 3}\n"
    ".lanes rect{stroke:var(--card);stroke-width:1.5;paint-order:stroke}\n"
    ".dash{stroke:var(--text);stroke-width:1.5}.moment{stroke:var(--ink);stroke-width:2.5}\n"
    ".curve{fill:none;stroke:var(--ink);stroke-width:1.4;stroke-linejoin:round;"
    "vector-effect:non-scaling-stroke}\n"
    ".plot{padding:0 12px 40px 54px}.plot>svg{height:180px}.plot.small>svg{height:104px}\n"
    ".plot>span{display:block;margin:0 0 16px -54px;color:var(--soft);font-size:12px}\n"
    ".plot.small>span{margin-bottom:8px}\n"
    ".several{display:grid;grid-template-columns:repeat(auto-fit,minmax(min(300px,100%),1fr));"
    "gap:16px 28px;margin-top:10px}\n"
    ".lanes{display:grid;grid-template-columns:fit-content(210px) minmax(0,1fr);column-gap:28px;"
    "padding:0 12px 40px 0}\n"
    ".lanes>p{margin:0;padding:3px 0;align-self:center;font-size:13px;line-height:1.3}\n"
    ".lanes small{display:block;font-size:12px}\n"
    ".lanes>svg{height:42px;min-height:100%}.lanes>.scale{height:1px;min-height:0}\n"
    ".lanes>p:empty{padding:0}\n"
    ".legend{display:flex;flex-wrap:wrap;gap:2px 18px;margin:4px 0 10px;padding:0;list-style:none;"
    "font-size:13px}\n"
    ".legend li::before{content:'';display:inline-block;width:10px;height:10px;margin-right:6px;"
    "border-radius:2px;background:var(--ink)}\n";

static const char NARROW_AND_PRINTED[] =
    "@media screen and (max-width:600px){body{padding:16px 8px}section,nav{padding:16px 14px}"
    ".lanes{display:block;padding-left:6px}.lanes small{display:inline}"
    ".lanes>svg{height:28px;min-height:0}.headlines{gap:10px 26px}}\n"
    "@media print{:root{color-scheme:light;--page:#fff}"
    "body{max-width:none;padding:0;font-size:13px;print-color-adjust:exact;"
    "-webkit-print-color-adjust:exact}"
    "section,nav{padding:14px 0 0;border-width:2px 0 0;border-color:var(--text);border-radius:0}"
    "figure:not(:has(.several)),.several>div,.run,.headlines,.note,.table,tr{break-inside:avoid}"
    ".title,h3,.legend{break-after:avoid}.table{overflow:visible}a{text-decoration:none}"
    "details::details-content{content-visibility:visible}summary{display:none}}\n";

void write_style(html *page)
{
    html_add_markup(page, "<style>\n");
    html_add_markup(page, COLOURS);
    html_add_markup(page, TEXT);
    html_add_markup(page, CHARTS);
    html_add_markup(page, NARROW_AND_PRINTED);
    html_add_markup(page, "</style>\n");
}
