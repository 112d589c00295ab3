// Shows a position, and turns clicks, drags and keys into a move.
//
// A layout has a `box` (the viewBox), `ground` to draw first, and `cells`. A cell has a `name`, a centre,
// what it `says` to a screen reader, its `piece`, and the `ghost` of the piece that a click would put there.
// Each legal move lists the names of the cells to click in turn; one that lists none gets a button.

import { kindOf } from "./boards/kinds.js";
import { chessman, token } from "./boards/pieces.js";
import { byId, html, svg } from "./dom.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const DRAG_UNITS = 20;
const calm = matchMedia("(prefers-reduced-motion: reduce)");
const SIGNS = { win: "+", draw: "=", loss: "\u2212" };
const begins = (clicks, picked) => picked.every((name, n) => clicks[n] === name);

export class Board {
  view = null;
  #cells = [];
  #legal = [];
  #picked = [];
  #hinted = null;
  #cursor = null;
  #buttonInUse = null;
  #drag = null;

  constructor(onMove) {
    this.onMove = onMove;
    byId("choice").addEventListener("keydown", ({ key }) => key === "Escape" && this.#cancel());
    addEventListener("pointermove", (event) => this.#dragTo(event));
    addEventListener("pointerup", (event) => this.#drop(event));
    addEventListener("pointercancel", () => this.#drop());
    // A finger that holds a piece must not scroll the page. Browsers ignore touch-action within an SVG.
    byId("board").addEventListener("touchmove", (event) => this.#drag && event.preventDefault(), { passive: false });
  }

  show(view, { flipped, playable, isFresh }) {
    const hadFocus =
      this.#cells.some(({ node }) => node === document.activeElement) ||
      byId("choice").contains(document.activeElement);
    [this.view, this.#legal, this.#picked, this.#hinted, this.#drag] = [
      view,
      playable ? view.legal : [],
      [],
      null,
      null,
    ];
    const player = playable ? view.player : null;
    this.layout = kindOf(view.board.kind).layout?.(view.board, { ...view, player, flipped });
    this.#cells = this.layout?.cells ?? [];
    const text = () => html("pre", { class: view.board.wraps ? "card wraps" : "card", tabindex: 0 }, view.board.text);
    byId("board").replaceChildren(this.layout ? this.#drawn() : text());
    this.#showButtons(playable);
    this.#mark();
    if (hadFocus) this.#cursorCell()?.node.focus({ preventScroll: true });
    if (isFresh && this.layout && !calm.matches) this.#animate();
  }

  hint(move) {
    this.#hinted = this.view.legal.find((legal) => legal.move === move);
    for (const button of byId("buttons").querySelectorAll("button")) {
      button.classList.toggle("hinted", button.dataset.move === move);
    }
    this.#mark();
  }

  #drawn() {
    const { box, ground, spot, dot = 13, corners, widest, says = "Board" } = this.layout;
    for (const cell of this.#cells) {
      const area = spot?.() ?? svg("rect", { x: -48, y: -48, width: 96, height: 96, rx: 3 });
      area.setAttribute("class", "spot");
      cell.pieceNode = svg("g", {}, cell.piece || null);
      cell.node = svg(
        "g",
        {
          class: cell.piece ? "cell occupied" : "cell",
          transform: `translate(${cell.x} ${cell.y})`,
          role: "button",
          "aria-label": cell.says,
          "data-cell": cell.name,
          onclick: () => this.#pick(cell),
          onkeydown: (event) => this.#press(event, cell),
          onpointerdown: (event) => this.#grab(event, cell),
        },
        [
          area,
          cell.pieceNode,
          cell.ghost ? svg("g", { class: "ghost" }, cell.ghost) : null,
          svg("circle", { class: "dot", r: dot }),
        ],
      );
    }
    this.cover = svg("g", { class: "cover" });
    const clip = svg(
      "clipPath",
      { id: "corners" },
      svg("rect", { x: box[0], y: box[1], width: box[2], height: box[3], rx: corners }),
    );
    this.root = svg(
      "svg",
      { class: `board ${this.view.board.kind}`, viewBox: box.join(" "), role: "group", "aria-label": says },
      [clip, svg("g", { "aria-hidden": "true", "clip-path": corners && "url(#corners)" }, ground)],
      [this.#cells.map(({ node }) => node), this.#decisive(), this.cover],
    );
    if (widest) Object.assign(this.root.style, { maxWidth: `${widest}px`, margin: "auto" });
    return this.root;
  }

  /** Rings round the cells that ended the game. */
  #decisive() {
    const places = new Set(this.view.ending?.cells.map(String));
    return (this.layout.holes ?? this.#cells)
      .filter(({ row, column }) => places.has(`${row},${column}`))
      .map(({ x, y }) => svg("circle", { class: "decisive", cx: x, cy: y, r: 43 }));
  }

  #showButtons(playable) {
    const [holder, { legal, chances }] = [byId("buttons"), this.view];
    // Buttons come and go with the turn, so the keyboard's place among them has to be remembered.
    if (holder.contains(document.activeElement)) this.#buttonInUse = document.activeElement.getAttribute("data-move");
    else if (document.activeElement !== document.body) this.#buttonInUse = null;
    if (chances) {
      for (const button of holder.querySelectorAll("button")) button.disabled = true;
      return;
    }
    const buttons = legal
      .filter(({ clicks }) => !clicks.length)
      .map(({ move, label, outcome }) =>
        html(
          "button",
          {
            "data-move": move,
            "data-outcome": outcome ?? "",
            title: outcome ?? "",
            disabled: !playable,
            onclick: () => this.onMove(move),
          },
          label,
        ),
      );
    holder.replaceChildren(...buttons);
    if (playable && this.#buttonInUse !== null) {
      (buttons.find(({ dataset }) => dataset.move === this.#buttonInUse) ?? buttons[0])?.focus({ preventScroll: true });
    }
  }

  #open() {
    return this.#legal.filter(({ clicks }) => clicks.length && begins(clicks, this.#picked));
  }

  #cursorCell() {
    const sameCell = ({ x, y }) => x === this.#cursor?.x && y === this.#cursor?.y;
    return (
      this.#cells.find(sameCell) ?? this.#cells.find(({ node }) => node.classList.contains("legal")) ?? this.#cells[0]
    );
  }

  #mark() {
    const [picked, open] = [this.#picked, this.#open()];
    const next = new Set(open.map(({ clicks }) => clicks[picked.length]));
    const sources = new Set(this.#legal.filter(({ clicks }) => clicks.length > 1).map(({ clicks }) => clicks[0]));
    const hinted = this.#hinted?.clicks ?? [];
    for (const { name, node } of this.#cells) {
      const isSource = !picked.length && sources.has(name);
      const states = {
        legal: next.has(name) || sources.has(name),
        source: isSource && !this.layout.hidesSources,
        target: next.has(name) && !isSource,
        picked: picked.includes(name),
        last: this.view.last?.clicks.includes(name) ?? false,
        hinted: hinted.includes(name),
      };
      for (const [state, holds] of Object.entries(states)) node.classList.toggle(state, holds);
      this.#markOutcome(
        node,
        open.filter(({ clicks }) => clicks[picked.length] === name),
      );
      node.setAttribute("aria-disabled", !states.legal);
      node.setAttribute("tabindex", -1);
    }
    this.#cursorCell()?.node.setAttribute("tabindex", 0);
    this.cover?.replaceChildren(
      hinted.length > 1 ? svg("polyline", { class: "arrow", points: this.#route(hinted) }) : "",
    );
    byId("choice").hidden = true;
  }

  /** With a tablebase: the best that the moves through a cell can do. */
  #markOutcome(node, moves) {
    const outcome = Object.keys(SIGNS).find((each) => moves.some((move) => move.outcome === each));
    node.querySelector(".outcome")?.remove();
    node.setAttribute("aria-description", outcome ?? "");
    if (!outcome) return;
    const marks = [svg("circle", { r: 17 }), svg("text", {}, SIGNS[outcome])];
    node.append(svg("g", { class: "outcome", "data-outcome": outcome }, marks));
  }

  #route(clicks) {
    return clicks.map((name) => this.#cells.find((cell) => cell.name === name)).map(({ x, y }) => [x, y]);
  }

  #pick(cell) {
    this.#cursor = cell;
    const [before, { name }] = [this.#picked, cell];
    const ending = before.length ? this.#open().filter(({ clicks }) => clicks.at(-1) === name) : [];
    this.#picked = [...before, name];
    if (!this.#open().length) {
      if (ending.length === 1 && name !== before[0]) return this.onMove(ending[0].move); // straight to a jump's end
      this.#picked = before.length === 1 && before[0] === name ? [] : [name];
      if (!this.#open().length) this.#picked = [];
    }
    const open = this.#picked.length ? this.#open() : [];
    const complete = open.filter(({ clicks }) => clicks.length === this.#picked.length);
    this.#mark();
    if (open.length === 1 && (complete.length || this.#picked.length > 1)) this.onMove(open[0].move);
    else if (complete.length) this.#offer(complete, complete.length === open.length);
  }

  #offer(moves, takesFocus) {
    const { board, player } = this.view;
    const face = ({ move, label }) =>
      board.kind === "chess" ? token(chessman(player ? move[4] : move[4].toUpperCase())) : label;
    const sorted =
      board.kind === "chess" ? [..."qrbn"].map((kind) => moves.find(({ move }) => move[4] === kind)) : moves;
    const buttons = sorted.map((legal) =>
      html("button", { "aria-label": legal.label, onclick: () => this.onMove(legal.move) }, face(legal)),
    );
    byId("choice").replaceChildren(...buttons);
    byId("choice").hidden = false;
    if (takesFocus) buttons[0].focus();
  }

  #cancel() {
    this.#picked = [];
    this.#mark();
    this.#cursorCell()?.node.focus();
  }

  #press(event, cell) {
    if (event.key in ARROWS) this.#step(cell, ...ARROWS[event.key]);
    else if (event.key === "Enter" || event.key === " ") this.#pick(cell);
    else if (event.key === "Escape") this.#cancel();
    else return;
    event.preventDefault();
  }

  /** To the nearest cell in a direction, so that one rule serves squares, hexagons and trees. */
  #step(from, dx, dy) {
    const ahead = ({ x, y }) => (x - from.x) * dx + (y - from.y) * dy;
    const aside = ({ x, y }) => Math.abs((x - from.x) * dy + (y - from.y) * dx);
    const cost = (cell) => ahead(cell) + (dx ? 3 : 0.4) * aside(cell);
    const [nearest] = this.#cells.filter((cell) => ahead(cell) > 1).sort((a, b) => cost(a) - cost(b));
    if (!nearest) return;
    this.#cursor = nearest;
    from.node.setAttribute("tabindex", -1);
    nearest.node.setAttribute("tabindex", 0);
    nearest.node.focus();
  }

  #pointAt({ clientX, clientY }) {
    return new DOMPoint(clientX, clientY).matrixTransform(this.root.getScreenCTM().inverse());
  }

  #grab(event, cell) {
    const canMove = this.#legal.some(({ clicks }) => clicks.length > 1 && clicks[0] === cell.name);
    if (canMove && event.button === 0) this.#drag = { cell, from: this.#pointAt(event), isMoving: false };
  }

  #dragTo(event) {
    if (!this.#drag) return;
    const [{ cell, from }, { x, y }] = [this.#drag, this.#pointAt(event)];
    if (!this.#drag.isMoving) {
      if (Math.hypot(x - from.x, y - from.y) < DRAG_UNITS) return;
      [this.#drag.isMoving, this.#picked] = [true, [cell.name]];
      this.#mark();
      this.cover.append(cell.pieceNode);
    }
    cell.pieceNode.setAttribute("transform", `translate(${x} ${y})`);
  }

  #drop(event) {
    const drag = this.#drag;
    this.#drag = null;
    if (!drag?.isMoving) return;
    drag.cell.pieceNode.removeAttribute("transform");
    drag.cell.node.firstChild.after(drag.cell.pieceNode);
    const point = event && this.#pointAt(event);
    const target = point && this.#cells.find(({ x, y }) => Math.abs(x - point.x) <= 50 && Math.abs(y - point.y) <= 50);
    if (target && target !== drag.cell) this.#pick(target);
  }

  #animate() {
    const falling = this.root.querySelector("[data-falls]");
    falling?.animate({ translate: [`0 -${falling.dataset.falls}px`, "0 0"] }, { duration: 280, easing: "ease-in" });
    const clicks = this.view.last?.clicks ?? [];
    if (clicks.length < 2 || this.view.board.kind === "grid") return;
    const route = this.#route(clicks);
    const [endX, endY] = route.at(-1);
    const { pieceNode } = this.#cells.find(({ name }) => name === clicks.at(-1));
    const translate = route.map(([x, y]) => `${x - endX}px ${y - endY}px`);
    pieceNode.animate({ translate }, { duration: 170 * (route.length - 1), easing: "ease-out" });
  }
}
