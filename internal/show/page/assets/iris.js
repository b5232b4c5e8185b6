/**
 * shortenIRIs puts … for the namespace that most names in an element have, since in an ontology it is most of the text.
 * It returns a note that says so, if there is one.
 * @param {Element} node
 */
function shortenIRIs(node) {
  /** @type {Map<string, number>} */
  const uses = new Map();
  for (const each of node.textContent.match(/\bhttps?:\/\/[^\s"'<>]+[#/]/g) ?? []) uses.set(each, (uses.get(each) ?? 0) + 1);
  const namespace = [...uses].sort((a, b) => b[1] - a[1]).at(0)?.[0];
  if (!namespace) return null;
  for (const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT); walker.nextNode();) {
    walker.currentNode.nodeValue = walker.currentNode.nodeValue?.replaceAll(namespace, "…\u2060") ?? ""; // with a word joiner
  }
  return el("p.soft", "Above, … stands for ", el("code", namespace));
}
