// The controls. What they are set to is kept after the "#" of the address, so it can be sent on.

class Page {
  static MOST_VALUES = 500;  // In the menu of a label's values.

  constructor() {
    this.ui = Object.fromEntries([...document.querySelectorAll("[id]")].map((e) => [e.id, e]));
    this.about = JSON.parse(this.ui["about-json"].textContent);
    this.profile = new Profile(JSON.parse(this.ui["data-json"].textContent));
    this.tooltip = new Tooltip(this.ui.tooltip);
    this.graph = new Graph(this.ui, {
      onPoint: (box, x, y) =>
        box ? this.tooltip.show(this.tree, this.graph.palette, box, x, y) : this.tooltip.hide(),
      onZoom: () => this.showButtons(),
    });
    this.showAbout();
    this.fillMenus();
    this.listen();
    this.readAddress();
  }

  showAbout() {
    const {title, timeNanos, durationNanos, comments} = this.about;
    document.title = this.ui.title.textContent = title;
    const facts = [];
    if (durationNanos > 0) facts.push(`over ${formatValue(durationNanos, {dimension: "time"})}`);
    if (timeNanos > 0) {
      facts.push(`${new Date(timeNanos / 1e6).toISOString().slice(0, 16).replace("T", " ")} UTC`);
    }
    facts.push(...comments.slice(0, 40));
    this.ui.about.textContent = facts.join(" · ");
    this.ui.about.title = facts.join("\n");
  }

  fillMenus() {
    const {ui, profile} = this;
    profile.types.forEach((type, index) => ui.type.add(new Option(type.name, index)));
    ui.label.add(new Option("No grouping", ""));
    for (const key of profile.labelKeys) ui.label.add(new Option(`By ${key}`, key));
    ui.type.hidden = profile.types.length < 2;
    ui.label.hidden = profile.labelKeys.length === 0;
    ui.width.hidden = !profile.isDifference;
  }

