const warningsAbout = (check, name) => (check.warnings ?? []).filter(w => w.property === name).map(w => warning(w.message));

function checkPage(check, drawings) {
  const detail = el("div.stack");
  const choose = i => {
    if (i === shown) return;
    address.push({...address.cleared(), property: check.properties[i].name});
    show();
  };
  const buttons = check.properties.map((p, i) => el("button", {click: () => choose(i), title: p.name}, el("span", p.name), badge(p.verdict)));
  let shown = -1;

  function show() {
    const named = check.properties.findIndex(p => p.name === address.get("property"));
    const i = named >= 0 ? named : Math.max(0, check.properties.findIndex(p => p.verdict !== "true"));
    if (i === shown) return;
    shown = i;
    buttons.forEach((button, j) => button.setAttribute("aria-current", i === j));
    detail.querySelector(".canvas")?._cyreg?.cy.destroy();
    onArrow = null;
    replace(detail, propertyCards(check, check.properties[i], drawings[i]));
  }

  address.watch(detail, show);
  show();
  return [warningsAbout(check, undefined), el("div.split", el("nav.card.menu", {"aria-label": "Properties"}, buttons), detail)];
}

function checkSummary(check) {
  const tally = ["true", "false", "unknown"].map(verdict => [verdict, check.properties.filter(p => p.verdict === verdict).length]);
  const initial = check.initial;
  return [
    tally.filter(([, n]) => n > 0).map(([verdict, n]) => badge(verdict, `${n} ${verdict}`)),
    check.cells > 0 && el("span.soft", `with ${counted(check.cells, "memory cell")}`),
    initial && el("span.soft", initial.more_worlds && "more than ", counted(initial.worlds, "initial world"), initial.hidden_actions && " before hidden actions",
      initial.differ.length > 0 && `, not fully known in ${initial.differ.join(", ")}`),
  ];
}

function main({result, drawings, rounded, sources}) {
  rounded?.forEach((counts, i) => Object.assign(result.properties?.[i] ?? result, counts));
  const page = {check: checkPage, graph: graphPage, plan: planPage, derive: derivationPage, tradeoff: tradeoffPage}[result.command];
  fill(document.body, [
    el("header.stack.tight", el("p.label", `Ken · ${result.command}`, result.outcomes && ` · outcomes ${result.outcomes}`), el("h1", sources.at(-1).name),
      result.command === "check" && el("div.row", checkSummary(result))),
    el("main.stack", page(result, drawings), sources.map(sourceView)),
  ]);
}
