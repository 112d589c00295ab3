// Steps through a recorded search. The picture and every step come from Python; this only shows them.
// It imports nothing, because `outplay explain --out` writes it into a page of its own.

const PLAY_MILLISECONDS = 1100;
const SMALLEST_SCALE = 0.72;
const LARGEST_SCALE = 1.4;
const MARKERS = { max: "▲", min: "▼", other: "◆", chance: "●" };

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

export class Viewer {
  #steps = [];
  #parts = [];
  #timer = null;
  #fits = false;
  step = 0;

  constructor(holder, onStep = (_step) => {}) {
    this.onStep = onStep;
    const button = (text, action) => {
      const made = make("button", "", text);
      made.type = "button";
      made.addEventListener("click", action);
      return made;
    };
    this.buttons = {
      start: button("Start", () => this.jump(0)),
      back: button("Back", () => this.jump(this.step - 1)),
      next: button("Next", () => this.jump(this.step + 1)),
      end: button("End", () => this.jump(Infinity)),
      play: button("Play", () => (this.#timer ? this.#pause() : this.#play())),
    };
    this.buttons.next.className = "primary";
    this.zoom = button("Fit", () => {
      this.#fits = !this.#fits;
      this.#scale();
    });
    this.slider = make("input");
    this.slider.type = "range";
    this.slider.setAttribute("aria-label", "Step");
    this.slider.addEventListener("input", () => this.jump(Number(this.slider.value)));
    this.counter = make("span", "trace-counter");
    this.controls = make("div", "trace-controls", ...Object.values(this.buttons), this.slider, this.counter);
    this.sentence = make("p", "trace-sentence");
    this.sentence.setAttribute("role", "status");
    this.stage = make("div", "trace-stage");
    this.legend = make("div", "trace-legend");
    this.summary = make("div", "trace-summary");
    holder.classList.add("trace");
    holder.append(this.controls, this.sentence, this.stage, this.legend, this.summary);
    document.addEventListener("keydown", (event) => this.#onKey(event));
    window.addEventListener("resize", () => this.#scale());
  }

  get isAtEnd() {
    return this.#steps.length > 1 && this.step === this.#steps.length - 1;
  }

  show(trace, step = 0) {
    this.#pause();
    const picture = new DOMParser().parseFromString(trace.svg, "image/svg+xml").documentElement;
    this.stage.replaceChildren(document.adoptNode(picture));
    this.#steps = trace.steps;
    this.#parts = [];
    for (const part of picture.querySelectorAll("[data-node]")) {
      const node = part.getAttribute("data-node");
      this.#parts[node] = [part, ...(this.#parts[node] ?? [])];
    }
    this.controls.hidden = trace.steps.length === 0;
    this.slider.max = trace.steps.length - 1;
    this.sentence.textContent = "Each node shows the mean of the simulations that passed through it.";
    this.#describe(trace, picture);
    this.#scale();
    this.jump(step);
  }

  /** The element that draws a node. */
  box(node) {
    return this.#parts[node][0];
  }

  jump(step) {
    this.#pause();
    this.#go(step);
  }

  #go(wanted) {
    if (this.#steps.length === 0) return;
    const last = this.#steps.length - 1;
    this.step = Math.max(0, Math.min(wanted, last));
    const latest = [];
    for (const { changes } of this.#steps.slice(0, this.step + 1)) {
      for (const change of changes) latest[change[0]] = change;
    }
    const { node: current, text } = this.#steps[this.step];
    for (const [node, state, value, ends] of latest) {
      for (const part of this.#parts[node]) part.dataset.state = state;
      const box = this.box(node);
      box.classList.toggle("current", node === current && this.step > 0);
      box.querySelector(".value").textContent = value;
      box.querySelector(".window")?.replaceChildren(ends);
    }
    this.stage.classList.toggle("finished", this.step === last);
    this.sentence.textContent = text;
    this.slider.value = this.step;
    this.counter.textContent = `Step ${this.step} of ${last}`;
    const focused = document.activeElement;
    this.buttons.start.disabled = this.buttons.back.disabled = this.step === 0;
    this.buttons.end.disabled = this.buttons.next.disabled = this.step === last;
    if (focused?.matches(":disabled")) this.slider.focus({ preventScroll: true });
    this.#reveal(this.box(current));
    this.onStep(this.step);
  }

  /** Scrolls the stage alone: the page must not move under the buttons. */
  #reveal(box) {
    const [own, view] = [box.getBoundingClientRect(), this.stage.getBoundingClientRect()];
    if (own.left < view.left || own.right > view.right)
      this.stage.scrollLeft += (own.left + own.right - view.left - view.right) / 2;
    if (own.top < view.top || own.bottom > view.bottom)
      this.stage.scrollTop += (own.top + own.bottom - view.top - view.bottom) / 2;
  }

  #scale() {
    const picture = this.stage.firstChild;
    if (!picture) return;
    const { width, height } = picture.viewBox.baseVal;
    const fitting = Math.min((this.stage.clientWidth - 2) / width, LARGEST_SCALE);
    const whole = Math.min(fitting, (parseFloat(getComputedStyle(this.stage).maxHeight) - 2) / height);
    const scale = this.#fits ? whole : Math.max(whole, SMALLEST_SCALE);
    picture.setAttribute("width", width * scale);
    picture.setAttribute("height", height * scale);
    this.zoom.hidden = whole >= SMALLEST_SCALE;
    this.zoom.textContent = this.#fits ? "Enlarge" : "Fit";
  }

  #describe(trace, picture) {
    const roles = Object.keys(MARKERS).filter((role) => picture.querySelector(`.node.${role}`));
    const keys = roles.map((role) => make("span", "", make("b", role, MARKERS[role]), ` ${trace.sides[role]}`));
    if (picture.querySelector(".cut")) keys.push(make("span", "", make("b", "cut", "×"), " cut"));
    keys.push(make("span", "", make("b", "principal", "━"), " best line"));
    if (trace.steps.length) keys.push(make("span", "", "Small numbers give the order of visits"));
    this.legend.replaceChildren(...keys, this.zoom);
    const row = (cells, place) => make("tr", "", ...cells.map((cell) => make(place ? "td" : "th", "", cell)));
    this.summary.replaceChildren(
      make("p", "trace-headline", trace.headline),
      ...(trace.moves.length > 1 ? [make("table", "", ...trace.moves.map(row))] : []),
      ...trace.notes.map((note) => make("p", "trace-note", note)),
    );
  }

  #play() {
    if (this.isAtEnd) this.#go(0);
    this.buttons.play.textContent = "Pause";
    this.#timer = setInterval(() => {
      this.#go(this.step + 1);
      if (this.isAtEnd) this.#pause();
    }, PLAY_MILLISECONDS);
  }

  #pause() {
    clearInterval(this.#timer);
    this.#timer = null;
    this.buttons.play.textContent = "Play";
  }

  #onKey(event) {
    const wanted = { ArrowLeft: this.step - 1, ArrowRight: this.step + 1, Home: 0, End: Infinity }[event.key];
    const isModified = event.altKey || event.ctrlKey || event.metaKey;
    if (wanted === undefined || isModified || event.target.closest("input, textarea, select, dialog")) return;
    event.preventDefault();
    this.jump(wanted);
  }
}
