// Why a file or a definition is alive, or the finding that says it is not.

function findingsAbout({ file, name }) {
  const covers = ([number, other]) => boxes[number] === file && (other === "" || `${name}.`.startsWith(`${other}.`));
  return file.findings.filter((finding) => finding.symbols?.some(covers));
}

// From the item up to something that needs no reference.
function chainOf(item) {
  const chain = new Set([item]);
  while (typeof item.cause === "number" && !chain.has(numbered(item.cause))) chain.add((item = numbered(item.cause)));
  return [...chain];
}

function chainSection(item) {
  if (item.cause === null) return false;
  const chain = chainOf(item).reverse();
  const link = (step) => {
    const where = step.file ? `${step.file.name}:${step.line}` : "when it loads";
    return html("li", {}, html("a", { class: "place", href: addressOf(step) }, html("code", {}, step.name), muted(where)));
  };
  const root = typeof chain[0].cause === "string" && [html("code", {}, chain[0].name), ": ", withCode(chain[0].cause), "."];
  return [
    html("h2", {}, "What keeps it alive"),
    root && html("p", {}, root, chain.length > 1 && " From there, each leads to the next."),
    chain.length > 1 && html("ol", { id: "chain" }, chain.map(link)),
  ];
}

function definitionRow(definition) {
  return row(definition, definition.name, findingsAbout(definition)[0]?.rule ?? `line ${definition.line}`);
}

function definitionPanel(definition) {
  const { file, name, line } = definition;
  const about = findingsAbout(definition);
  return [
    heading(name),
    remark(`${file.name}:${line}`),
    section("Findings", about, findingCard),
    chainSection(definition) || (!about.length && remark("No live code is known to use it, but that is too uncertain for a finding.")),
    section("Members", file.definitions.filter((each) => each.name.startsWith(`${name}.`)), definitionRow),
  ];
}
