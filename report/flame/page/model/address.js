// What the page shows, kept after the "#" of its address so that it can be sent on and gone back to.

const EMPTY_STATE = {
  view: "", // Or "callers".
  type: "", // An index.
  time: "", // Buckets: "10-20".
  label: "",
  value: "",
  width: "", // In a difference, "before" or "after".
  merge: "", // A function's name.
  group: "", // The zoom: the index of a label's value,
  zoom: "", // those of the names on the way, joined by dots,
  from: "", // and where a page of narrow boxes starts.
  function: "",
  sort: "", // Or "total" or "name".
  search: "",
  regex: "",
};

/** @typedef {typeof EMPTY_STATE} State */

/** @returns {State} */
export function readAddress() {
  const given = [...new URLSearchParams(location.hash.slice(1))];
  return {
    ...EMPTY_STATE,
    ...Object.fromEntries(given.filter(([key]) => Object.hasOwn(EMPTY_STATE, key))),
  };
}

/** @param {State} state @param {boolean} isStep Whether Back returns to the state before. */
export function writeAddress(state, isStep) {
  const given = `${new URLSearchParams(Object.entries(state).filter(([, value]) => value))}`;
  if (given === location.hash.slice(1)) return;
  try {
    history[isStep ? "pushState" : "replaceState"](
      null,
      "",
      `${location.href.split("#")[0]}${given && "#"}${given}`,
    );
  } catch (error) {
    if (!(error instanceof DOMException)) throw error; // A sandboxed frame may not.
  }
}
