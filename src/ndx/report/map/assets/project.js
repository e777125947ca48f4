// The page's data, with positions turned into references. The project is the first box, and parents come first.

const data = JSON.parse(byId("data").textContent);
const { boxes, findings } = data;
const project = boxes[0];
const home = project.children.length === 1 ? boxes[project.children[0]] : project;
const definitions = data.definitions.map(([file, name, line, end, cause]) => (
  { kind: "definition", file: boxes[file], name, line, end, cause }
));
const numbered = (number) => boxes[number] ?? definitions[number - boxes.length];

function addressOf(item) {
  const address = item.file ? { file: item.file.name, definition: item.name } : { [item.kind]: item.hash ?? item.name };
  return `#${new URLSearchParams(address)}`.replaceAll("%2F", "/");
}

const addresses = new Map([...boxes, ...findings].map((item) => [addressOf({ kind: "finding", ...item }), item]));

// What an address shows. If that has gone, the nearest thing to it, and the name of what is missing.
function lookUp(address) {
  const [[kind, name] = [], [, definition] = []] = new URLSearchParams(address.slice(1));
  if (!kind) return { item: home };
  const item = addresses.get(addressOf({ kind, name }));
  if (!item) return { item: home, missing: `${kind} ${name}` };
  const inner = definition && item.definitions.find((each) => each.name === definition);
  return definition && !inner ? { item, missing: `definition ${definition}` } : { item: inner || item };
}

function arrowsBetween(children, arrows) {
  return arrows.map(([from, to, count, kind]) => ({ source: children[from], target: children[to], count, kind }));
}

function linkBoxes() {
  project.trail = [project];
  for (const box of boxes) {
    Object.assign(box, { files: [], findings: [], importers: [], definitions: [] });
    Object.assign(box, { cyclic: new Set(), acknowledgedCyclic: new Set() });
    box.children = (box.children ?? []).map((number) => boxes[number]);
    for (const child of box.children) Object.assign(child, { parent: box, trail: [...box.trail, child] });
    if (box.kind === "file") for (const holder of box.trail) holder.files.push(box);
    box.arrows = arrowsBetween(box.children, box.arrows ?? []);
  }
  for (const definition of definitions) definition.file.definitions.push(definition);
}

function linkImports() {
  for (const source of project.files) {
    source.imports = source.imports.map(([to, line, kind, runs]) => ({ source, target: boxes[to], line, kind, runs }));
    for (const link of source.imports) link.target.importers.push(link);
  }
}

// An import cycle is a level of its own, on which the cut is all that points up.
function linkCycle(finding) {
  const { layers, apart, labels } = finding.layout;
  const children = finding.files;
  const arrows = arrowsBetween(children, finding.layout.arrows);
  for (const arrow of arrows) if (arrow.kind === "wrong") arrow.kind = "cut";
  const named = new Map(children.map((file, position) => [file, labels[position]]));
  finding.level = { kind: "cycle", children, layers, apart, arrows, labels: named };
  finding.cut = finding.cut.map(([from, line, to, names]) => ({ source: boxes[from], target: boxes[to], line, names }));
  const tally = finding.open ? "cyclic" : "acknowledgedCyclic";
  for (const file of children) for (const box of file.trail) box[tally].add(file);
}

function linkFindings() {
  const located = ([number, line, note]) => ({ file: boxes[number], line, note });
  for (const finding of findings) {
    finding.kind = "finding";
    finding.open = finding.acknowledged === null;
    finding.files = finding.files.map((number) => boxes[number]);
    finding.links = finding.links.map(([from, to]) => ({ source: boxes[from], target: boxes[to] }));
    finding.locations = finding.locations.map(located);
    finding.references &&= finding.references.map(located);
    if (finding.cut) linkCycle(finding);
    // The imported end of a wrong-way import is not at fault.
    const blamed = finding.links.length && !finding.cut ? finding.links.map((link) => link.source) : finding.files;
    for (const box of new Set([...home.trail, ...blamed.flatMap((file) => file.trail)])) box.findings.push(finding);
  }
}

// The box of this level that holds a file, if any does.
function boxOn(level, file) {
  if (level.kind === "cycle") return level.labels.has(file) ? file : undefined;
  const depth = level.trail.length;
  return file.trail[depth - 1] === level ? file.trail[depth] : undefined;
}

// The innermost level that shows all these files.
function levelOf(files) {
  return files[0]?.parent.trail.findLast((level) => files.every((file) => boxOn(level, file))) ?? home;
}

// The files that a finding's evidence is in.
function evidenceOf(finding) {
  return finding.links.length ? finding.links.flatMap((link) => [link.source, link.target]) : finding.files;
}

// The innermost one, since members come after their classes.
const definitionAt = (file, line) => file.definitions.findLast((each) => each.line <= line && line <= each.end);
const openFindings = (box) => box.findings.filter((finding) => finding.open);

linkBoxes();
linkImports();
linkFindings();
