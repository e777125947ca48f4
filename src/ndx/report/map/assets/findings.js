// Lists of findings with their filters, and the panel of one finding.

const FIXES = { planned: "fixable", reducible: "fixable", unplanned: "not planned", declined: "not fixable" };
const fixOf = (finding) => FIXES[finding.verdict] ?? (finding.verdict === "no-codemod" ? "not fixable" : "on hold");
const FILTERS = {
  Fix: fixOf,
  Confidence: (finding) => finding.confidence,
  Rule: (finding) => finding.rule,
  Severity: (finding) => finding.severity,
};
const filters = {}; // the chosen value of each, which holds from view to view

function findingTag(finding) {
  const notes = finding.open ? [finding.confidence === "likely" && "likely", finding.severity] : ["acknowledged"];
  return html("span", { class: `tag ${finding.severity}` }, finding.rule, muted(notes.filter(Boolean).join(" \u00b7 ")));
}

function findingCard(finding) {
  const attributes = { class: finding.open ? "finding" : "finding acknowledged", href: addressOf(finding) };
  const how = finding.verdict === "reducible" ? " in part" : finding.confidence === "likely" ? " if you ask" : "";
  const chip = fixOf(finding) === "fixable" && html("span", { class: "fixable" }, `ndx can fix it${how}`);
  return pointing(html("a", attributes, findingTag(finding), finding.text, chip), finding);
}

function filterControl(name, open, onChange) {
  const groups = grouped(open, FILTERS[name]);
  if (filters[name] && !groups.has(filters[name])) groups.set(filters[name], []);
  const option = ([value, members]) => html("option", { value }, `${value} (${figure(members.length)})`);
  const select = html("select", { "aria-label": name }, html("option", { value: "" }, "any"), [...groups].map(option));
  select.value = filters[name] ?? "";
  select.onchange = () => {
    filters[name] = select.value;
    onChange();
  };
  return html("label", {}, name, select);
}

function filteredFindings(open) {
  const [title, list] = [html("h2", { "aria-live": "polite" }), html("div", { id: "findings" })];
  function update() {
    const shown = open.filter((each) => Object.keys(FILTERS).every((name) => !filters[name] || FILTERS[name](each) === filters[name]));
    title.textContent = `Findings \u00b7 ${shown.length < open.length ? `${figure(shown.length)} of ` : ""}${figure(open.length)}`;
    refill(list, shown.length ? paged(shown, findingCard, 5) : remark("No finding here passes the filters."));
  }
  update();
  return [title, html("div", { class: "filters" }, Object.keys(FILTERS).map((name) => filterControl(name, open, update))), list];
}

function findingSections(box) {
  const open = openFindings(box);
  const list = box.kind === "file" ? section("Findings", open, findingCard, 5) : open.length && filteredFindings(open);
  const acknowledged = box.findings.filter((finding) => !finding.open);
  return [list || remark("No open findings here."), section("Acknowledged", acknowledged, findingCard, 2)];
}

function command([line, purpose]) {
  return [remark(`To ${purpose}:`), html("pre", {}, line)];
}

// The first thing to do in the whole project.
function advice() {
  const open = openFindings(project);
  const fixable = open.filter((finding) => fixOf(finding) === "fixable" && finding.confidence === "certain").length;
  const unplanned = open.filter((finding) => finding.verdict === "unplanned").length;
  const plan = `ndx analyze${data.where} --format html --plan > map.html`;
  return [
    fixable > 0 && command([`ndx self-heal ${fixable}${data.where}`, `commit the fixes for ${counted(fixable, "finding")}`]),
    unplanned > 0 && command([plan, `see whether ndx can fix ${figure(unplanned)} ${fixable ? "more" : "of the findings"}`]),
  ];
}

function cutSection({ cut, level }) {
  const size = `${counted(cut.length, "import")} in ${counted(new Set(cut.map((each) => each.source)).size, "file")}`;
  function entry({ source, target, line, names }) {
    const note = `${names.length ? `takes ${names.join(", ")} from` : "imports"} ${target.name}`;
    const arrow = level.arrows.find((each) => each.source === source && each.target === target);
    const element = pointing(place({ file: source, line, note }), arrow);
    // A large cycle is taller than the window.
    const reveal = () => isNarrow() || diagram.elements.get(source)?.scrollIntoView({ block: "nearest" });
    for (const event of ["mouseenter", "focus"]) element.addEventListener(event, reveal);
    return element;
  }
  return html(
    "div",
    { id: "cut" },
    html("h2", {}, "What ends it"),
    remark(`The cycle ends without ${size}, drawn in red.`),
    paged(cut, entry),
  );
}

function unusedSection({ references, doubt }) {
  return [
    doubt && html("p", {}, "It may still be in use: ", withCode(doubt), "."),
    section("References that do not keep it", references, place) || remark("No other code refers to it."),
  ];
}

function findingPanel(finding) {
  return [
    heading(finding.text, { class: "sentence" }),
    html("p", {}, data.why[finding.rule]),
    finding.acknowledged && remark(`Acknowledged: ${finding.acknowledged}`),
    finding.cut ? cutSection(finding) : section("Evidence", finding.locations, place),
    finding.references && unusedSection(finding),
    html("h2", {}, "Can ndx fix it?"),
    html("div", { id: "fix" }, finding.fix.map((sentence, index) => (index ? remark(withCode(sentence)) : html("p", {}, withCode(sentence))))),
    finding.steps.length > 0 && html("ul", {}, finding.steps.map((step) => html("li", {}, withCode(step)))),
    finding.commands.map(command),
    section("Files", finding.files, (file) => row(file, file.name, "")),
  ];
}
