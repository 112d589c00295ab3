/* An engine for __GAME__, exported by Outplay.
 *
 * Moves, positions and results are JSON, in UTF-8. A tuple is an array, None is null, an object is its
 * fields, and an integer beyond 2**53 is a string. Text that a call gives lasts until the next call on
 * that game; do not free it, and copy it before you pass it back as an argument.
 *
 * One thread may use a game at a time, but any may call outplay_stop. Games share nothing.
 * The longest line that a search can follow needs up to __STACK_KB__ KB of stack.
 */
#ifndef OUTPLAY_H
#define OUTPLAY_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define OUTPLAY_PLAYERS __PLAYERS__
#define OUTPLAY_CHANCE (-1)

/* Every call gives one of these. After any but the first, the position is as it was. */
enum {
    OUTPLAY_OK = 0,
    OUTPLAY_REFUSED = 1,  /* an illegal move, or a bad argument */
    OUTPLAY_FAULT = 2,    /* the rules failed, or passed a limit */
    OUTPLAY_NO_MEMORY = 3
};

typedef struct outplay_game outplay_game;

/* A new game. Its table has from 2 to 1024 MB, or 96 for 0. Close it unless *game is NULL. */
int outplay_open(outplay_game **game, int table_mb);
int outplay_close(outplay_game *game);
/* What went wrong in the last call. For a fault in the rules, it names their line. */
const char *outplay_error(outplay_game *game);

/* Starts again. The seed decides the deal, and the draws that follow. */
int outplay_reset(outplay_game *game, int64_t seed);
/* Who moves now: 0, 1, ... or OUTPLAY_CHANCE. */
int outplay_player(outplay_game *game, int *player);
/* An array. If it is empty, the game is over. */
int outplay_moves(outplay_game *game, const char **moves);
int outplay_play(outplay_game *game, const char *move);
int outplay_undo(outplay_game *game);
/* In a finished game. */
int outplay_payoff(outplay_game *game, int player, double *payoff);
/* Of one of chance's moves. */
int outplay_probability(outplay_game *game, const char *move, double *probability);
/* Whether hint_drawn has ended a game that still has moves. */
int outplay_is_drawn(outplay_game *game, int *is_drawn);
/* The number of move sequences of exactly this length. */
int outplay_perft(outplay_game *game, int depth, int64_t *count);

/* The game's attributes, hidden cards and all. */
int outplay_position(outplay_game *game, const char **position);
int outplay_set_position(outplay_game *game, const char *position);
/* All that the player knows. */
int outplay_view(outplay_game *game, int player, const char **view);

/* The options are an object with any of time (in seconds), depth, nodes, level (1 to 10), seed and
 * algorithm ("__ALGORITHMS__"). With no limit, or NULL, a search takes one second.
 * The result has move, line, player, value, values, exact, outcome, plies, depth, nodes, seconds,
 * algorithm, root_moves and policy.
 */
int outplay_search(outplay_game *game, const char *options, const char **result);
/* Makes the search that is under way give its best answer so far. */
int outplay_stop(outplay_game *game);
/* Searches then tell `report` their best answer so far, without line, values, root_moves or policy.
 * It runs on the search's thread, and may call only outplay_stop. NULL takes it away.
 */
int outplay_on_progress(outplay_game *game, void (*report)(void *user, const char *progress), void *user);

#ifdef __cplusplus
}
#endif
#endif
