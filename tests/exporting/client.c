/* Uses every function of an exported tic-tac-toe, and prints what it gives. */
#include <stdio.h>
#include "outplay.h"

static void report(void *game, const char *progress) {
    printf("inside %d\n", outplay_undo(game));
    outplay_stop(game);
}

int main(void) {
    outplay_game *game;
    const char *text;
    char position[1000];
    int number;
    int64_t count;
    double real;
    printf("small %d\n", outplay_open(&game, 1));
    if (outplay_open(&game, 0)) return puts(outplay_error(game)), 1;
    outplay_perft(game, 9, &count);
    printf("perft %ld\n", (long)count);
    outplay_play(game, " 5 ");
    outplay_position(game, &text);
    snprintf(position, sizeof position, "%s", text);
    number = outplay_play(game, "5");
    printf("illegal %d %s\n", number, outplay_error(game));
    outplay_search(game, "{\"algorithm\": \"mcts\", \"nodes\": 200, \"seed\": 7, \"time\": 1.5e2}", &text);
    printf("result %s\n", text);
    outplay_undo(game);
    outplay_player(game, &number);
    printf("player %d\n", number);
    outplay_set_position(game, position);
    outplay_moves(game, &text);
    printf("moves %s\n", text);
    outplay_on_progress(game, report, game);
    printf("stopped %d\n", outplay_search(game, "{\"time\": 1000}", &text));
    printf("refused %d %d", outplay_payoff(game, 0, &real), outplay_probability(game, "1", &real));
    printf(" %d %d\n", outplay_view(game, 2, &text), outplay_play(game, "[1"));
    outplay_reset(game, 1);
    outplay_is_drawn(game, &number);
    return number + outplay_close(game);
}
