// The address says what is shown, so that the browser's history works and a view can be linked to.

const visits = new Map(); // how each entry of the history was left
let visit; // the one that is shown

function levelFor(item) {
  if (item.kind === "finding") return item.level ?? levelOf(evidenceOf(item));
  return item.file?.parent ?? (item.kind === "file" ? item.parent : item);
}

function trailOf(item) {
  if (item.kind === "finding") return [...levelOf(item.level ? item.files : evidenceOf(item)).trail, item];
  return item.file ? [...item.file.trail, item] : item.trail;
}

function draw({ item, missing }) {
  const level = levelFor(item);
  const step = (each) => html("a", { href: addressOf(each) }, each.label ?? each.rule ?? each.name);
  document.title = `${project.name}: architecture map`;
  document.body.classList.toggle("answer-first", item !== level || Boolean(missing));
  refill(byId("trail"), trailOf(item).map(step));
  showPanel(item, missing);
  showLevel(level, item === level || item.level ? null : (item.file ?? item));
}

// In a narrow window, only the first of the diagram and the panel is in view.
function focusAnswer() {
  const isDiagram = isNarrow() && !document.body.classList.contains("answer-first");
  (isDiagram ? byId("stage") : byId("panel").querySelector("h1")).focus({ preventScroll: true });
  scrollTo(0, 0);
}

function leave() {
  const [panel, focus] = [byId("panel"), document.activeElement];
  const scrolls = [panel.scrollTop, byId("stage").scrollTop, scrollY];
  visits.set(visit, { content: [...panel.children], filters: { ...filters }, focus, scrolls, unfolded: diagram.elements.size });
}

// With its lists as long, its filters as they were, and the focus on the link that was followed.
function resume({ content, filters: chosen, focus, scrolls, unfolded }) {
  for (const name of Object.keys(FILTERS)) filters[name] = chosen[name];
  refill(byId("panel"), content);
  if (diagram.elements.size < unfolded) unfoldLevel();
  const twin = [...diagram.elements.values()].find((element) => focus.matches(".box") && element.href === focus.href);
  const target = byId("panel").contains(focus) ? focus : twin;
  if (target) target.focus({ preventScroll: true });
  else focusAnswer();
  [byId("panel").scrollTop, byId("stage").scrollTop] = scrolls;
  scrollTo(0, scrolls[2]);
}

function show() {
  const isFirst = visit === undefined;
  if (!isFirst) leave();
  if (!history.state) history.replaceState(`${Date.now()} ${visits.size}`, "");
  visit = history.state;
  draw(lookUp(location.hash));
  if (visits.has(visit)) resume(visits.get(visit));
  else if (!isFirst) focusAnswer();
}

function onKey(event) {
  if (event.target.matches("#query, select") || event.ctrlKey || event.metaKey || event.altKey) return;
  const above = trailOf(lookUp(location.hash).item).at(-2);
  if (event.key === "Escape" && above) location.hash = addressOf(above);
  if (event.key === "/") {
    event.preventDefault();
    byId("query").focus();
    byId("query").select();
  }
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
}

history.scrollRestoration = "manual";
addEventListener("hashchange", show);
addEventListener("keydown", onKey);
addEventListener("resize", () => {
  fitLayers();
  spotlight();
});
byId("layers").addEventListener("click", (event) => event.target.matches(".more") && spotlight());
byId("skip").onclick = () => byId("panel").querySelector("h1").focus();
byId("theme").onclick = switchTheme;
byId("every").onchange = () => spotlight();
startSearch();
show();
