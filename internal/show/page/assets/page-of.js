/**
 * pageOf returns the part of a long list that is built at one time. Its bar says which that is, and has buttons for the
 * rest. Items are numbered from 1.
 * @param {number} item one that is on the page
 * @param {{noun: string, last: number, size: number, first?: number}} list
 * @param {(item: number) => void} go
 */
function pageOf(item, {noun, last, size, first = 1}, go) {
  const from = item - (item - first) % size, to = Math.min(from + size - 1, last);
  const bar = () => last - first >= size && el("div.row.page-of",
    el("button.control", {click: () => go(from - 1), disabled: from === first}, `Earlier ${noun}s`),
    el("button.control", {click: () => go(to + 1), disabled: to === last}, `Later ${noun}s`),
    el("span.soft", `${noun}s ${digits(from)} to ${digits(to)} of ${digits(last)}`));
  return {from, to, items: range(from, to + 1), bar};
}
