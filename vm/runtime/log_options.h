/* The part of -Xlog that Vitro has: the log of collections. Both return as an Option's action. */
#pragma once

/* The value is SELECTORS[:OUTPUT[:...]]. One that does not select collections is ignored. */
const char *log_options_parse(const char *value);
const char *log_collections_to_file(const char *path);