  listen() {
    const {ui, graph} = this;
    ui.callees.onclick = () => this.change({view: ""});
    ui.callers.onclick = () => this.change({view: "callers"});
    ui.type.onchange = () => this.change({type: ui.type.value}, true);
    ui.label.onchange = () => this.change({label: ui.label.value, value: ""});
    ui.value.onchange = () => this.change({value: ui.value.value}, true);
    ui.width.onchange = () => this.change({width: ui.width.value}, true);
    ui.merge.onclick = () => this.change({merge: this.tree.nameOf(graph.zoomed)});
    ui.regex.onclick = () => this.change({regex: this.state.regex ? "" : "1"}, true);
    ui.reset.onclick = () => this.reset();
    ui.search.oninput = () => {
      this.state.search = ui.search.value;
      // Keys that come faster than searches are not queued.
      clearTimeout(this.searchTimer);
      this.searchTimer = setTimeout(() => this.search());
      graph.redraw();
    };
    addEventListener("keydown", (event) => this.press(event));
    addEventListener("hashchange", () => this.readAddress());
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
      graph.palette = new Palette();
      this.showLegend();
      graph.redraw();
    });
  }

  press(event) {
    const isFind = event.key === "/" || (event.key === "f" && (event.ctrlKey || event.metaKey));
    if (event.target === this.ui.search) return;
    if (event.key === "Escape") this.reset();
    if (!isFind) return;
    event.preventDefault();
    this.ui.search.focus();
    this.ui.search.select();
  }

  reset() {
    if (this.state.merge) this.change({merge: ""});
    else this.graph.zoom(this.tree.root);
  }

  readAddress() {
    const given = new URLSearchParams(location.hash.slice(1));
    const keys = ["view", "type", "label", "value", "width", "merge", "search", "regex"];
    this.state = Object.fromEntries(keys.map((key) => [key, given.get(key) ?? ""]));
    this.ui.search.value = this.state.search;
    this.change({});
  }

  writeAddress() {
    const given = new URLSearchParams(Object.entries(this.state).filter(([, value]) => value));
    try {
      history.replaceState(null, "", `${location.href.split("#")[0]}${given.size ? "#" : ""}${given}`);
    } catch {
      // A sandboxed frame may not.
    }
  }

  change(changes, keepsZoom = false) {
    const {profile, graph} = this;
    const state = Object.assign(this.state, changes);
    const path = keepsZoom ? this.tree.pathTo(graph.zoomed) : [];
    const groups = profile.labelKeys.includes(state.label) ? profile.groups(state.label) : null;
    const only = groups && state.value ? groups.names.lastIndexOf(state.value) : -1;
    this.tree = new Tree(profile, {
      type: profile.types.find((_, index) => `${index}` === state.type) ??
        profile.types[this.about.type],
      callers: state.view === "callers",
      groups,
      only,
      merged: state.merge ? profile.names.indexOf(state.merge) : -1,
      width: profile.isDifference ? state.width : "",
    });
    graph.show(this.tree, this.tree.follow(path));
    if (!keepsZoom) this.ui.scroller.scrollTop = 0;
    this.showChoices(groups);
    this.showValues(groups, only);
    this.showButtons();
    this.showLegend();
    this.search();
  }

  search() {
    const {tree, state} = this;
    const query = state.search.trim();
    const found = tree.search(query ? this.profile.find(query, state.regex !== "") : null);
    this.ui.regex.setAttribute("aria-pressed", state.regex !== "");
    const share = found && formatShare(found.sum, tree.whole);
    this.ui.matches.textContent = !found ? ""
      : found.count === 0 ? "No match"
      : `${tree.isSigned ? withSign(share) : share} in ${plural(found.count, "function")}`;
    this.graph.redraw();
    this.writeAddress();
  }

  showChoices(groups) {
    const {ui, tree} = this;
    ui.callees.setAttribute("aria-pressed", !tree.callers);
    ui.callers.setAttribute("aria-pressed", tree.callers);
    ui.type.value = this.profile.types.indexOf(tree.type);
    ui.label.value = groups?.key ?? "";
    ui.width.value = this.state.width;
    ui.empty.hidden = tree.root.width > 0;
    const total = formatValue(tree.root.net, tree.type);
    const share = withSign(formatShare(tree.root.net, tree.whole));
    ui.total.textContent = tree.isSigned
      ? `${withSign(total)} ${tree.type.name}${share && ` (${share})`}`
      : `${total} ${tree.type.name}`;
  }

  // The costliest values, and the chosen one.
  showValues(groups, only) {
    const menu = this.ui.value;
    menu.hidden = !groups;
    if (!groups) return;
    const sums = new Float64Array(groups.names.length);
    this.tree.values.forEach((value, sample) => (sums[groups.of[sample]] += Math.abs(value)));
    const listed = [...sums.keys()].filter((group) => sums[group] > 0)
      .sort((a, b) => sums[b] - sums[a]).slice(0, Page.MOST_VALUES);
    if (only >= 0 && !listed.includes(only)) listed.push(only);
    const options = listed.map((group) => new Option(groups.names[group], groups.names[group]));
    menu.replaceChildren(new Option("All values", ""), ...options);
    menu.value = only < 0 ? "" : groups.names[only];
  }

  showButtons() {
    const {tree, ui} = this;
    const {zoomed} = this.graph;
    ui.merge.hidden = !tree.isFunction(zoomed) || zoomed.kind === "narrow" ||
      zoomed.key === tree.merged;
    ui.reset.hidden = zoomed === tree.root && tree.merged < 0;
  }

  showLegend() {
    const present = new Set(this.profile.kindOf);
    const kinds = this.tree.isSigned
      ? ["less", "same", "more"]
      : KINDS.filter((_, kind) => present.has(kind));
    this.ui.legend.replaceChildren(...kinds.map(
      (kind) => element("li", swatch(this.graph.palette.plain[kind]), KIND_NAMES[kind])));
  }
}

const page = new Page();
