/* What hottest.tsg does, in C: match its patterns, and store a term or a fact for each match. */

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <tree_sitter/api.h>

enum { ATTRIBUTE, IDENTIFIER, CALL };             /* the patterns, in order */
enum { OBJECT, NAME, E, CALLEE, ARGUMENTS, CAPTURES }; /* the captures, in the order of their first use */

typedef struct { const void *id; int operation; TSNode first, second; } Term;
typedef struct { int kind; TSNode subject, detail; int is_list; } Fact;
typedef struct { long terms, facts; double seconds; } Totals;

static TSParser *parser;
static TSQuery *query;

int prepare(const TSLanguage *language, const char *patterns) {
    uint32_t offset;
    TSQueryError error;
    parser = ts_parser_new();
    query = ts_query_new(language, patterns, strlen(patterns), &offset, &error);
    return query && ts_parser_set_language(parser, language) && ts_query_capture_count(query) == CAPTURES;
}

static void store(Term *table, size_t size, Term term) {
    size_t slot = (size_t)term.id / sizeof(void *) % size;
    while (table[slot].id) slot = (slot + 1) % size;
    table[slot] = term;
}

static int is_self(TSNode node, const char *source) {
    uint32_t start = ts_node_start_byte(node);
    return ts_node_end_byte(node) - start == 4 && !memcmp(source + start, "self", 4);
}

/* Parsing is not timed, since Python leaves it to C as well. */
void extract(const char *source, uint32_t length, Totals *totals) {
    TSTree *tree = ts_parser_parse_string(parser, NULL, source, length);
    clock_t started = clock();
    TSNode root = ts_tree_root_node(tree);
    size_t size = ts_node_descendant_count(root) + 1, count = 0; /* no node matches twice */
    Term *terms = calloc(size, sizeof(Term));
    Fact *facts = malloc(size * sizeof(Fact));
    TSQueryCursor *cursor = ts_query_cursor_new();
    ts_query_cursor_exec(cursor, query, root);
    for (TSQueryMatch match; ts_query_cursor_next_match(cursor, &match);) {
        TSNode at[CAPTURES];
        for (int i = 0; i < match.capture_count; i++) at[match.captures[i].index] = match.captures[i].node;
        if (match.pattern_index == ATTRIBUTE) {
            store(terms, size, (Term){at[E].id, ATTRIBUTE, at[NAME], at[OBJECT]});
            facts[count++] = (Fact){ATTRIBUTE, at[E], at[NAME], 0};
        } else if (match.pattern_index == CALL) {
            store(terms, size, (Term){at[E].id, CALL, at[CALLEE], at[ARGUMENTS]});
            int is_list = !strcmp(ts_node_type(at[ARGUMENTS]), "argument_list");
            facts[count++] = (Fact){CALL, at[CALLEE], at[ARGUMENTS], is_list};
        } else if (!is_self(at[NAME], source)) {
            facts[count++] = (Fact){IDENTIFIER, at[NAME], at[NAME], 0};
        }
    }
    /* Reading them back keeps the compiler from dropping the stores. */
    for (size_t i = 0; i < size; i++) totals->terms += terms[i].id != NULL;
    for (size_t i = 0; i < count; i++) totals->facts += facts[i].subject.id != NULL;
    ts_query_cursor_delete(cursor);
    free(facts);
    free(terms);
    totals->seconds += (double)(clock() - started) / CLOCKS_PER_SEC;
    ts_tree_delete(tree);
}
