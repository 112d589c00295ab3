// Goes through the line on the table as `outplay review` would. It runs beside whatever else is done there.

import { ask } from "./api.js";
import { CHANCE } from "./tree.js";

export const unjudged = (line) =>
  line.filter(({ move, player, verdict }) => move != null && player !== CHANCE && !verdict);

export class Judge {
  /** `done` of `all` moves, while it works. */
  progress = null;
  #task = new AbortController();

  stop() {
    this.#task.abort();
    this.progress = null;
  }

  /** From the end, since what is known of later positions helps with earlier ones. */
  async start(table) {
    this.stop();
    this.#task = new AbortController();
    const [{ signal }, nodes, { listener }] = [this.#task, unjudged(table.line).reverse(), table];
    const { root } = table.state;
    try {
      for (const [done, node] of nodes.entries()) {
        if (table.state.root !== root) break;
        this.progress = { done, all: nodes.length };
        listener.noted();
        const place = table.place(node);
        const { finding, verdict } = await ask("/api/judge", { ...place, move: place.moves.pop() }, signal);
        table.learnRules(finding.rules);
        node.verdict = verdict;
        if (node.position == null) node.parent.finding = finding;
      }
    } catch (error) {
      if (signal.aborted) return;
      listener.failed(error, () => this.start(table));
    }
    this.progress = null;
    listener.noted();
  }
}
