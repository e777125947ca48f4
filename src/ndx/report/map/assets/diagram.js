// One level of the map: its boxes in layers, and the arrows of whatever is pointed at or chosen.

const MOST_ARROWS = { down: 90, up: 6, wrong: 40, cut: 200, focused: 200, every: 1500 };
const CROWD = 50;
const FIRST_IN_LAYER = 50;
const diagram = { level: null, chosen: null, isWhole: false, elements: new Map() };

const isCrowded = () => diagram.level.children.length > CROWD;

function boxElement(box) {
  const open = openFindings(box).filter((finding) => finding.rule !== "import-cycle"); // those have their own mark
  const classes = ["box", box.kind];
  const isCycle = diagram.level.kind === "cycle";
  if (isCycle && diagram.level.arrows.some((arrow) => arrow.kind === "cut" && arrow.source === box)) classes.push("cutting");
  if (box.cyclic.size && !isCycle) classes.push("cyclic");
  if (box.files.every((file) => file.role !== "source" && file.role !== "script")) classes.push("aside");
  const cyclic = box.cyclic.size + box.acknowledgedCyclic.size;
  const inCycles = cyclic > 0 && html("span", {}, ` \u00b7 ${figure(cyclic)} in cycles`);
  const element = html(
    "a",
    { class: classes.join(" "), href: addressOf(box) },
    html("b", {}, isCycle ? diagram.level.labels.get(box) : box.label),
    box.kind !== "file" && html("small", {}, counted(box.files.length, "file"), inCycles),
    open.length > 0 &&
      html("span", { class: `badge ${open[0].severity}`, title: counted(open.length, "finding") }, figure(open.length)),
  );
  element.style.setProperty("--cyclic-share", `${(100 * box.cyclic.size) / box.files.length}%`);
  element.onmouseenter = element.onfocus = () => spotlight(box);
  element.onmouseleave = element.onblur = () => spotlight();
  diagram.elements.set(box, element);
  return element;
}

// A crowded level lists its boxes, those with findings first, and holds most of a long layer back until it is asked for.
function layerElement(positions, name, style = "") {
  const members = positions.map((position) => diagram.level.children[position]);
  if (isCrowded()) members.sort((a, b) => b.findings.length - a.findings.length || a.label.localeCompare(b.label));
  const first = diagram.isWhole ? members.length : FIRST_IN_LAYER;
  return html("div", { class: `layer ${style}`, "data-name": name }, paged(members, boxElement, first));
}

function buildLevel(level, isWhole) {
  Object.assign(diagram, { level, isWhole, elements: new Map() });
  const { layers, apart } = level;
  byId("canvas").classList.toggle("crowded", isCrowded());
  document.body.classList.toggle("cycle", level.kind === "cycle");
  refill(
    byId("layers"),
    layers.map((layer, row) => layerElement(layer, layers.length - row)),
    apart.length > 0 && layerElement(apart, "No imports to or from the others here", "apart"),
    !level.children.length && html("p", { class: "muted" }, "There are no source files in a language that ndx reads."),
  );
  byId("stage").scrollTop = 0;
  fitLayers();
}

function showLevel(level, chosen) {
  const marked = chosen?.kind === "finding" ? evidenceOf(chosen).map((file) => boxOn(level, file)) : [chosen];
  if (level !== diagram.level) buildLevel(level, level.kind === "cycle");
  if (marked.some((box) => box && !diagram.elements.has(box))) buildLevel(level, true);
  diagram.chosen = chosen;
  for (const [box, element] of diagram.elements) element.classList.toggle("chosen", marked.includes(box));
  if (!isNarrow()) diagram.elements.get(marked[0])?.scrollIntoView({ block: "nearest" });
  spotlight();
}

function unfoldLevel() {
  buildLevel(diagram.level, true);
  showLevel(diagram.level, diagram.chosen);
}

// As much room for the arrows as lets the level fit the window, within reason.
function fitLayers() {
  const { style, children } = byId("layers");
  for (const layer of children) {
    const free = [...layer.children].reduce((left, box) => left - box.offsetWidth, layer.clientWidth - 90);
    layer.style.setProperty("--gap", `${Math.floor(Math.max(32, Math.min(128, free / layer.children.length)))}px`);
  }
  const filledHeight = [...children].reduce((sum, layer) => sum + layer.offsetHeight, 0);
  const room = (byId("stage").clientHeight - 42 - filledHeight) / Math.max(1, children.length - 1);
  style.setProperty("--drop", `${Math.floor(Math.max(22, Math.min(60, room)))}px`);
}

const strongest = (arrows, most) => [...arrows].sort((one, other) => other.count - one.count).slice(0, most);

function restingArrows({ arrows }) {
  if (byId("every").checked) return strongest(arrows, MOST_ARROWS.every);
  const ofKind = (kind) => strongest(arrows.filter((arrow) => arrow.kind === kind), MOST_ARROWS[kind]);
  return (isCrowded() ? ["up", "wrong", "cut"] : ["down", "up", "wrong", "cut"]).flatMap(ofKind);
}

// What to light up for a box, an arrow or a finding.
function surroundings(item, level) {
  if (item.source) return { lit: [], arrows: [item] };
  if (item.kind !== "finding") {
    return { lit: [item], arrows: level.arrows.filter((arrow) => arrow.source === item || arrow.target === item) };
  }
  const isBehind = (arrow, link) => boxOn(level, link.source) === arrow.source && boxOn(level, link.target) === arrow.target;
  const arrows = level.arrows.filter((arrow) => item.links.some((link) => isBehind(arrow, link)));
  return { lit: item.files.map((file) => boxOn(level, file)), arrows };
}

function spotlight(item = diagram.chosen) {
  const { level, elements } = diagram;
  if (item && item.level === level) item = null;
  const { lit, arrows } = item ? surroundings(item, level) : { lit: [], arrows: restingArrows(level) };
  const bright = new Set([...lit, ...arrows.flatMap((arrow) => [arrow.source, arrow.target])]);
  byId("canvas").classList.toggle("focused", Boolean(item));
  for (const [box, element] of elements) element.classList.toggle("lit", bright.has(box));
  const shown = arrows.filter((arrow) => elements.has(arrow.source) && elements.has(arrow.target));
  drawArrows(item ? strongest(shown, MOST_ARROWS.focused) : shown, elements, elements.has(item) && item, isCrowded());
}
