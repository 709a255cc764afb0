/* Assertions for the C tests. A failed one ends the program. */
#include <pqinv.h>
#include <pqinv_nist.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned passed;

static void expect(bool holds, const char *what, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: %s\n  last error: %s\n", file, line, what, pqinv_last_error());
        exit(EXIT_FAILURE);
    }
    passed++;
}

#define TRUE(condition) expect(condition, #condition, __FILE__, __LINE__)
#define OK(call) TRUE((call) == PQINV_OK)
/* The call fails with this status, and its message has these words. */
#define FAILS(call, status, words) TRUE((call) == (status) && strstr(pqinv_last_error(), words))

typedef struct {
    pqinv_secret_key *secret;
    pqinv_public_key *public;
} Pair;

static Pair generate(const char *scheme) {
    Pair pair;
    OK(pqinv_secret_key_generate(&pair.secret, scheme));
    OK(pqinv_public_key_from_secret(&pair.public, pair.secret));
    return pair;
}

static void release(Pair pair) {
    pqinv_secret_key_free(pair.secret);
    pqinv_public_key_free(pair.public);
}
