// The side panel: what there is to know about a box.

function figures(entries) {
  const noun = (name, value) => (value === "1" ? name.replace(/^(\w+)s$/, "$1") : name);
  const tile = ([name, value]) => html("div", {}, html("b", {}, value), noun(name, value));
  return html("div", { class: "figures" }, Object.entries(entries).map(tile));
}

function upwardArrow(arrow) {
  const title = html("span", {}, `${arrow.source.label} \u2192 ${arrow.target.label}`);
  const summary = html("summary", { class: arrow.kind }, title, muted(counted(arrow.count, "import")));
  const links = arrow.source.files.flatMap((file) => file.imports);
  const behind = links.filter((link) => link.runs && link.target.trail.includes(arrow.target));
  const places = behind.map(({ source, target, line }) => ({ file: source, line, note: `imports ${target.name}` }));
  return pointing(html("details", {}, summary, paged(places, place)), arrow);
}

// The zones at the far end of the imports that cross this box's edge, the most used first.
function neighbours(title, box, side, end) {
  const links = box.files.flatMap((file) => file[side]).filter((link) => link.runs && !link[end].trail.includes(box));
  const zones = [...grouped(links, (link) => link[end].parent)].sort((one, other) => other[1].length - one[1].length);
  return section(title, zones, ([zone, own]) => row(zone, zone.name, counted(own.length, "import")), 5);
}

function levelFigures(box) {
  const files = figure(box.files.length);
  const inCycles = { "in cycles": figure(box.cyclic.size + box.acknowledgedCyclic.size) };
  if (box.kind === "zone") {
    return { files, ...inCycles, cohesion: box.cohesion.toFixed(2), coupling: box.coupling.toFixed(2) };
  }
  const zones = figure(new Set(box.files.map((file) => file.parent)).size);
  return { files, zones, ...inCycles, findings: figure(openFindings(box).length) };
}

function levelPanel(box) {
  const upward = ["wrong", "up"].flatMap((kind) => strongest(box.arrows.filter((arrow) => arrow.kind === kind)));
  const hint = "Each layer builds on those below. Point at a box to see all its imports, and click to open it.";
  const isTop = home.trail.includes(box);
  const where = isTop ? hint : box.kind === "zone" && box.folder && `${box.folder}/`;
  const accepted = box.acknowledgedCyclic.size;
  return [
    heading(box.name),
    where && remark(where),
    figures(levelFigures(box)),
    accepted > 0 && remark(`${counted(accepted, "file")} in cycles that are acknowledged.`),
    isTop && advice(),
    findingSections(box),
    section("Against the layers", upward, upwardArrow, 6),
    neighbours("Depends on", box, "imports", "target"),
    neighbours("Used by", box, "importers", "source"),
    isTop && section("Skipped files", data.skipped, ([path, reason]) => remark(html("code", {}, path), ` ${reason}`), 3),
    isTop && section("Notes", data.notes, (text) => remark(withCode(text)), 3),
  ];
}

function filePanel(file) {
  const note = (link) => (link.kind === "eager" ? "" : `${link.kind}, `) + `line ${link.line}`;
  const [imports, importers] = [file.imports, file.importers].map((links) => figure(links.length));
  return [
    heading(file.name.split("/").at(-1)),
    remark(file.name, file.role !== "source" && ` \u00b7 ${file.role}`),
    file.entry && remark(`Entry point: ${file.entry}`),
    figures({ lines: figure(file.lines), imports, importers }),
    findingSections(file),
    chainSection(file),
    section("Definitions", file.definitions.filter((each) => !each.name.includes(".")), definitionRow),
    section("Imports", file.imports, (link) => row(link.target, link.target.name, note(link))),
    section("Imported by", file.importers, (link) => row(link.source, link.source.name, note(link))),
  ];
}

function showPanel(item, missing) {
  const content = { file: filePanel, finding: findingPanel, definition: definitionPanel }[item.kind] ?? levelPanel;
  const kind = item.kind === "finding" ? findingTag(item) : html("span", { class: "kind" }, item.kind);
  const guess = missing?.startsWith("finding") ? "It was fixed, or its code has changed." : "It was removed or renamed.";
  const notice = missing && html("p", { class: "notice", role: "alert" }, `This map has no ${missing}. ${guess}`);
  refill(byId("panel"), notice, kind, content(item));
  byId("panel").scrollTop = 0;
}
