// Turns what the user does into a state, and the state into what is shown.
import {readAddress, writeAddress} from "./model/address.js";
import {Functions} from "./model/functions.js";
import {Profile} from "./model/profile.js";
import {Search} from "./model/search.js";
import {Selection} from "./model/selection.js";
import {Tree} from "./model/tree.js";
import {Cursor} from "./view/cursor.js";
import {showDetails} from "./view/details.js";
import {byId, menuById} from "./view/elements.js";
import {Graph} from "./view/graph.js";
import {Palette} from "./view/palette.js";
import {Strip} from "./view/strip.js";
import {markChosen, showTable} from "./view/table.js";
import {showAbout, showToolbar, showValues} from "./view/toolbar.js";

/**
 * @typedef {import("./model/address.js").State} State
 * @typedef {import("./model/tree.js").Box} Box
 */

const NO_ZOOM = {group: "", zoom: "", from: ""};

class Page {
  constructor() {
    const columns = Array.from(
      document.querySelectorAll(".column"),
      (column) => column.textContent ?? "",
    );
    this.profile = new Profile(JSON.parse(byId("data").textContent ?? ""), columns);
    this.field = /** @type {HTMLInputElement} */ (byId("search"));
    this.palette = new Palette();
    /** @type {Map<string, {inputs: unknown[], result: unknown}>} */
    this.kept = new Map();
    this.state = readAddress();
    showAbout(this.profile);
    this.graph = new Graph(this.makeScene(), () => this.cursor.show());
    this.cursor = new Cursor(this.graph, (box) => this.zoom(box));
    this.strip = new Strip(this.profile, (range) => this.change({time: range?.join("-") ?? ""}));
    this.listen();
    this.showAddress();
    // While the user looks, so that choosing another type is quick.
    for (const type of this.profile.about.types.slice(0, 6))
      setTimeout(() => this.profile.valuesOf(type), 300);
  }

  /**
   * Does some work again only if what it depends on has changed.
   * @template T @param {string} name @param {unknown[]} inputs @param {() => T} work
   */
  keep(name, inputs, work) {
    let last = this.kept.get(name);
    if (!last?.inputs.every((input, index) => input === inputs[index])) {
      this.kept.set(name, (last = {inputs, result: work()}));
    }
    return /** @type {T} */ (last.result);
  }

  select() {
    const {profile, state} = this;
    const {types, defaultType} = profile.about;
    const groups = profile.labelKeys.includes(state.label) ? profile.groups(state.label) : null;
    const [from, to] = state.time.split("-").map(Number);
    return new Selection(profile, {
      type: types.find((_, index) => `${index}` === state.type) ?? types[defaultType],
      range: from < to && to <= profile.bucketCount ? [from, to] : null,
      groups,
      only: groups && state.value ? groups.names.lastIndexOf(state.value) : -1,
    });
  }

  /** @returns {import("./view/graph.js").Scene} */
  makeScene() {
    const {profile, state, palette} = this;
    const selection = this.keep(
      "selection",
      [state.type, state.time, state.label, state.value],
      () => this.select(),
    );
    const functions = this.keep("functions", [selection], () => new Functions(selection));
    const tree = this.keep(
      "tree",
      [selection, state.view, state.merge, state.width],
      () =>
        new Tree(selection, {
          callers: state.view === "callers",
          merged: state.merge ? profile.names.indexOf(state.merge) : -1,
          side:
            profile.about.isDifference && ["before", "after"].includes(state.width)
              ? state.width
              : "",
        }),
    );
    const query = state.search.trim();
    const search = this.keep("search", [tree, query, state.regex], () =>
      query ? new Search(tree, profile.find(query, state.regex !== "")) : null,
    );
    const zoomed = this.keep(
      "zoomed",
      [tree, state.group, state.zoom, state.from, this.graph],
      () => {
        const box = tree.follow(
          state.group ? Number(state.group) : -1,
          state.zoom ? state.zoom.split(".").map(Number) : [],
        );
        const hasPage = this.graph && state.from && tree.childrenOf(box)[Number(state.from)];
        return hasPage ? this.graph.pageOf(tree, box, Number(state.from)) : box;
      },
    );
    return {tree, functions, search, zoomed, palette};
  }

