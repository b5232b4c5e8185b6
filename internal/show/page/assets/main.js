// The frame of the page: its header, the choice of a property, and the source.

/** @param {Ken.Check} check @param {string | undefined} name of a property, or nothing for the whole theory */
const warningsAbout = (check, name) => (check.warnings ?? []).filter(w => w.property === name).map(w => warning(w.message));

/**
 * checkPage shows the property that the address names, or else the first that is not true.
 * @param {Ken.Check} check @param {Ken.Data["drawings"]} drawings @param {Ken.Caption[]} captions
 */
function checkPage(check, drawings, captions) {
  const properties = check.properties ?? [], detail = el("div.stack");
  const buttons = properties.map((p, i) => el("button", {click: () => choose(i)}, el("span", p.name), " ", badge(p.verdict)));
  const menu = el("nav.card.menu", {"aria-label": "Properties"}, buttons);
  const usual = Math.max(0, properties.findIndex(p => p.verdict !== "true"));
  const title = document.title;
  let shown = -1;

  /** @param {number} i */
  function choose(i) {
    if (i === shown) return;
    address.enter("property", properties[i].name);
    show();
    // In a narrow window, or after a long menu, the choice would seem to have done nothing.
    detail.firstElementChild?.scrollIntoView({block: "nearest"});
  }

  function show() {
    const named = properties.findIndex(p => p.name === address.get("property")), i = named >= 0 ? named : usual;
    // The steps of a property that has gone are not those of another.
    address.within("property", properties[i].name);
    if (i === shown) return;
    shown = i;
    document.title = `${properties[i].name} · ${title}`;
    buttons.forEach((button, j) => button.setAttribute("aria-current", String(i === j)));
    replace(detail, propertyCards(check, properties[i], drawings[i], captions[i]));
  }

  const notes = [check.reason && warning(`${check.reason}. Any property that is not listed is unknown.`), warningsAbout(check, undefined)];
  if (properties.length === 0) return [notes, !check.reason && card(el("p", "There are no properties to check."))];
  address.watch(detail, show);
  show();
  return [notes, el("div.split", menu, detail)];
}

/** @param {Ken.Check} check */
function checkSummary({properties, cells = 0, initial}) {
  return [
    ["true", "false", "unknown"].map(verdict => {
      const n = (properties ?? []).filter(p => p.verdict === verdict).length;
      return n > 0 && badge(verdict, `${n} ${verdict}`);
    }),
    cells > 0 && el("span.soft", `with ${counted(cells, "memory cell")}`),
    initial && el("span.soft", initial.more_worlds && "more than ", counted(initial.worlds, "initial world"), initial.hidden_actions && " before hidden actions",
      initial.differ.length > 0 && `, not fully known in ${initial.differ.join(", ")}`),
  ];
}

/** @param {Ken.Data} data */
function resultView({result, drawings, captions}) {
  switch (result.command) {
    case "check": return checkPage(result, drawings, captions);
    case "graph": return graphPage(result, drawings[0], captions[0]);
    case "plan": return planPage(result, drawings[0], captions[0]);
    case "derive": return derivationPage(result);
    case "tradeoff": return tradeoffPage(result);
  }
}

/** revealPlace scrolls to what a link is about. After a reload or Back, the browser knows better where the reader was. */
function revealPlace() {
  const view = address.get("state") ? ".explorer" : address.get("step") ? ".scrubber" : location.hash && ".property";
  const linked = view && document.querySelector(view)?.closest(".card");
  if (linked && address.isFromOutside()) {
    const {top} = linked.getBoundingClientRect();
    if (top < 0 || top > innerHeight / 2) linked.scrollIntoView();
  }
  revealLine();
}

/** @param {Ken.Data} data */
function main(data) {
  const {result, rounded, sources} = data;
  rounded?.forEach((counts, i) => Object.assign(result.command === "check" ? result.properties[i] : result, counts));
  const listings = sources.map(sourceView);
  const params = Object.entries(result.params ?? {}).map(([name, value]) => `${name} = ${value}`).join(", ");
  fill(document.body, [
    el("header.stack.tight",
      el("p.label", `Ken · ${result.command}`, result.outcomes && ` · outcomes ${result.outcomes}`),
      el("div.row", el("h1", sources.at(-1)?.name), params && el("code.soft", params)),
      result.command === "check" && el("div.row", checkSummary(result))),
    el("main.stack", resultView(data), listings),
  ]);
  address.watch(document.body, () => queueMicrotask(revealPlace)); // after all views have been redrawn
  revealPlace();
}
