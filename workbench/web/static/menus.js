// The catalogues, as menus. Each maps a choice to its summary, and is empty until it arrives.

import { $, html } from "./dom.js";
import { request } from "./request.js";
import { redraw, update } from "./state/state.js";

export const menus = { classes: {}, families: {}, games: {}, bounds: {}, sheets: {} };

const option = (value, label, attributes) => html("option", { value, ...attributes }, label);

// A field with data-menu gets that menu at its end. data-empty is the choice that empties it.
const fields = [...document.querySelectorAll("[data-menu]")];
for (const field of fields) {
  const label = `Pick a ${field.labels[0].textContent.toLowerCase()}`;
  const box = html("div", { class: "pick-or-type" });
  field.replaceWith(box);
  box.append(field, html("select", { id: `${field.id}-menu`, "aria-label": label }));
}

export async function loadMenus() {
  for await (const { part } of request("menus", {})) Object.assign(menus, part);
  for (const { id, dataset } of fields) {
    const none = dataset.empty ? option("", dataset.empty) : option("", "Typed", { hidden: "" });
    const choices = Object.entries(menus[dataset.menu]);
    const options = choices.map(([name, summary]) => option(name, `${name} · ${summary}`));
    $(`${id}-menu`).append(none, ...options);
  }
  const sheets = Object.keys(menus.sheets).map((name) => option(name, name));
  $("sheet").append(...sheets, option("own", "My own spec"), option("", "Only the added problems"));
  redraw();
}

/** Keeps a menu at the choice that is typed beside it, and makes the `changes` for another. */
export function drawMenu(id, typed, changes) {
  if ($(id).value !== typed) $(id).value = typed;
  $(id).onchange = () => update(changes($(id).value));
}
