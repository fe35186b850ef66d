// Shortens names to what tells them apart.

// A namespace or class of C++ or Rust, or a package of Java or Go, at the start of a name. What has
// only a compiler's suffix or a file's extension after its dot is the name itself.
const SCOPE = new RegExp(
  [
    /^(?:\w+|\(anonymous namespace\))::(?=.)/,
    /^[a-z][\w./-]*[./](?=[A-Z(])/,
    /^[a-z][\w./-]*?\.(?!(?:cold|constprop|isra|llvm|lto_priv|part|func\d+|\w{1,3})\b)(?=[a-z_])/,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
);

const LONGEST_COMPARED = 2000;

/** The longest start that a name has in common with another. @param {string} name @param {string[]} others */
export function sharedLength(name, others) {
  let longest = 0;
  for (const other of others) {
    let length = 0;
    while (length < LONGEST_COMPARED && length < name.length && name[length] === other[length])
      length++;
    if (other !== name && length < name.length) longest = Math.max(longest, length);
  }
  return longest;
}

/** The name from a little before a place. @param {string} name @param {number} place */
export function fromNear(name, place) {
  const lead = name.slice(Math.max(0, place - 4), place);
  return `…${/[\p{L}\p{N}]*$/u.exec(lead)?.[0]}${name.slice(place)}`;
}

/**
 * A name that is too long loses its scopes first, and then its end, unless that would leave only what
 * it shares with its neighbours.
 * @param {string} name @param {number} room @param {(text: string) => number} measure
 * @param {() => string[]} neighbours @returns {string}
 */
export function shorten(name, room, measure, neighbours = () => []) {
  const most = Math.ceil(room / 2); // No letter is narrower than two pixels.
  /** @param {string} text */
  const fits = (text) => text.length <= most && measure(text) <= room;
  /** @param {string} text */
  const cut = (text) => {
    if (fits(text)) return text;
    let length = Math.min(most, text.length);
    let short = text.slice(0, length);
    do {
      length = Math.min(length - 1, Math.floor((length * room) / measure(short)));
      short = `${text.slice(0, length)}…`;
    } while (measure(short) > room && length > 1);
    return short;
  };
  if (fits(name)) return name;
  let rest = name;
  for (let scope; (scope = SCOPE.exec(rest)); ) {
    rest = rest.slice(scope[0].length);
    if (fits(`…${rest}`)) return `…${rest}`;
  }
  const short = cut(rest);
  const shown = name.length - rest.length + short.length - 1;
  const shared = short === rest ? 0 : sharedLength(name, neighbours());
  return shared >= shown && shared > 4 ? cut(fromNear(name, shared)) : short;
}
