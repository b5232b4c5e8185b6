// The address keeps the reader's place in the URL's fragment, as #property=safe&step=9&branches=1.0&state=4.
// A view reads its keys when it is made, writes them as the reader moves, and watches for changes from outside.

/** @typedef {Record<string, string | number | null>} AddressChange A null takes the key away. */

const address = (() => {
  // Browsers refuse a flood of writes to the history; Safari allows 100 in 30 seconds. So writes fill a leaky bucket.
  // When it is full, a small move waits for the next drip. A new entry has some more room, and then does the same.
  const ROOM_FOR_SMALL_MOVES = 30, ROOM_FOR_ENTRIES = 45, MILLISECONDS_A_DRIP = 600;

  const read = () => new URLSearchParams(location.hash.slice(1));
  let place = read(), unwritten = false, recentWrites = 0;
  /** @type {{node: Node, redraw: () => void}[]} */
  let watchers = [];

  /** @param {AddressChange} change */
  function changed(change) {
    const next = new URLSearchParams(place);
    // A line of the source is the reader's place only until the next move.
    for (const [key, value] of Object.entries({line: null, file: null, ...change})) {
      if (value === null) next.delete(key);
      else next.set(key, String(value));
    }
    return next;
  }

  /** @param {"pushState" | "replaceState"} method */
  function write(method) {
    history[method]("written", "", `#${place}`);
    unwritten = false;
    if (recentWrites++ === 0) setTimeout(drip, MILLISECONDS_A_DRIP);
  }

  function flush() {
    if (unwritten) write("replaceState");
  }

  function drip() {
    if (--recentWrites > 0) setTimeout(drip, MILLISECONDS_A_DRIP);
    flush();
  }

  /** @param {URLSearchParams} next */
  function set(next) {
    [place, unwritten] = [next, true];
    if (recentWrites < ROOM_FOR_SMALL_MOVES) flush();
  }

  /** @param {URLSearchParams} next */
  function push(next) {
    if (String(next) === String(place)) return;
    if (recentWrites >= ROOM_FOR_ENTRIES) return set(next);
    flush();
    place = next;
    write("pushState");
  }

  addEventListener("popstate", () => {
    [place, unwritten] = [read(), false];
    // One that redraws may take the later ones off the page.
    for (const {node, redraw} of watchers.slice()) if (node.isConnected) redraw();
    watchers = watchers.filter(({node}) => node.isConnected);
  });

  return {
    /** @param {string} key */
    get: key => place.get(key),

    /**
     * number returns a key's value if it is a whole number in a range, with both ends included.
     * @param {string} key @param {number} least @param {number} most
     */
    number(key, least, most) {
      const text = place.get(key) ?? "", n = Number(text);
      return /^\d+$/.test(text) && n >= least && n <= most ? n : undefined;
    },

    /**
     * set notes a small move, such as a step. It adds nothing to the history, and may be called at any rate.
     * @param {AddressChange} change
     */
    set: change => set(changed(change)),

    /**
     * push notes a move that Back undoes.
     * @param {AddressChange} change
     */
    push: change => push(changed(change)),

    /**
     * enter is a push that leaves only one key, since the others were about its old value.
     * @param {string} key @param {string} value
     */
    enter: (key, value) => push(new URLSearchParams({[key]: value})),

    /**
     * within says what the other keys are about, so that any link names it. If the address names something else,
     * it is stale, and its keys are ignored.
     * @param {string} key @param {string} value
     */
    within(key, value) {
      const stale = place.has(key) && place.get(key) !== value;
      place = new URLSearchParams({[key]: value, ...!stale && Object.fromEntries(place)});
    },

    /** isFromOutside reports whether the reader came here by a link, and has not moved since. */
    isFromOutside: () => history.state === null,

    /** isWritten reports whether the URL has caught up with set. */
    isWritten: () => !unwritten,

    /**
     * watch calls redraw after Back, Forward or a pasted link, for as long as a node is on the page.
     * @param {Node} node @param {() => void} redraw
     */
    watch(node, redraw) {
      watchers.push({node, redraw});
    },
  };
})();