  show() {
    const {graph} = this;
    const scene = this.makeScene();
    if (scene.tree !== graph.scene.tree) this.cursor.chosen = null;
    graph.show(scene);
    this.keep("revealed", [scene.zoomed], () => graph.reveal(scene.zoomed.depth));
    showToolbar(scene, this.state);
    // The graph answers first, and the rest one frame later.
    byId("side").setAttribute("aria-busy", "true");
    requestAnimationFrame(() => requestAnimationFrame(() => this.showPanels()));
  }

  showPanels() {
    const {state} = this;
    const {scene} = this.graph;
    const {tree, functions, search} = scene;
    const chosen = state.function ? this.profile.names.indexOf(state.function) : -1;
    this.keep("values", [state.type, state.label, state.value], () => showValues(tree.selection));
    this.keep("strip", [tree.selection, scene.palette], () => this.strip.show(scene));
    this.keep("table", [functions, search, state.sort], () => showTable(scene, state.sort));
    markChosen(chosen);
    this.keep("details", [functions, chosen], () => showDetails(scene, chosen));
    byId("side").setAttribute("aria-busy", "false");
  }

  showAddress() {
    this.state = readAddress();
    this.field.value = this.state.search;
    this.show();
  }

  /** @param {Partial<State>} changes @param {boolean} [isStep] Whether Back undoes it. */
  change(changes, isStep = true) {
    Object.assign(this.state, changes);
    writeAddress(this.state, isStep);
    this.show();
  }

  /** @param {Box} box @param {boolean} [isStep] */
  zoom(box, isStep = true) {
    const {tree} = this.graph.scene;
    const path = tree.pathTo(box);
    this.change(
      {
        group: `${path.find(({kind}) => kind === "group")?.key ?? ""}`,
        zoom: path
          .filter((step) => tree.isFunction(step))
          .map(({key}) => key)
          .join("."),
        from: box.kind === "narrow" ? `${box.key}` : "",
        function: tree.isFunction(box) ? tree.nameOf(box) : this.state.function,
      },
      isStep,
    );
  }

  /** The other direction starts from the zoomed function. @param {string} view */
  turn(view) {
    const {tree, zoomed} = this.graph.scene;
    if (view === this.state.view) return;
    this.change({
      view,
      zoom: "",
      from: "",
      merge: tree.isFunction(zoomed) ? tree.nameOf(zoomed) : this.state.merge,
    });
  }

  merge() {
    const {tree, zoomed} = this.graph.scene;
    if (tree.isFunction(zoomed)) this.change({merge: tree.nameOf(zoomed), ...NO_ZOOM});
  }

  reset() {
    this.change({merge: "", ...NO_ZOOM});
  }

  /** @param {boolean} isBack */
  step(isBack) {
    const {search, zoomed} = this.graph.scene;
    const match = search?.step(zoomed, isBack);
    if (!match) return;
    this.zoom(match, !search?.matches(zoomed));
    this.cursor.choose(match);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const isFind = event.key === "/" || (event.key === "f" && (event.ctrlKey || event.metaKey));
    if (event.target === this.field) {
      if (event.key === "Enter") this.step(event.shiftKey);
    } else if (event.key === "Escape") {
      this.reset();
    } else if (isFind) {
      event.preventDefault();
      this.field.focus();
      this.field.select();
    }
  }

  listen() {
    const clicks = {
      callees: () => this.turn(""),
      callers: () => this.turn("callers"),
      merge: () => this.merge(),
      reset: () => this.reset(),
      regex: () => this.change({regex: this.state.regex ? "" : "1"}, false),
      previous: () => this.step(true),
      next: () => this.step(false),
      "by-name": () => this.change({sort: "name"}, false),
      "by-self": () => this.change({sort: ""}, false),
      "by-total": () => this.change({sort: "total"}, false),
    };
    for (const [id, act] of Object.entries(clicks)) byId(id).onclick = act;
    /** @type {Record<string, Partial<State>>} */
    const menus = {type: {}, width: {}, label: {value: "", group: ""}, value: {group: ""}};
    for (const [id, cleared] of Object.entries(menus)) {
      byId(id).onchange = () => this.change({[id]: menuById(id).value, ...cleared});
    }
    byId("side").onclick = ({target}) => {
      const {name} = /** @type {HTMLElement} */ (target).dataset;
      if (name) this.change({function: this.profile.names[Number(name)]});
    };
    this.field.oninput = () => this.change({search: this.field.value}, false);
    addEventListener("keydown", (event) => this.press(event));
    addEventListener("popstate", () => this.showAddress());
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
      this.palette = new Palette();
      this.show();
    });
  }
}

Object.assign(globalThis, {page: new Page()});
