// The list of games, the settings, and the heading of a loaded game.

import { kindOf } from "./boards/kinds.js";
import { token } from "./boards/pieces.js";
import { byId, fieldById, html } from "./dom.js";

export function showGames(games, current, onPick) {
  const link = ({ key, title }) => {
    const onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      onPick(key);
    };
    return html("a", { href: `?game=${encodeURIComponent(key)}`, onclick }, token(kindOf(key).icon()), title);
  };
  const list = byId("games");
  if (!list.children.length) list.append(...games.map(link));
  for (const [n, { key }] of games.entries()) list.children[n].ariaCurrent = key === current ? "true" : null;
  const chosen = /** @type {HTMLElement} */ (list.querySelector("[aria-current]"));
  list.scrollLeft = chosen.offsetLeft - (list.clientWidth - chosen.offsetWidth) / 2;
}

/** A level's value is the level and the seconds that it may take. */
export function showLevels() {
  const limited = [1, 2, 3, 4, 5, 6, 7, 8, 9].map((level) => html("option", { value: `${level},3` }, String(level)));
  const full = [1, 5, 30].map((seconds) => html("option", { value: `10,${seconds}` }, `10, for ${seconds} s`));
  byId("level").replaceChildren(...limited, ...full);
}

export function showSides(sides, side, isHidden) {
  const options = [
    ...sides.entries(),
    ...(sides.length > 1 && !isHidden ? [["all", sides.length > 2 ? "Everyone" : "Both"]] : []),
    ...(isHidden ? [] : [["none", "Nobody"]]),
  ];
  const select = fieldById("side");
  if (select.textContent !== options.map(([, name]) => name).join("")) {
    select.replaceChildren(...options.map(([value, name]) => html("option", { value }, name)));
  }
  select.value = side;
}

export function showParameters(parameters, values, onChange) {
  const field = ({ name, label, lowest, highest, step, default: usual }) => {
    const [value, isSwitch] = [values[name] ?? usual, typeof usual === "boolean"];
    const kind = isSwitch
      ? { type: "checkbox", checked: Boolean(value) }
      : { type: "number", min: lowest, max: highest, step, value };
    const onchange = ({ target }) => onChange(name, Number(isSwitch ? target.checked : target.value || usual));
    return html("label", {}, label, html("input", { ...kind, name, onchange, "data-usual": Number(usual) }));
  };
  byId("parameters").replaceChildren(...parameters.map(field));
}

/** A value that the server refused gives way to the one in use. */
export function resetParameters(values) {
  for (const input of byId("parameters").querySelectorAll("input")) {
    if (input.type === "checkbox") input.checked = Boolean(values[input.name] ?? Number(input.dataset.usual));
    else if (!input.matches(":focus")) input.value = values[input.name] ?? input.dataset.usual;
  }
}

export function showHeading({ title, result, about }) {
  byId("heading").hidden = !(title || result || about);
  byId("heading").replaceChildren(html("b", {}, title), " ", html("span", {}, result), " ", html("small", {}, about));
}
