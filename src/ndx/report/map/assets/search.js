// Search over folders, zones, files, definitions and findings.

const MOST_MATCHES = 40;
const LONGEST_RANKED = 200;

// Without case and accents, however those were typed.
const folded = (text) => (/[^ -~]/.test(text) ? text.normalize("NFKD").replace(/\p{M}/gu, "") : text).toLowerCase();
const dotted = (path) => path.replace(/(\/(__init__|index))?\.\w+$/, "").replaceAll("/", ".");

function entryOf(item) {
  if (item.kind === "finding") {
    const marks = [item.rule, item.hash, item.severity, item.confidence, fixOf(item) === "fixable" ? "fixable" : ""];
    return { item, name: "", words: folded([item.text, ...marks].join(" ")), group: 2 };
  }
  if (item.file) return { item, name: folded(item.name), words: `${item.file.words}.${folded(item.name)}`, group: 1 };
  item.words = folded(`${item.name} ${item.kind === "file" ? dotted(item.name) : (item.folder ?? "").replaceAll("/", ".")}`);
  return { item, name: folded(item.name.split("/").at(-1)), words: item.words, group: 0 };
}

let searchable; // made when it is first needed

function wordMatches(words) {
  searchable ??= [...boxes.slice(1), ...definitions, ...findings].map(entryOf);
  const last = words.at(-1);
  const isMark = ["critical", "warning", "info", "likely", "certain", "fixable"].includes(last);
  // Sorting by bucket, since one letter matches all of a large project.
  const buckets = [];
  for (const { item, name, words: own, group } of searchable) {
    if (!words.every((word) => own.includes(word))) continue;
    const isExact = name === last || own.endsWith(last) || (isMark && group === 2);
    const closeness = isExact ? 0 : name.startsWith(last) ? 1 : 2;
    const rank = (isMark && group === 2 ? 0 : 1 + 3 * closeness + group) * LONGEST_RANKED;
    (buckets[rank + (group === 2 ? 0 : Math.min(own.length, LONGEST_RANKED - 1))] ??= []).push(item);
  }
  return buckets.flat();
}

// `file:line`, as a traceback or a linter gives it.
function lineMatches(path, line) {
  const files = project.files.filter((file) => `/${folded(file.name)}`.endsWith(`/${path}`) || path.endsWith(`/${folded(file.name)}`));
  const isThere = (file, finding) =>
    finding.locations.some((each) => each.file === file && each.line === line) ||
    finding.cut?.some((each) => each.source === file && each.line === line);
  const at = (file) => [...file.findings.filter((finding) => isThere(file, finding)), definitionAt(file, line), file];
  return files.flatMap(at).filter(Boolean);
}

function matchesOf(query) {
  const [, path, line] = query.match(/^(?:\.\/)?(.+?):(\d+)(?::\d+)?:?$/) ?? [];
  return path ? lineMatches(path, Number(line)) : wordMatches(query.split(/\s+/));
}

function matchRow(item, index) {
  const element = row(item, item.text ?? item.name, item.file?.name ?? (item.severity ?? item.kind));
  return filled(element, { id: `match-${index}`, role: "option", tabindex: -1 }, []);
}

function makeCurrent(option) {
  byId("options").querySelector("[aria-selected]")?.removeAttribute("aria-selected");
  byId("query").setAttribute("aria-activedescendant", option?.id ?? "");
  option?.setAttribute("aria-selected", true);
  option?.scrollIntoView({ block: "nearest" });
}

function openMatches(isOpen) {
  byId("matches").hidden = !isOpen;
  byId("query").setAttribute("aria-expanded", isOpen);
}

function showMatches() {
  const query = folded(byId("query").value).trim();
  const found = query ? matchesOf(query) : [];
  const rows = found.slice(0, MOST_MATCHES).map(matchRow);
  const more = found.length - rows.length;
  refill(byId("options"), rows);
  byId("tally").textContent = !found.length ? "Nothing matches." : more ? `${figure(more)} more. Add a word.` : "";
  openMatches(Boolean(query));
  makeCurrent(rows[0]);
}

function onSearchKey(event) {
  const current = byId("options").querySelector("[aria-selected]");
  const next = { ArrowDown: current?.nextElementSibling, ArrowUp: current?.previousElementSibling }[event.key];
  if (event.key === "Enter") current?.click();
  if (event.key === "Escape") openMatches(false);
  if (next) {
    event.preventDefault();
    makeCurrent(next);
  }
}

function startSearch() {
  const [query, matches] = [byId("query"), byId("matches")];
  query.oninput = query.onfocus = showMatches;
  query.onkeydown = onSearchKey;
  query.onblur = () => openMatches(false);
  matches.onmousedown = (event) => event.preventDefault(); // or the list would close before the click lands
  byId("options").onclick = focusAnswer; // for a match that is shown already; any other moves the focus on
}
